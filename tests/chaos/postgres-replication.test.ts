import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  backUpPostgres,
  queryRows,
  restorePostgres,
  startLocalPostgres,
  startLocalStandby,
  TcpProxy,
  waitUntil,
} from '#lib/local-servers';

const resources = new AsyncDisposableStack();
let directory, primary;

const stopAfterAll = (server) => resources.adopt(server, () => server.stop());
const createTable = (server, name) => queryRows(server.url, `CREATE TABLE ${name} ()`);
const hasTable = async ({ url }, name) =>
  (await queryRows(url, 'SELECT FROM pg_tables WHERE tablename = $1', [name])).length === 1;

beforeAll(async () => {
  directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-test-'))).path;
  primary = stopAfterAll(await startLocalPostgres({ dataDir: join(directory, 'primary') }));
}, 120_000);
afterAll(() => resources.disposeAsync(), 120_000);

test('a restored backup has only the commits that preceded it', async () => {
  await createTable(primary, 'before_backup');
  const backup = await backUpPostgres(primary, join(directory, 'backup'));
  await createTable(primary, 'after_backup');
  const restored = stopAfterAll(await restorePostgres(backup, { dataDir: join(directory, 'restored') }));
  expect(await hasTable(restored, 'before_backup')).toBe(true);
  expect(await hasTable(restored, 'after_backup')).toBe(false);
}, 120_000);

test('a failover to a lagging standby loses only the commits since replication paused', async () => {
  const standby = stopAfterAll(await startLocalStandby(primary, { dataDir: join(directory, 'lagging') }));
  using proxy = await TcpProxy.start(primary.port);
  const proxied = { url: proxy.rewriteUrl(primary.url) };
  await standby.pauseReplication();
  await createTable(proxied, 'before_pause');
  await standby.resumeReplication();
  await standby.pauseReplication();
  await createTable(proxied, 'after_pause');
  await standby.promote();
  proxy.setTarget(standby.port);
  expect(await hasTable(proxied, 'before_pause')).toBe(true);
  expect(await hasTable(proxied, 'after_pause')).toBe(false);
}, 120_000);

test('a commit waits for a synchronous standby', async () => {
  const options = { dataDir: join(directory, 'synchronous'), synchronous: true };
  const standby = stopAfterAll(await startLocalStandby(primary, options));
  await standby.pauseReplication();
  const commit = createTable(primary, 'replicated');
  const sql = `SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'`;
  await waitUntil('the commit is blocked', async () => (await queryRows(primary.url, sql)).length > 0);
  await standby.resumeReplication();
  await commit;
  expect(await hasTable(standby, 'replicated')).toBe(true);
}, 120_000);
