import { startServices } from '#lib/bootstrap';
import { type Environment, readSettings } from '#lib/config';
import { findFreePort } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { loadService } from '../../apps/cli/src/services.ts';
import { Api } from './api.ts';
import { ADMIN_KEY, type Stack } from './stack.ts';

/** Starts another admin-api on the stack's data and clock. `overrides` replace the stack's settings. */
export async function startApiReplica(stack: Stack, overrides: Environment = {}) {
  const port = await findFreePort();
  const settings = readSettings({ ...stack.environment, ...overrides, AVISO_PORT: String(port) });
  const services = await startServices(settings, [await loadService('admin-api')], {
    clock: stack.clock,
    log: Log.create('silent'),
  });
  return {
    api: new Api(`http://127.0.0.1:${port}`, ADMIN_KEY),
    [Symbol.asyncDispose]: () => services.stop(),
  };
}
