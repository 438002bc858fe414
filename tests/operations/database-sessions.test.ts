import { afterAll, describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { classifyDatabaseError, Database } from '#lib/database';
import { Log, Readiness } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const resources = new AsyncDisposableStack();
afterAll(() => resources.disposeAsync());

const createTestDatabase = async (template?) =>
  resources.adopt(await createDatabase(template), ({ drop }) => drop());
const openDatabase = (url) => Database.open({ DATABASE_URL: url, DATABASE_TLS: false }, Log.create('silent'));
const readRow = async (sql, text) => (await sql.run({ name: '', text }))[0];

async function runAsAdministrator(url, text) {
  const client = new pg.Client({ connectionString: url, options: '-c default_transaction_read_only=off' });
  await client.connect();
  await client.query(text).finally(() => client.end());
}

describe('session settings', () => {
  test('options in the URL apply together with the planner settings', async () => {
    const { url } = await createTestDatabase();
    await runAsAdministrator(url, 'CREATE SCHEMA webhooks');
    const database = await openDatabase(`${url}?options=-c%20search_path%3Dwebhooks`);
    resources.defer(() => database.close());
    const text = `SELECT current_setting('enable_seqscan') AS seqscan, relnamespace::regnamespace::text AS schema
                  FROM pg_class WHERE relname = 'queue'`;
    expect(await readRow(database.hot, text)).toEqual({ seqscan: 'off', schema: 'webhooks' });
  });

  test('a search_path without an existing schema is a set-up error', async () => {
    const { url } = await createTestDatabase();
    await expect(openDatabase(`${url}?options=-c%20search_path%3Dmissing`)).rejects.toThrow(/search_path/);
  });

  test('portal links work under a non-ISO DateStyle', async () => {
    const stack = resources.adopt(await startStack({ services: ['admin-api'] }), (stack) => stack.stop());
    const name = new URL(stack.databaseUrl).pathname.slice(1);
    await stack.runSql(`ALTER DATABASE ${name} SET DateStyle = 'German, DMY'`);
    await stack.restart();
    const tenant = '/v1/contracts/standard/tenants/acme';
    const { createdAt } = await stack.api.requestOrThrow('PUT', tenant, {});
    const { token } = await stack.api.requestOrThrow('POST', `${tenant}/portal-links`, { role: 'admin' });
    expect((await stack.api.as(token).get(`${tenant}/endpoints`)).status).toBe(200);
    expect((await stack.api.requestOrThrow('GET', tenant)).createdAt).toBe(createdAt);
  });
});

describe('a database that cannot be written', () => {
  test('a read-only server is a set-up error', async () => {
    const { name, url } = await createTestDatabase();
    await runAsAdministrator(url, `ALTER DATABASE ${name} SET default_transaction_read_only = on`);
    await expect(openDatabase(url)).rejects.toThrow(/DATABASE_URL.*default_transaction_read_only/);
  });

  test('a service is unready while the database is read-only', async () => {
    const stack = resources.adopt(await startStack({ services: ['admin-api'] }), (stack) => stack.stop());
    const name = new URL(stack.databaseUrl).pathname.slice(1);
    const database = stack.get(Database);
    const readiness = stack.get(Readiness);
    await stack.runSql(`ALTER DATABASE ${name} SET default_transaction_read_only = on`);
    await readRow(database.hot, 'SET default_transaction_read_only = on');
    await waitUntil(async () => expect(await readiness.findUnmetConditions()).toEqual(['database']));
    const response = await stack.api.put('/v1/contracts/standard/tenants/acme', {});
    expect([response.status, response.body.code]).toEqual([503, 'unavailable']);

    await runAsAdministrator(stack.databaseUrl, `ALTER DATABASE ${name} RESET default_transaction_read_only`);
    await waitUntil(async () => expect(await readiness.findUnmetConditions()).toEqual([]));
  });

  test('a pooled connection that has become read-only is replaced', async () => {
    const database = await openDatabase((await createTestDatabase()).url);
    resources.defer(() => database.close());
    const write = () =>
      database.transaction(({ manager }) => manager.query('UPDATE instance SET only_row = true'));
    await database.orm.query('SET default_transaction_read_only = on');
    await expect(write()).rejects.toMatchObject({ code: '25006' });
    await expect(write()).resolves.toEqual([[], 1]);
  });

  test('a full disk fails the write probe', async () => {
    const database = await openDatabase((await createTestDatabase()).url);
    resources.defer(() => database.close());
    expect(await database.isWritable()).toBe(true);
    await expect(readRow(database, 'DO $$ BEGIN RAISE disk_full; END $$')).rejects.toThrow('disk_full');
    expect(await database.isWritable()).toBe(false);
  });

  test.each([
    ['08006', 'outage'],
    ['25006', 'outage'],
    ['53100', 'outage'],
    ['57P01', 'outage'],
    ['57014', 'contention'],
    ['40P01', 'contention'],
    ['55000', null],
    ['23505', null],
  ])('SQLSTATE %s is classified as %s', (code, expected) => {
    expect(classifyDatabaseError(Object.assign(new Error('failed'), { code }))).toBe(expected);
  });
});

test('a copy of the database issues no id that the original issued after the copy', async () => {
  const nextIds = `SELECT nextval('event_seq') AS event, nextval('endpoints_key_seq') AS endpoint,
                          nextval('purges_key_seq') AS purge, nextval('installations_id_seq') AS installation`;
  async function issueIds(url) {
    const database = await openDatabase(url);
    return readRow(database.hot, nextIds).finally(() => database.close());
  }
  const original = await createTestDatabase();
  await issueIds(original.url);
  const copy = await createTestDatabase(original.name);
  const issued = await issueIds(original.url);
  // Installation numbers advance by one for each second.
  const epochSeconds = Date.UTC(2027, 0) / 1000;
  await waitUntil(() => 1e9 + Date.now() / 1000 - epochSeconds > issued.installation + 1);

  const reissued = await issueIds(copy.url);
  for (const name of Object.keys(issued)) expect(reissued[name]).toBeGreaterThan(issued[name]);
  expect(reissued.event % 4096).toBe(0);
});

test('a copy of the database skips installation ids that follow an imported one', async () => {
  const importedId = 2_000_000_000;
  const original = await createTestDatabase();
  await (await openDatabase(original.url)).close();
  await runAsAdministrator(original.url, `SELECT setval('installations_id_seq', ${importedId})`);
  const copy = await openDatabase((await createTestDatabase(original.name)).url);
  resources.defer(() => copy.close());
  const { id } = await readRow(copy.hot, `SELECT nextval('installations_id_seq') AS id`);
  expect(id).toBeGreaterThan(importedId + 100_000);
});
