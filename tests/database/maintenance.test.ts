import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Database, NoticeRepository, PurgeRepository, PurgeRunner, QueueRepository } from '#lib/database';
import { Log } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';
import { createRepository } from './create-repository.ts';

let testDatabase;
let database;
let purges;
let purgeRunner;
let outbox;
const query = (text, parameters) => database.run({ name: '', text }, parameters);
const countRows = async (from) => (await query(`SELECT count(*) FROM ${from}`))[0].count;

beforeAll(async () => {
  testDatabase = await createDatabase();
  database = await Database.open(
    { DATABASE_URL: testDatabase.url, DATABASE_TLS: false },
    Log.create('silent'),
  );
  purges = createRepository(PurgeRepository, database);
  purgeRunner = createRepository(PurgeRunner, database);
  outbox = createRepository(NoticeRepository, database);
});

afterAll(async () => {
  await database.close();
  await testDatabase.drop();
});

describe('erasure', () => {
  const BODY_COUNT = 20_000;
  let now = Date.parse('2027-01-02T12:00Z');
  const getTime = () => now;
  const scheduleErasure = (tenant) =>
    database.transaction((transaction) =>
      purges.scheduleTenantErasure(transaction, { contract: 'c', tenant, retainedType: null }),
    );

  /** Runs both passes of every pending purge, and returns the number of rows read from `bodies`. */
  function runPurges() {
    return database.transaction(async (transaction) => {
      const repository = createRepository(PurgeRepository, transaction);
      const runner = createRepository(PurgeRunner, transaction);
      const countReads = async () => {
        const text = `SELECT sum(pg_stat_get_xact_tuples_returned(oid))::bigint AS count FROM pg_class WHERE relname ~ '^bodies_'`;
        return (await transaction.run({ name: '', text }))[0].count;
      };
      const before = await countReads();
      for (let pass = 0; pass < 2; pass++, now += 60_000) {
        for (let purge; (purge = await repository.claimPurge(now));) {
          await Array.fromAsync(runner.runPass(purge, getTime));
          await repository.completePass({ purge, now });
        }
      }
      return (await countReads()) - before;
    });
  }

  beforeAll(() =>
    query(`
      SELECT open_log_partition('c', '2027-01-01'), open_log_partition('c', '2027-01-02');
      INSERT INTO bodies (seq, part, tenant, body)
      SELECT n, 1 + (n > ${BODY_COUNT / 2})::integer,
             CASE WHEN n % 1000 = 0 THEN 'spread' WHEN n BETWEEN 4001 AND 4010 THEN 'small' ELSE 'large' END, '{}'
      FROM generate_series(1, ${BODY_COUNT}) n;
      ANALYZE bodies`),
  );

  test('20 erasures share one scan of the bodies', async () => {
    for (let index = 0; index < 20; index++) await scheduleErasure(`empty-${index}`);
    expect(await purges.measurePurges()).toContainEqual({
      kind: 'tenant',
      count: 20,
      oldestAgeSeconds: expect.any(Number),
    });
    expect(await runPurges()).toBeLessThan(2 * BODY_COUNT);
    expect(await countRows('purges')).toBe(0);
  });

  test('a later erasure of an empty tenant reads no bodies', async () => {
    await scheduleErasure('empty');
    expect(await runPurges()).toBeLessThan(20);
  });

  test("an erasure reads only the ranges that contain the tenant's bodies", async () => {
    await scheduleErasure('small');
    expect(await runPurges()).toBeLessThan(BODY_COUNT / 4);
    expect(await countRows(`bodies WHERE tenant = 'small'`)).toBe(0);
    expect(await countRows('bodies')).toBe(BODY_COUNT - 10);
  });

  test('an interrupted pass continues at its stored cursor', async () => {
    await scheduleErasure('spread');
    const interrupted = await purges.claimPurge(now);
    const cursors = [];
    for await (const cursor of purgeRunner.runPass(interrupted, getTime)) {
      await purges.saveProgress({ purge: interrupted, cursor });
      if (cursors.push(cursor) === 4) break;
    }
    await purges.releasePurge(interrupted);

    const resumed = await purges.claimPurge(now);
    cursors.push(...(await Array.fromAsync(purgeRunner.runPass(resumed, getTime))));
    expect(cursors).toHaveLength(10);
    expect(await countRows(`bodies WHERE tenant = 'spread'`)).toBe(0);
    await purges.completePass({ purge: resumed, now });
  });

  test('a body that retention copied into an indexed partition is erased', async () => {
    await query(`
      INSERT INTO bodies (seq, part, tenant, body) VALUES (4001, 1, 'moved', '{}');
      INSERT INTO queue (endpoint, seq, created_at, due_at, part, body_bytes, event_id, type, tenant)
      VALUES (1, 4001, 1, 1, 1, 2, gen_random_uuid(), 't', 'moved')`);
    await Array.fromAsync(
      createRepository(QueueRepository, database).moveDeliveries({ sourceId: 1, getTargetId: async () => 2 }),
    );
    expect(await countRows(`bodies WHERE tenant = 'moved' AND part = 2`)).toBe(1);
    await scheduleErasure('moved');
    await runPurges();
    expect(await countRows(`bodies WHERE tenant = 'moved' AND part = 2`)).toBe(0);
  });

  test("the tenant's rejected records are erased", async () => {
    await query(`
      INSERT INTO rejected_events (contract, topic, partition, "offset", code, reason, rejected_at, tenant)
      SELECT 'c', 't', 0, n, 'invalid', '', now(), CASE WHEN n = 1 THEN 'other' ELSE 'rejected' END
      FROM generate_series(1, 4500) n`);
    await scheduleErasure('rejected');
    await runPurges();
    expect(await query('SELECT tenant FROM rejected_events')).toEqual([{ tenant: 'other' }]);
  });
});

describe('publishing notices', () => {
  const insertNotice = (endpointId) =>
    query(
      `INSERT INTO notices (type, time, contract, endpoint_id) VALUES ('endpoint.paused', now(), 'c', @endpointId)`,
      { endpointId },
    );

  test('holds no transaction open while it waits for Kafka', async () => {
    await insertNotice('a');
    let openTransactions;
    await outbox.publishOldestNotices(async () => {
      openTransactions = await countRows(
        `pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'`,
      );
    });
    expect(openTransactions).toBe(0);
  });

  test('republishes a notice with the same id after a failure', async () => {
    await insertNotice('a');
    const batches = [];
    const publishing = outbox.publishOldestNotices(async (notices) => {
      batches.push(notices);
      throw new Error('Kafka is down');
    });
    await expect(publishing).rejects.toThrow('Kafka is down');
    await outbox.publishOldestNotices(async (notices) => void batches.push(notices));
    expect(batches).toEqual([batches[0], batches[0]]);
    expect(await countRows('notices')).toBe(0);
  });

  test('does not let a later notice overtake one that is being published', async () => {
    await insertNotice('first');
    const published = [];
    const publish = async (notices) => void published.push(...notices.map(({ endpointId }) => endpointId));
    await outbox.publishOldestNotices(async (notices) => {
      await insertNotice('second');
      await outbox.publishOldestNotices(publish);
      await publish(notices);
    });
    await outbox.publishOldestNotices(publish);
    expect(published).toEqual(['first', 'second']);
  });
});
