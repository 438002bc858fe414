import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { service as dispatcherService } from '#app/dispatcher';
import { startServices } from '#lib/bootstrap';
import { readSettings } from '#lib/config';
import { Log } from '#lib/observability';
import { SHARD_COUNT } from '#lib/wakeups';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const TENANTS = Array.from({ length: 2 * SHARD_COUNT }, (_, n) => `t${n}`);
let stack;
let receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  const contracts = [{ name: 'standard', extends: 'standard', timeout: '60s' }];
  stack = await startStack({ contracts, services: ['ingest', 'admin-api'] });
  for (const tenant of TENANTS)
    await stack.createEndpoint('standard', tenant, { url: receiver.getUrl(`/${tenant}`) });
});

afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

const addDispatcher = () =>
  startServices(readSettings(stack.environment), [dispatcherService], { log: Log.create('silent') });
const publishToAll = (round) =>
  stack.produce(
    'standard',
    TENANTS.map((tenant) => ({ type: 'thing.made', tenant, data: { tenant, round } })),
  );
const getRoundRequests = (round) =>
  receiver.getRequests().filter((request) => request.json.data.round === round);

test('a stopping dispatcher hands over each endpoint as soon as it has no request in flight', async () => {
  const first = await addDispatcher();
  receiver.setResponses('/t0', 'hang', 200);
  await publishToAll('before');
  await receiver.waitForRequests(TENANTS.length);
  const hangingRequest = await receiver.takeNextRequest('/t0');

  const second = await addDispatcher();
  const stopped = first.stop();
  await waitUntil(async () => {
    expect(await stack.runSql('SELECT FROM lane_leases')).toHaveLength(1);
    const [lease] = await stack.runSql('SELECT FROM shard_leases JOIN lane_leases USING (owner)');
    expect(lease).toBeUndefined();
  });
  await publishToAll('during');
  await waitUntil(() => expect(getRoundRequests('during')).toHaveLength(TENANTS.length - 1));
  expect(receiver.getRequests('/t0')).toHaveLength(1);

  hangingRequest.response.end();
  await stopped;
  await waitUntil(async () => expect(await stack.runSql('SELECT FROM queue')).toHaveLength(0));
  await second.stop();
  expect(receiver.getRequests()).toHaveLength(2 * TENANTS.length);
  expect(await stack.runSql('SELECT FROM shard_leases UNION ALL SELECT FROM lane_leases')).toHaveLength(0);
});

test('a rebalance under load duplicates no delivery', async () => {
  const first = await addDispatcher();
  let roundCount = 0;
  const starting = addDispatcher();
  await waitUntil(async () => {
    await publishToAll(roundCount++);
    expect(await stack.runSql('SELECT count(*) FROM shard_leases GROUP BY owner')).toEqual([
      { count: SHARD_COUNT / 2 },
      { count: SHARD_COUNT / 2 },
    ]);
  });
  const getRequests = () => receiver.getRequests().filter(({ json }) => typeof json.data.round === 'number');
  await waitUntil(() => expect(getRequests().length).toBeGreaterThanOrEqual(roundCount * TENANTS.length));
  const second = await starting;
  await Promise.all([first.stop(), second.stop()]);
  expect(getRequests()).toHaveLength(roundCount * TENANTS.length);
});

test("a dead dispatcher's shards are acquired only after its leases expire", async () => {
  await stack.runSql(
    `INSERT INTO shard_leases SELECT n, gen_random_uuid(), now() + interval '1 hour' FROM generate_series(1, $1) n`,
    [SHARD_COUNT - 1],
  );
  const dispatcher = await addDispatcher();
  await publishToAll('after');
  await waitUntil(() => expect(getRoundRequests('after')).toHaveLength(2));

  await stack.runSql(`UPDATE shard_leases SET expires_at = now() WHERE shard > 0`);
  await waitUntil(() => expect(getRoundRequests('after')).toHaveLength(TENANTS.length));
  await dispatcher.stop();
});
