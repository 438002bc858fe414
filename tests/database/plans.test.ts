import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import pg from 'pg';
import {
  bindStatement,
  BodyRepository,
  configureSession,
  Database,
  GrantRepository,
  HOT_PLANNER_SETTINGS,
  QueueRepository,
  RouteRepository,
} from '#lib/database';
import { Log } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';
import { createRepository } from './create-repository.ts';

const ROWS = 20_000;
const [TENANT_ENDPOINT, ORDERED_ENDPOINT, APP_ENDPOINT] = [1, 2, 2_001];

const SEED_SQL = `
  SELECT setval('endpoints_key_seq', 1, false);
  INSERT INTO tenants (contract, id, created_at) SELECT 'c', n::text, now() FROM generate_series(1, 2000) n;
  INSERT INTO apps (contract, id, sandbox_tenant, client_id, client_secret_hash, created_at)
    SELECT 'c', 'app' || n, '1', n::text, '', now() FROM generate_series(1, 2000) n;
  INSERT INTO installations (contract, tenant, app, scopes, created_at)
    SELECT 'c', n::text, 'app1', '{}', now() FROM generate_series(1, 2000) n;
  INSERT INTO endpoints (id, contract, tenant, url, sealed, ordered, created_at)
    SELECT 't' || n, 'c', n::text, '', '', n = ${ORDERED_ENDPOINT}, now() FROM generate_series(1, 2000) n;
  INSERT INTO endpoints (id, contract, app, url, sealed, created_at)
    SELECT 'a' || n, 'c', 'app' || n, '', '', now() FROM generate_series(1, 2000) n;
  INSERT INTO ingest_positions SELECT 't', n, '', 0, 0 FROM generate_series(1, 2000) n;
  INSERT INTO tenant_erasure_times SELECT hash_tenant('c', n::text), 1 FROM generate_series(1, 2000) n;
  INSERT INTO event_keys SELECT gen_random_uuid(), 0, 1 FROM generate_series(1, ${ROWS});
  INSERT INTO bodies SELECT n, 1, '1', '{}' FROM generate_series(1, ${ROWS}) n;
  INSERT INTO queue (endpoint, seq, created_at, due_at, part, body_bytes, event_id, type, tenant)
    SELECT 1 + n % 2, n, 1, 1 + n / 5000, 1, 2, gen_random_uuid(), 't', '1' FROM generate_series(1, ${ROWS}) n;`;

const createResult = (seq, status) => ({
  endpoint: TENANT_ENDPOINT,
  delivery: { seq, attemptCount: 0, pendingResendCount: 0 },
  status,
  retryAt: status ? null : 99,
  reason: null,
  attempt: { startedAt: 1, durationMs: 1, status: 500, excerpt: '', error: null },
  gone: false,
  throttledUntil: null,
});
const event = {
  uuid: randomUUID(),
  digest: 1,
  type: 't',
  tenant: '1',
  body: Buffer.from('{}'),
  traceparent: null,
};
const NOW = Date.parse('2027-01-01');
const batchQuery = {
  contract: 'c',
  tenants: ['7', '1999'],
  eventIds: [randomUUID()],
  now: NOW,
  maxRoutes: 100,
};
const createPageRequest = (endpoint) => ({ endpoint, afterDueAt: 3, afterSeq: 14_000, size: 5 });

/** Each returns a row count, which shows that the statement matched rows. */
const STATEMENTS = {
  readBatchContext: async ({ routes }) => (await routes.readBatchContext(batchQuery)).routes.length,
  readPages: async ({ queue }) => {
    const requests = [TENANT_ENDPOINT, ORDERED_ENDPOINT].map(createPageRequest);
    return (await queue.readPages({ requests, now: 9 })).flatMap((page) => page.deliveries).length;
  },
  readEndpointSettings: async ({ routes }) => (await routes.readEndpointSettings([5, APP_ENDPOINT])).length,
  readGrants: async ({ grants }) =>
    (await grants.readGrants([{ contract: 'c', app: 'app1', tenant: '1500' }])).filter(
      (grant) => grant.scopes,
    ).length,
  readBodies: async ({ bodies }) =>
    (await bodies.readBodies([17_000, 9].map((seq) => ({ partitionId: 1, seq })))).size,
  recordResults: async ({ queue }) => {
    const results = [createResult(18_000, 'delivered'), createResult(18_002, null)];
    return (await queue.recordResults({ results, now: 9 })).requeued.length;
  },
  findDueEndpoints: async ({ queue }) => (await queue.findDueEndpoints(9)).length,
  findSendableEndpoints: async ({ queue }) =>
    (await queue.findSendableEndpoints({ time: 9, shards: [1, 2], shardCount: 16 })).length,
  storeBatch: async ({ queue }) => {
    const deliveries = [{ endpoint: 1, event: 0, discarded: false }];
    const placement = { contract: 'c', partitionId: 1, firstSeq: 10 * ROWS, now: NOW };
    const positions = [{ topic: 't', topicId: '', partition: 0, offset: 0, nextOffset: 1 }];
    await queue.storeBatch({ ...placement, events: [event], deliveries, positions });
    return 1;
  },
};

const COUNT_VISITED = `
  SELECT sum(pg_stat_get_xact_tuples_returned(oid))::integer AS rows,
         sum(pg_stat_get_xact_blocks_fetched(oid))::integer AS pages
  FROM pg_class WHERE relnamespace = 'public'::regnamespace`;

describe.each([
  ['before any statistics', '', ''],
  ['while the tables were known to be empty', 'VACUUM ANALYZE', ''],
  ['on a large backlog', '', 'ANALYZE'],
])('a plan made %s', (_, beforePlanning, afterSeeding) => {
  let database;
  let client;
  const hot = {
    run: async (statement, parameters) =>
      (await client.query({ name: statement.name, ...bindStatement(statement, parameters) })).rows,
  };
  const repositories = {
    queue: createRepository(QueueRepository, { hot }),
    routes: createRepository(RouteRepository, { hot }),
    grants: createRepository(GrantRepository, { hot }),
    bodies: createRepository(BodyRepository, { hot }),
  };

  async function runAndRollBack(callback) {
    await client.query('BEGIN');
    return callback().finally(() => client.query('ROLLBACK'));
  }

  beforeAll(async () => {
    database = await createDatabase();
    await (
      await Database.open({ DATABASE_URL: database.url, DATABASE_TLS: false }, Log.create('silent'))
    ).close();
    client = new pg.Client(database.url);
    await client.connect();
    await configureSession(client, HOT_PLANNER_SETTINGS);
    await client.query(`SELECT open_log_partition('c', '2027-01-01')`);
    await client.query(`INSERT INTO ingest_positions VALUES ('t', 0, '', 0, 0)`);
    // New statistics would replace the plans under test.
    const tables = await client.query(
      `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'`,
    );
    for (const { relname } of tables.rows)
      await client.query(`ALTER TABLE ${relname} SET (autovacuum_enabled = off)`);

    await client.query(beforePlanning);
    for (const run of Object.values(STATEMENTS)) await runAndRollBack(() => run(repositories));
    const seedClient = new pg.Client(database.url);
    await seedClient.connect();
    await seedClient.query(SEED_SQL + afterSeeding).finally(() => seedClient.end());
  });

  afterAll(async () => {
    await client.end();
    await database.drop();
  });

  test.each(Object.entries(STATEMENTS))('limits %s to the rows that it needs', (_, run) =>
    runAndRollBack(async () => {
      const [before] = (await client.query(COUNT_VISITED)).rows;
      expect(await run(repositories)).toBeGreaterThan(0);
      const [after] = (await client.query(COUNT_VISITED)).rows;
      expect(after.rows - before.rows).toBeLessThan(30);
      expect(after.pages - before.pages).toBeLessThan(80);
    }),
  );
});
