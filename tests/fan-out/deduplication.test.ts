import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Contracts } from '#lib/contract';
import { readPublishBody } from '#lib/envelope';
import { FanOutService } from '#lib/fan-out';
import { startStack } from '../support/stack.ts';

let stack;

// With no dispatcher, the queue shows each event's deliveries.
beforeAll(async () => {
  stack = await startStack({ contracts: ['standard'], services: ['admin-api', 'ingest'], separate: true });
  for (const tenant of ['a', 'b'])
    await stack.createEndpoint('standard', tenant, { url: 'http://127.0.0.1:9/' });
});

afterAll(() => stack.stop());

function prepareEvents(...events) {
  const contract = stack.get(Contracts).find('standard');
  const body = Buffer.from(
    JSON.stringify(events.map((event) => ({ type: 't', tenant: 'a', data: {}, ...event }))),
  );
  return [contract, readPublishBody(body, stack.clock.now()).map((event) => contract.prepareEvent(event))];
}
const acceptEvents = (...events) => stack.get(FanOutService).acceptEvents(...prepareEvents(...events));
const countQueued = async (event) =>
  (await stack.runSql('SELECT FROM queue WHERE event_id = $1', [prepareEvents(event)[1][0].uuid])).length;

test('within one batch: a duplicate, a conflict, the same id from another tenant, and an unknown tenant', async () => {
  const outcomes = await acceptEvents(
    { id: 1 },
    { id: '1' },
    { id: 1, data: { other: true } },
    { id: 1, tenant: 'b' },
    { id: 1, tenant: 'nobody' },
  );
  expect(outcomes).toEqual(['accepted', 'repeated', 'conflict', 'accepted', 'unknown_tenant']);
  expect([await countQueued({ id: 1 }), await countQueued({ id: 1, tenant: 'b' })]).toEqual([1, 1]);
  expect(await stack.runSql(`SELECT FROM bodies WHERE tenant = 'nobody'`)).toHaveLength(0);
});

test('the same events from two processes, 50 times in parallel and in both orders, are stored once', async () => {
  const events = Array.from({ length: 20 }, (_, n) => ({ id: `raced${n}` }));
  const outcomes = await Promise.all(
    Array.from({ length: 50 }, (_, n) =>
      stack.processes[n % 2]
        .get(FanOutService)
        .acceptEvents(...prepareEvents(...(n % 2 ? events : events.toReversed()))),
    ),
  );
  expect(outcomes.flat().filter((outcome) => outcome === 'accepted')).toHaveLength(20);
  for (const event of events) expect(await countQueued(event)).toBe(1);
});

test("an all-or-none call with a conflict stores nothing, and doesn't affect the calls batched with it", async () => {
  await acceptEvents({ id: 'first' });
  const results = await Promise.all([
    stack
      .get(FanOutService)
      .acceptAllOrNone(...prepareEvents({ id: 'lost' }, { id: 'first', data: { other: true } })),
    stack.get(FanOutService).acceptAllOrNone(...prepareEvents({ id: 'kept' })),
  ]);
  expect(results).toMatchObject([{ conflictAt: 1 }, { conflictAt: null }]);
  expect([await countQueued({ id: 'lost' }), await countQueued({ id: 'kept' })]).toEqual([0, 1]);
});

test('more events than one block of sequence values keep their order and their own bodies', async () => {
  const [contract] = prepareEvents({});
  const events = Array.from({ length: 5 }, (_, page) =>
    Array.from({ length: 1_000 }, (_, n) => ({ type: 'many', data: { n: page * 1_000 + n, text: 'ñ' } })),
  );
  await stack.get(FanOutService).acceptEvents(
    contract,
    events.flatMap((page) => prepareEvents(...page)[1]),
  );
  const rows = await stack.runSql(
    `SELECT body FROM queue JOIN bodies USING (seq, part) WHERE type = 'many' ORDER BY seq`,
  );
  expect(rows.map(({ body }) => JSON.parse(body).data)).toEqual(events.flat().map(({ data }) => data));
});

test('after 7 days a duplicate is a new delivery with the same event id', async () => {
  await acceptEvents({ id: 'old' });
  stack.clock.advance(7 * 86_400_000 - 60_000);
  expect(await acceptEvents({ id: 'old' })).toEqual(['repeated']);
  stack.clock.advance(60_000);
  expect(await acceptEvents({ id: 'old' }, { id: 'old' })).toEqual(['accepted', 'repeated']);
  expect(await countQueued({ id: 'old' })).toBe(2);
});
