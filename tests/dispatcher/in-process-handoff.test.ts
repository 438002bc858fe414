import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { Database } from '#lib/database';
import { FROM_START, WakeupPublisher } from '#lib/wakeups';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

let stack;
let receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  stack = await startStack({ contracts: ['standard'], services: ['dispatcher', 'admin-api'] });
});

afterEach(() => jest.restoreAllMocks());

afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

const publishEvent = (tenant, n) =>
  stack.api.requestOrThrow('POST', '/v1/contracts/standard/events', {
    type: 'thing.made',
    tenant,
    data: { n },
  });
const getReceivedNumbers = (path) => receiver.getRequests(path).map((request) => request.json.data.n);
const waitUntilDrained = () =>
  waitUntil(async () => expect(await stack.runSql('SELECT FROM queue')).toHaveLength(0));

/** Creates an endpoint whose queue is loaded and idle. */
async function createIdleEndpoint(tenant) {
  const endpoint = await stack.createEndpoint('standard', tenant, { url: receiver.getUrl(`/${tenant}`) });
  await publishEvent(tenant, 0);
  await waitUntilDrained();
  return endpoint;
}

test('an idle queue delivers a new event without a fetch', async () => {
  const { id } = await createIdleEndpoint('idle');
  const statements = jest.spyOn(stack.get(Database).hot, 'run');
  // On a very slow machine the authorization expires, and the queue does fetch.
  await waitUntil(async () => {
    statements.mockClear();
    await publishEvent('idle', 1);
    await waitUntilDrained();
    expect(statements.mock.calls.map(([{ name }]) => name)).not.toContain('read-queue-pages');
  });
  const { items } = await stack.api.requestOrThrow('GET', `/v1/endpoints/${id}/deliveries`);
  expect(items).toMatchObject(
    getReceivedNumbers('/idle').map(() => ({ status: 'delivered', attemptCount: 1 })),
  );
});

test('an idle queue uses a changed URL for the next event', async () => {
  const { id } = await createIdleEndpoint('moving');
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { url: receiver.getUrl('/moved') });
  await publishEvent('moving', 1);
  await waitUntilDrained();
  expect([getReceivedNumbers('/moving'), getReceivedNumbers('/moved')]).toEqual([[0], [1]]);
});

test('a delivery that was fetched and sent before its insert returned is not sent again', async () => {
  const { id } = await createIdleEndpoint('raced');
  const [{ key }] = await stack.runSql('SELECT key FROM endpoints WHERE id = $1', [id]);
  const database = stack.get(Database);
  const wakeups = stack.get(WakeupPublisher);
  const { run } = database.hot;
  const slowCommit = jest.spyOn(database.hot, 'run').mockImplementation(async (statement, values) => {
    const rows = await run(statement, values);
    if (statement.name === 'store-batch') {
      wakeups.wake(key, FROM_START);
      await waitUntilDrained();
    }
    return rows;
  });
  await publishEvent('raced', 1);
  slowCommit.mockRestore();
  await publishEvent('raced', 2);
  await waitUntilDrained();
  expect(getReceivedNumbers('/raced')).toEqual([0, 1, 2]);
});

test('single events and bursts each arrive once, despite concurrent wake-ups from the start', async () => {
  const { id } = await createIdleEndpoint('mixed');
  const [{ key }] = await stack.runSql('SELECT key FROM endpoints WHERE id = $1', [id]);
  let nextNumber = 1;
  for (let round = 0; round < 60; round++) {
    if (round % 7 === 0) stack.get(WakeupPublisher).wake(key, FROM_START);
    const burstSize = round % 10 === 0 ? 50 : 1 + (round % 3);
    await Promise.all(Array.from({ length: burstSize }, () => publishEvent('mixed', nextNumber++)));
  }
  await waitUntilDrained();
  expect(getReceivedNumbers('/mixed').toSorted((a, b) => a - b)).toEqual(
    Array.from({ length: nextNumber }, (_, n) => n),
  );
});
