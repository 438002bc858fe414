import { afterAll, expect, test } from '@jest/globals';
import { findFreePort } from '#lib/local-servers';
import { spawnAviso } from '../support/program.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

// The stack provides the database and the topics.
const stack = await startStack({ services: ['retry-scheduler'] });
await stack.stopServices();
afterAll(() => stack.stop());

const NO_KEYS = { AVISO_ADMIN_KEY: undefined, AVISO_ENCRYPTION_KEY: undefined, AVISO_PUBLISH_KEY: undefined };

test.each([
  ['ingest retry-scheduler', 'any key', {}],
  [
    'dispatcher health-monitor',
    'AVISO_ADMIN_KEY',
    { AVISO_ENCRYPTION_KEY: stack.environment.AVISO_ENCRYPTION_KEY },
  ],
])('"run %s" becomes ready without %s', async (services, _, keys) => {
  const port = await findFreePort();
  const env = { ...stack.environment, ...NO_KEYS, ...keys, AVISO_METRICS_PORT: String(port) };
  const aviso = spawnAviso(['run', ...services.split(' ')], { env });
  try {
    await aviso.waitForOutput(/"started"/);
    await waitUntil(async () => expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200));
  } finally {
    await aviso.stop('SIGTERM');
  }
});

test.each([
  ['dispatcher', ['AVISO_ENCRYPTION_KEY']],
  ['health-monitor', ['AVISO_ENCRYPTION_KEY']],
  ['admin-api', ['AVISO_ADMIN_KEY', 'AVISO_ENCRYPTION_KEY']],
])('%s without keys reports that it requires %j', async (service, missingKeys) => {
  expect(await spawnAviso(['run', service], { env: { ...stack.environment, ...NO_KEYS } }).ended).toEqual({
    code: 1,
    stdout: '',
    stderr: missingKeys.map((name) => `aviso: ${name}: is required\n`).join(''),
  });
});
