import { chmod, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Database } from '#lib/database';
import { findFreePort } from '#lib/local-servers';
import { Program } from '../support/program.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';

/** Starts PgBouncer with its default settings, and returns the database's URL through it. */
async function startPgBouncer(resources, databaseUrl, extraSettings) {
  const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-pgbouncer-'))).path;
  const url = new URL(databaseUrl);
  const port = await findFreePort();
  const settings = [
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_file = users.txt',
  ];
  const lines = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    ...settings,
    ...extraSettings,
  ];
  await chmod(directory, 0o755);
  await writeFile(join(directory, 'users.txt'), `"${url.username}" "${url.password}"\n`);
  await writeFile(join(directory, 'pgbouncer.ini'), `${lines.join('\n')}\n`);
  const user = process.getuid() === 0 ? ['--user', 'nobody'] : [];
  const pgbouncer = new Program('pgbouncer', [...user, 'pgbouncer.ini'], { cwd: directory });
  resources.defer(() => pgbouncer.stop('SIGTERM'));
  await pgbouncer.waitForOutput(/process up/);
  url.port = String(port);
  return url.href;
}

async function startPooledStack(resources, extraSettings) {
  const stack = resources.adopt(await startStack({ contracts: ['standard'] }), (stack) => stack.stop());
  const DATABASE_URL = await startPgBouncer(resources, stack.databaseUrl, extraSettings);
  resources.defer(() => stack.stopServices());
  await stack.restart({ settings: { DATABASE_URL } });
  return stack;
}

test('events are delivered through PgBouncer with its default settings', async () => {
  await using resources = new AsyncDisposableStack();
  const receiver = resources.adopt(await startReceiver(), (receiver) => receiver.stop());
  const stack = await startPooledStack(resources, []);
  await stack.createEndpoint('standard', 'acme', { url: receiver.getUrl() });
  await stack.produce('standard', { type: 'order.paid', tenant: 'acme', data: { total: 5 } });
  expect((await receiver.takeNextRequest()).json.data).toEqual({ total: 5 });
  expect(await stack.get(Database).hot.run({ name: '', text: 'SHOW enable_seqscan' })).toEqual([
    { enable_seqscan: 'off' },
  ]);
});

test.each([
  [['pool_mode = transaction']],
  [['pool_mode = transaction', 'server_round_robin = 1', 'min_pool_size = 3']],
  [['pool_mode = statement']],
])('PgBouncer with %j is rejected at start', async (extraSettings) => {
  await using resources = new AsyncDisposableStack();
  await expect(startPooledStack(resources, extraSettings)).rejects.toThrow(/pool_mode = session/);
});
