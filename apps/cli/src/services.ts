import { flushCompileCache } from 'node:module';
import type { RunningServices, ServiceDefinition } from '#lib/bootstrap';
import type { ServiceKey, Settings } from '#lib/config';

interface ServiceEntry {
  /** Lazy, so that a process loads only the services that it runs. */
  load(): Promise<{ service: ServiceDefinition }>;
  requiredKeys: ServiceKey[];
}

const SERVICES = {
  ingest: { load: () => import('#app/ingest'), requiredKeys: [] },
  dispatcher: { load: () => import('#app/dispatcher'), requiredKeys: ['AVISO_ENCRYPTION_KEY'] },
  'retry-scheduler': { load: () => import('#app/retry-scheduler'), requiredKeys: [] },
  'health-monitor': { load: () => import('#app/health-monitor'), requiredKeys: ['AVISO_ENCRYPTION_KEY'] },
  'admin-api': {
    load: () => import('#app/admin-api'),
    requiredKeys: ['AVISO_ADMIN_KEY', 'AVISO_ENCRYPTION_KEY'],
  },
} satisfies Record<string, ServiceEntry>;

export type ServiceName = keyof typeof SERVICES;
export const SERVICE_NAMES = Object.keys(SERVICES) as ServiceName[];

export function getRequiredKeys(names: readonly ServiceName[]): ServiceKey[] {
  return names.flatMap((name): ServiceKey[] => SERVICES[name].requiredKeys);
}

export async function loadService(name: ServiceName): Promise<ServiceDefinition> {
  return (await SERVICES[name].load()).service;
}

/** Starts the named services as the only application of this process. */
export async function startProcess(settings: Settings, names: ServiceName[]): Promise<RunningServices> {
  const [{ startServices }, { Metrics }] = await Promise.all([
    import('#lib/bootstrap'),
    import('#lib/observability'),
  ]);
  const services = await startServices(settings, await Promise.all(names.map(loadService)));
  services.get(Metrics).collectProcessMetrics();
  // Node.js writes the cache only at a clean exit, and a start after a crash needs it too.
  flushCompileCache();
  return services;
}
