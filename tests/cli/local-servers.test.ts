import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import pg from 'pg';
import { isPortFree, startLocalPostgres } from '#lib/local-servers';
import { getProcessIdentity, isAlive } from '../../libs/local-servers/src/process-identity.ts';
import { createDatabase } from '../support/infrastructure.ts';

// Under root, such a directory is inaccessible to the user that PostgreSQL runs as.
const directory = await mkdtemp(join(tmpdir(), 'aviso, año '));
afterAll(() => rm(directory, { recursive: true }));

async function runQuery(url, text) {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

test('the shared PostgreSQL has the expected configuration', async () => {
  const { url, drop } = await createDatabase();
  const settings = `SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit,
    current_setting('listen_addresses') AS host, current_setting('server_encoding') AS encoding`;
  expect(await runQuery(url, settings)).toEqual([
    { fsync: 'on', commit: 'on', host: '127.0.0.1', encoding: 'UTF8' },
  ]);
  await drop();
});

test('the shared PostgreSQL rejects a wrong password', async () => {
  const { url, drop } = await createDatabase();
  await expect(runQuery(url.replace(/:\w+@/, ':wrong@'), 'SELECT 1')).rejects.toMatchObject({
    code: '28P01',
  });
  await drop();
});

test('PostgreSQL preserves its data and address across a crash and a stop', async () => {
  const dataDir = join(directory, 'postgres');
  const first = await startLocalPostgres({ dataDir });
  await runQuery(first.url, 'CREATE TABLE sample AS SELECT 7 AS n');
  await first.kill();
  await first.start();
  await first.stop();
  expect(await isPortFree(first.port)).toBe(true);

  const second = await startLocalPostgres({ dataDir, port: first.port });
  expect(await runQuery(first.url, 'TABLE sample').finally(() => second.stop())).toEqual([{ n: 7 }]);
});

test('an orphaned server is replaced by the next start', async () => {
  const dataDir = join(directory, 'postgres');
  const orphan = await startLocalPostgres({ dataDir });
  const identity = getProcessIdentity(orphan.pid);
  const next = await startLocalPostgres({ dataDir, port: orphan.port });
  const isOrphanAlive = isAlive(identity);
  await next.stop();
  expect(isOrphanAlive).toBe(false);
});

test('the error for a port in use has its number', async () => {
  const { port } = new URL(process.env.TEST_POSTGRES_URL);
  await expect(startLocalPostgres({ dataDir: join(directory, 'other'), port: Number(port) })).rejects.toThrow(
    `Port ${port} for PostgreSQL is already in use.`,
  );
});
