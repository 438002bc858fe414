import { readSettings } from '#lib/config';
import { ProbeServer } from '#lib/observability';
import { getRequiredKeys, SERVICE_NAMES, type ServiceName, startProcess } from '../services.ts';
import { handleShutdownSignals } from '../shutdown-signal.ts';

export async function runServices(requestedServices: ServiceName[]): Promise<void> {
  const shutdown = handleShutdownSignals();
  const services = requestedServices.length > 0 ? [...new Set(requestedServices)] : SERVICE_NAMES;
  const running = await startProcess(readSettings(process.env, getRequiredKeys(services)), services);
  const { log } = running;
  log.info('started', { services, url: running.url, metricsPort: running.get(ProbeServer).port });

  await shutdown.requested;
  log.info('stopping');
  await running.stop();
  log.info('stopped');
}
