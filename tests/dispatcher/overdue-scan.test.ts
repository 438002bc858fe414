import { afterEach, expect, jest, test } from '@jest/globals';
import { Kafka } from '#lib/kafka';
import { readWakeupMessage, SHARD_COUNT, Topics } from '#lib/wakeups';
import { MINUTE } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { waitUntil } from '../support/wait-until.ts';

const contract = { name: 'standard', extends: 'standard', retry: { delays: ['1s'], jitter: 0 } };
const otherContract = { name: 'other', extends: 'standard' };
// With no retry-scheduler, the wake-up message of every retry is lost.
const harness = new Harness({
  contracts: [contract, otherContract],
  services: ['dispatcher', 'admin-api'],
  separate: true,
});
/** Shorter than the interval between two scans in normal operation. */
const FAST_SCAN_TIMEOUT_MS = 5_000;

afterEach(() => jest.restoreAllMocks());

function waitForFastDelivery(endpoint, requestCount) {
  return waitUntil(() => expect(endpoint.getRequests()).toHaveLength(requestCount), FAST_SCAN_TIMEOUT_MS);
}

test('a held delivery whose resume was not announced is sent', async () => {
  const { stack } = harness;
  const endpoint = await harness.createEndpoint('standard');
  await endpoint.postAction('pause');
  await endpoint.postEvents(3);
  await stack.runSql('UPDATE endpoints SET paused_reason = NULL, paused_at = NULL WHERE id = $1', [
    endpoint.id,
  ]);
  stack.clock.advance(10_000);
  expect(await endpoint.waitForRequests(3)).toHaveLength(3);
});

test('after a missed wake-up message, retries do not wait for the slow scan', async () => {
  await waitUntil(async () => expect(await harness.stack.readMetric('aviso_missed_wakeups_total')).toBe(1));
  for (let round = 0; round < 2; round++) {
    const endpoint = await harness.createEndpoint('standard', { responses: [500, 200] });
    await endpoint.postEvents();
    await waitForFastDelivery(endpoint, 2);
  }
});

test('a send to Kafka that never completes delays neither a retry nor the shutdown', async () => {
  const { stack } = harness;
  await stack.restart();
  const send = jest.spyOn(stack.get(Kafka), 'send').mockReturnValue(new Promise(() => {}));
  const endpoint = await harness.createEndpoint('standard', { responses: [500, 200] });
  await endpoint.postEvents();
  await waitForFastDelivery(endpoint, 2);
  await stack.restart();
  expect(send).toHaveBeenCalledTimes(1);
});

test('a deliveries topic with 4 partitions carries the wake-up messages of all shards', async () => {
  const { stack } = harness;
  const prefix = createUniqueName();
  const { deliveries } = new Topics(prefix);
  await stack.kafka.ensureTopics([{ name: deliveries, partitions: 4, retentionMs: -1 }]);
  await stack.restart({ settings: { AVISO_TOPIC_PREFIX: prefix } });
  const endpoints = [];
  for (let shard = 0; shard < SHARD_COUNT; shard++) endpoints.push(await harness.createEndpoint('standard'));
  for (const endpoint of endpoints) await endpoint.postEvents();
  for (const endpoint of endpoints) await waitForFastDelivery(endpoint, 1);
  await waitUntil(async () => {
    const wakeups = (await stack.readRecords(deliveries)).flatMap(
      ({ value }) => readWakeupMessage(value).work,
    );
    expect(new Set(wakeups.map(([key]) => key))).toEqual(new Set(endpoints.map(({ key }) => key)));
  });
});

test('a dispatcher reports the endpoints whose contract it has not loaded', async () => {
  const { stack } = harness;
  await stack.restart({ services: ['admin-api'] });
  const endpoint = await harness.createEndpoint('other');
  await endpoint.postEvents();
  await stack.restart({ services: ['dispatcher', 'admin-api'], contracts: [contract] });
  await waitUntil(async () =>
    expect(await stack.readMetric('aviso_unsendable_endpoints', { reason: 'contract_not_loaded' })).toBe(1),
  );
  expect(stack.logs.splice(0).filter(({ level }) => level === 'error')).toMatchObject([
    { endpoint: endpoint.id },
  ]);
});

test('queued deliveries of a nonexistent endpoint are purged', async () => {
  const { stack } = harness;
  await stack.restart({ services: ['admin-api', 'retry-scheduler', 'health-monitor'], separate: false });
  const [orphaned, existing] = [
    await harness.createEndpoint('standard'),
    await harness.createEndpoint('standard'),
  ];
  await orphaned.postEvents();
  await existing.postEvents();
  await stack.runSql('DELETE FROM endpoints WHERE id = $1', [orphaned.id]);
  stack.clock.advance(5 * MINUTE);
  await expectRows(stack, 0, 'queue WHERE endpoint = $1', [orphaned.key]);
  await expectRows(stack, 1, 'queue WHERE endpoint = $1', [existing.key]);
});
