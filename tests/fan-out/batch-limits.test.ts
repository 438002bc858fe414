import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Contracts } from '#lib/contract';
import { readPublishBody } from '#lib/envelope';
import { FanOutService } from '#lib/fan-out';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const FAN_OUT = 300;
let stack;

/** Copies one endpoint with SQL, which is quicker than the API and not subject to its limits. */
async function createTenant(tenant, endpointCount, filter: string | null = null, contract = 'standard') {
  const { id } = await stack.createEndpoint(contract, tenant, { url: 'http://127.0.0.1:9/' });
  await stack.runSql(
    `INSERT INTO endpoints (id, contract, tenant, url, sealed, created_at)
     SELECT id || n, contract, tenant, url, sealed, created_at FROM endpoints, generate_series(2, $2) n WHERE id = $1`,
    [id, endpointCount],
  );
  await stack.runSql('UPDATE endpoints SET filter = $2 WHERE tenant = $1', [tenant, filter]);
}

const createEvents = (tenant, eventCount, fields = {}) =>
  Array.from({ length: eventCount }, () => ({ type: 't', tenant, data: {}, ...fields }));

function prepareEvents(events, contractName = 'standard') {
  const contract = stack.get(Contracts).find(contractName);
  const incoming = readPublishBody(Buffer.from(JSON.stringify(events)), stack.clock.now());
  return [contract, incoming.map((event) => contract.prepareEvent(event))];
}

const acceptEvents = (events) => stack.get(FanOutService).acceptEvents(...prepareEvents(events));

/** Each statement has its own block of sequence values. */
async function listStatementSizes(type) {
  const rows = await stack.runSql(
    'SELECT count(*) FROM queue WHERE type = $1 GROUP BY seq / 4096 ORDER BY 1',
    [type],
  );
  return rows.map(({ count }) => count);
}

// With no dispatcher, the queue retains every delivery.
beforeAll(async () => {
  const discarding = { name: 'discarding', extends: 'standard', health: { whilePaused: 'discard' } };
  stack = await startStack({ contracts: ['standard', discarding], services: ['admin-api', 'ingest'] });
  await Promise.all([createTenant('wide', FAN_OUT), createTenant('small', 1)]);
});

afterAll(() => stack.stop());

describe('events with a large fan-out', () => {
  test('are stored from Kafka in statements of at most 20,000 deliveries', async () => {
    await stack.produce('standard', [...createEvents('wide', 70, { type: 'kafka' }), { tenant: 'wide' }]);
    await waitUntil(async () => {
      const { topics } = await stack.api.requestOrThrow('GET', '/v1/contracts/standard/ingestion');
      expect(topics[0]).toMatchObject({ lag: 0, counts: { accepted: 70, rejected: 1 } });
    });
    const sizes = await listStatementSizes('kafka');
    expect(sizes.reduce((sum, size) => sum + size)).toBe(70 * FAN_OUT);
    expect(sizes.at(-1)).toBeLessThanOrEqual(20_000);
  });

  test('are published over HTTP in bounded statements of one transaction', async () => {
    const events = prepareEvents(createEvents('wide', 70, { type: 'http' }));
    expect(await stack.get(FanOutService).acceptAllOrNone(...events)).toEqual({
      conflictAt: null,
      outcomes: Array(70).fill('accepted'),
      endpointCounts: Array(70).fill(FAN_OUT),
    });
    expect((await listStatementSizes('http')).at(-1)).toBeLessThanOrEqual(20_000);
    expect(await stack.runSql(`SELECT DISTINCT xmin::text FROM queue WHERE type = 'http'`)).toHaveLength(1);
  });
});

test('routes above the limit are read in a later batch, and none is lost', async () => {
  await Promise.all([createTenant('first', 1, 'false'), createTenant('huge', 20_001, 'type == "all"')]);
  const events = [
    ...createEvents('first', 1),
    ...createEvents('huge', 1, { type: 'all' }),
    ...createEvents('small', 1),
  ];
  const { endpointCounts } = await stack.get(FanOutService).acceptAllOrNone(...prepareEvents(events));
  expect(endpointCounts).toEqual([0, 20_001, 1]);
});

describe('expensive filters', () => {
  const data = { items: Array.from({ length: 12 }, (_, index) => index) };
  const filter = 'data.items.exists(a, data.items.exists(b, data.items.exists(c, a + b + c < 0)))';

  beforeAll(() => createTenant('filtered', 50, filter));

  test("do not delay another tenant's later event until they are all evaluated", async () => {
    const completed: string[] = [];
    await Promise.all([
      acceptEvents(createEvents('filtered', 150, { data })).then(() => completed.push('filtered')),
      acceptEvents(createEvents('small', 1)).then(() => completed.push('small')),
    ]);
    expect(completed).toEqual(['small', 'filtered']);
  });

  test('are counted when they fail', async () => {
    const before = await stack.readMetric('aviso_filter_errors_total');
    expect(await acceptEvents(createEvents('filtered', 1))).toEqual(['unmatched']);
    expect(await stack.readMetric('aviso_filter_errors_total')).toBe(before + 50);
  });
});

describe('after a statement timeout', () => {
  const getLimitRatio = () => stack.readMetric('aviso_fan_out_batch_limit_ratio', { contract: 'standard' });

  test('batches shrink until they can be stored', async () => {
    await stack.runSql(`
      CREATE FUNCTION cancel_large_insert() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF (SELECT count(*) FROM inserted) > 1000 THEN RAISE query_canceled; END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER cancel_large_insert AFTER INSERT ON queue REFERENCING NEW TABLE AS inserted
        EXECUTE FUNCTION cancel_large_insert()`);
    await stack.produce('standard', createEvents('wide', 10, { type: 'slow' }));
    await waitUntil(async () =>
      expect(await stack.runSql(`SELECT count(*) FROM queue WHERE type = 'slow'`)).toEqual([
        { count: 10 * FAN_OUT },
      ]),
    );
    expect(await getLimitRatio()).toBeLessThan(0.1);
  });

  test('the limit grows again once batches succeed', async () => {
    await stack.runSql('DROP FUNCTION cancel_large_insert CASCADE');
    const before = await getLimitRatio();
    await acceptEvents(createEvents('wide', 20));
    expect(await getLimitRatio()).toBeGreaterThan(before);
  });
});

test('a delivery that is discarded at a paused endpoint is counted', async () => {
  await createTenant('paused', 2, null, 'discarding');
  await stack.runSql(
    `UPDATE endpoints SET paused_reason = 'manual', paused_at = now() WHERE tenant = 'paused'`,
  );
  await stack.get(FanOutService).acceptEvents(...prepareEvents(createEvents('paused', 1), 'discarding'));
  expect(
    await stack.readMetric('aviso_discarded_total', { contract: 'discarding', reason: 'endpoint_paused' }),
  ).toBe(2);
});
