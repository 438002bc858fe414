import { getRequiredKeys, type ServiceName } from '../../apps/cli/src/services.ts';

/** The required and optional keys of a service, sorted. */
export function getUsedKeys(service: ServiceName): string[] {
  return [
    ...getRequiredKeys([service]),
    ...(service === 'admin-api' ? ['AVISO_PUBLISH_KEY'] : []),
  ].toSorted();
}
