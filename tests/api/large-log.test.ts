// Counts the rows that each read visits, which detects a bad query plan without timing.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  COUNT_CAP,
  Database,
  type DeliveryFilter,
  DeliveryRepository,
  QueueRepository,
  QUEUE_ROWS_PER_PAGE,
} from '#lib/database';
import { Log } from '#lib/observability';
import { createRepository } from '../database/create-repository.ts';
import { createDatabase, type TestDatabase } from '../support/infrastructure.ts';

const [LOGGED, QUEUED] = [
  { key: 1, contract: 'c' },
  { key: 2, contract: 'c' },
];
const LOG_ROWS = 15_000;
const QUEUE_ROWS = QUEUE_ROWS_PER_PAGE + 5_000;
const LAST_READ = QUEUE_ROWS - QUEUE_ROWS_PER_PAGE + 1;
/** On either side of where the first page stops reading the queue. */
const RARE = [QUEUE_ROWS, LAST_READ + 1, LAST_READ, LAST_READ - 1, 1];

const SEED_SQL = `
  SELECT setval('endpoints_key_seq', 1, false);
  SELECT open_log_partition('c', date '1970-01-01' + day) FROM generate_series(0, 2) day;
  INSERT INTO tenants (contract, id, created_at) VALUES ('c', 't', now());
  INSERT INTO endpoints (id, contract, tenant, url, sealed, created_at)
    SELECT n::text, 'c', 't', '', '', now() FROM generate_series(1, 2) n;
  INSERT INTO delivery_log (endpoint, seq, created_at, ended_at, part, body_bytes, attempt_count, event_id, type,
                            tenant, status, attempts)
    SELECT 1, n, n, n, 1 + (n - 1) * 3 / ${LOG_ROWS}, 2, 0, md5(n::text)::uuid, 'type' || n % 2, 't',
           CASE WHEN n % 100 = 0 THEN 'dead' ELSE 'delivered' END, ''
    FROM generate_series(1, ${LOG_ROWS}) n;
  INSERT INTO delivery_log (endpoint, seq, created_at, ended_at, part, body_bytes, attempt_count, event_id, type,
                            tenant, status, attempts)
    VALUES (2, 0, 1, 1, 1, 2, 0, gen_random_uuid(), 'rare', 't', 'delivered', '');
  INSERT INTO queue (endpoint, seq, created_at, due_at, part, body_bytes, event_id, type, tenant)
    SELECT 2, n, n, n, 1, 2, md5(n::text)::uuid, CASE WHEN n IN (${RARE.join()}) THEN 'rare' ELSE 'usual' END, 't'
    FROM generate_series(1, ${QUEUE_ROWS}) n`;

const ROWS_VISITED = {
  name: 'rows-visited',
  text: `SELECT sum(pg_stat_get_xact_tuples_returned(oid))::integer AS rows FROM pg_class
         WHERE relnamespace = 'public'::regnamespace`,
};

let server: TestDatabase;
let database: Database;

beforeAll(async () => {
  server = await createDatabase();
  database = await Database.open({ DATABASE_URL: server.url, DATABASE_TLS: false }, Log.create('silent'));
  await database.orm.query(SEED_SQL);
});

afterAll(async () => {
  await database.close();
  await server.drop();
});

async function countVisitedRows(read) {
  let visited = 0;
  const transaction = (callback) =>
    database.transaction(async (current) => {
      const getCount = async () => (await current.run<{ rows: number }>(ROWS_VISITED))[0]!.rows;
      const before = await getCount();
      const result = await callback(current);
      visited = (await getCount()) - before;
      return result;
    });
  const instrumented = Object.assign(Object.create(database), { transaction });
  const queue = createRepository(QueueRepository, instrumented);
  const deliveries = createRepository(DeliveryRepository, instrumented);
  const result = await read({ deliveries, queue });
  return { result, visited };
}

describe.each([
  ['without statistics', 'SELECT'],
  ['with statistics', 'VACUUM ANALYZE'],
])('%s', (_, preparation) => {
  beforeAll(() => database.orm.query(preparation));

  test.each<[typeof LOGGED, Partial<DeliveryFilter>, number]>([
    [LOGGED, {}, 50],
    [LOGGED, { beforeSeq: 100 }, 50],
    [LOGGED, { statuses: ['dead'] }, 50],
    [LOGGED, { statuses: ['delivered'] }, 50],
    [LOGGED, { statuses: ['rejected', 'dead'] }, 50],
    [LOGGED, { type: 'type1', tenant: 't' }, 50],
    [LOGGED, { type: 'unknown' }, 0],
    [LOGGED, { tenant: 'unknown' }, 0],
    [LOGGED, { eventId: 'c4ca4238-a0b9-2382-0dcc-509a6f75849b' }, 1],
    [LOGGED, { since: 10, until: 19 }, 10],
    [QUEUED, {}, 50],
    [QUEUED, { type: 'usual' }, 50],
    [QUEUED, { statuses: ['dead'] }, 0],
  ])('a page of %j by %j visits little more than its rows', async (endpoint, filter, length) => {
    const { result, visited } = await countVisitedRows(({ deliveries }) =>
      deliveries.listDeliveries(endpoint, { ...filter, limit: 50 }),
    );
    expect(result.deliveries).toHaveLength(length);
    expect(visited).toBeLessThan(300);
  });

  test('one delivery is found directly', async () => {
    const { result, visited } = await countVisitedRows(({ deliveries }) =>
      deliveries.findDelivery({ contract: 'c', endpoint: 1, seq: 7_000 }),
    );
    expect(result?.status).toBe('dead');
    expect(visited).toBeLessThan(20);
  });

  test('a backlog is counted only up to the cap', async () => {
    const pending = await countVisitedRows(({ deliveries }) =>
      deliveries.countPending({ endpoint: QUEUED, deadSince: 0 }),
    );
    const backlogs = await countVisitedRows(({ queue }) =>
      queue.findBacklogs({ contract: 'c', dueBy: 1, limit: 50 }),
    );
    expect(pending.result).toEqual({ queued: COUNT_CAP, dead: 0 });
    expect(backlogs.result).toEqual([{ endpoint: 2, oldestDueAt: 1, queued: COUNT_CAP }]);
    expect(Math.max(pending.visited, backlogs.visited)).toBeLessThan(COUNT_CAP + 100);
  });

  test.each([1, 2, 3, 50])(
    'pages of %i through a long queue return every match with bounded scans',
    async (limit) => {
      const found = [];
      let beforeSeq: number | null | undefined;
      do {
        const filter = { type: 'rare', limit, beforeSeq: beforeSeq ?? undefined };
        const { result, visited } = await countVisitedRows(({ deliveries }) =>
          deliveries.listDeliveries(QUEUED, filter),
        );
        expect(visited).toBeLessThan(QUEUE_ROWS_PER_PAGE + 100);
        found.push(...result.deliveries.map(({ seq }) => seq));
        beforeSeq = result.nextSeq;
      } while (beforeSeq !== null);
      expect(found).toEqual([...RARE, 0]);
    },
  );
});
