import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Database, EndpointHealthRepository, parseAttempts, QueueRepository } from '#lib/database';
import { Log } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';
import { createRepository } from './create-repository.ts';

let testDatabase;
let database;

beforeAll(async () => {
  testDatabase = await createDatabase();
  database = await Database.open(
    { DATABASE_URL: testDatabase.url, DATABASE_TLS: false },
    Log.create('silent'),
  );
  await query(`SELECT open_log_partition('c', '2027-01-01');
               INSERT INTO tenants (contract, id, created_at) VALUES ('c', 't', now())`);
});

afterAll(async () => {
  await database.close();
  await testDatabase.drop();
});

const query = (text, parameters) => database.run({ name: '', text }, parameters);

/** An endpoint with the deliveries 1 to 5 queued. */
async function createEndpoint() {
  const [{ key }] = await query(`
    INSERT INTO endpoints (id, contract, tenant, url, sealed, created_at)
    VALUES (gen_random_uuid(), 'c', 't', '', '', now()) RETURNING key`);
  await query(
    `INSERT INTO queue (endpoint, seq, created_at, due_at, part, body_bytes, event_id, type, tenant)
     SELECT @key, n, 1, 1, 1, 2, gen_random_uuid(), 'x', 't' FROM generate_series(1, 5) n`,
    { key },
  );
  const createResult = (seq, status, startedAt, attemptCount = 0) => ({
    endpoint: key,
    delivery: { seq, attemptCount, pendingResendCount: 0 },
    status,
    retryAt: status ? null : 9_000,
    reason: null,
    attempt: { startedAt, durationMs: 3, status: 500, excerpt: 'a\0\ud800\n"', error: null },
    gone: false,
    throttledUntil: null,
  });
  const readHealth = async () => {
    const [row] = await query('SELECT consecutive_failures, failing_since FROM endpoints WHERE key = @key', {
      key,
    });
    return [row.consecutive_failures, row.failing_since?.getTime() ?? null];
  };
  return {
    key,
    createResult,
    readHealth,
    recordResults: (...results) =>
      createRepository(QueueRepository, database).recordResults({ results, now: 5_000 }),
  };
}

test('results that are written twice count once', async () => {
  const { key, createResult, readHealth, recordResults } = await createEndpoint();
  const results = [
    createResult(1, 'rejected', 1_001),
    createResult(2, 'dead', 1_002),
    createResult(3, null, 1_000),
  ];
  expect(await recordResults(...results)).toEqual({ requeued: [[key, 9_000]], changed: [key] });
  expect(await recordResults(...results)).toEqual({ requeued: [], changed: [] });
  expect(await readHealth()).toEqual([2, 1_000]);
  expect(await query('SELECT FROM delivery_log WHERE endpoint = @key', { key })).toHaveLength(2);
});

test('only the failures after the last 2xx count', async () => {
  const { createResult, readHealth, recordResults } = await createEndpoint();
  await recordResults(createResult(1, 'dead', 1_000));
  await recordResults(
    createResult(2, 'dead', 2_000),
    createResult(3, 'delivered', 3_000),
    createResult(4, 'rejected', 4_000),
  );
  expect(await readHealth()).toEqual([1, 4_000]);
  await recordResults(createResult(5, 'delivered', 4_500));
  expect(await readHealth()).toEqual([0, null]);
});

test('an endpoint whose health is unchanged is not written', async () => {
  const { createResult, recordResults } = await createEndpoint();
  expect((await recordResults(createResult(1, 'delivered', 1_000))).changed).toEqual([]);
  await recordResults(createResult(2, null, 2_000));
  await recordResults(createResult(3, null, 3_000));
  expect((await recordResults(createResult(4, null, 4_000))).changed).toEqual([]);
});

test.each([
  ['one failure', [['fail']], false],
  ['two failures in one write', [['fail', 'fail']], true],
  ['two failures in two writes', [['fail'], ['fail']], true],
  ['two failures around a 2xx', [['fail'], ['succeed', 'fail']], false],
  ['two failures, a 2xx and one failure', [['fail', 'fail'], ['succeed'], ['fail']], false],
  ['two failures after a 2xx', [['fail'], ['succeed', 'fail', 'fail']], true],
])('the time rule after %s', async (_, writes, expectedPause) => {
  const { key, createResult, recordResults } = await createEndpoint();
  let seq = 0;
  for (const outcomes of writes) {
    await recordResults(
      ...outcomes.map((outcome) => createResult(++seq, outcome === 'fail' ? null : 'delivered', seq * 100)),
    );
  }
  const rules = [{ contract: 'c', maxConsecutiveFailures: null, maxFailingForMs: 1_000 }];
  const [change] = await createRepository(EndpointHealthRepository, database).evaluateHealth({
    rules,
    endpoints: [key],
    now: 60_000,
  });
  expect(change.pausedReason).toBe(expectedPause ? 'failures' : null);
});

test('a delivery that failed before, or is discarded, adds nothing to the counter', async () => {
  const { key, createResult, readHealth, recordResults } = await createEndpoint();
  await recordResults({ ...createResult(1, 'discarded'), attempt: null, reason: 'not_entitled' });
  expect(await readHealth()).toEqual([0, null]);
  await query('UPDATE queue SET failed_before = true WHERE endpoint = @key', { key });
  await recordResults(createResult(2, 'dead', 2_000));
  expect(await readHealth()).toEqual([0, 2_000]);
});

test('the log has exactly the attempts whose results were current', async () => {
  const { key, createResult, recordResults } = await createEndpoint();
  await recordResults(createResult(1, null, 1_000));
  await recordResults(createResult(1, 'dead', 1_500));
  await recordResults(createResult(1, 'delivered', 2_000, 1));
  const [row] = await query('SELECT status, attempts FROM delivery_log WHERE endpoint = @key', { key });
  expect(row.status).toBe('delivered');
  expect(parseAttempts(row.attempts)).toEqual([1_000, 2_000].map((at) => createResult(1, null, at).attempt));
});
