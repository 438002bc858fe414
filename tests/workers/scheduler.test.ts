import { describe, expect, test } from '@jest/globals';
import { readWakeupMessage } from '#lib/wakeups';
import { DAY, HOUR, MINUTE } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';
import { waitUntil } from '../support/wait-until.ts';

const harness = new Harness({
  contracts: [
    { name: 'retrying', extends: 'standard', retry: { delays: ['1s', '3h'], jitter: 0 } },
    { name: 'once', extends: 'standard', retry: { delays: [] } },
  ],
  services: ['admin-api', 'dispatcher', 'retry-scheduler', 'retry-scheduler'],
  separate: true,
});

/** Returns the due times in an endpoint's wake-up messages on `topic`. */
async function readDueTimes(topic: string, key: number) {
  const dueEndpoints = (await harness.stack.readRecords(topic)).flatMap(
    ({ value }) => readWakeupMessage(value).work,
  );
  return dueEndpoints.filter(([endpoint]) => endpoint === key).map(([, dueAt]) => dueAt);
}

const getDelayTopic = (label: string) => `${harness.stack.prefix}.delay.${label}`;

describe('delay topics', () => {
  test("a retry's wake-up message reaches the deliveries topic at its due time", async () => {
    const { stack } = harness;
    const target = await harness.createEndpoint('retrying', { responses: [500, 500, 200] });
    await target.postEvents();
    const [first, second] = await target.waitForRequests(2);
    expect(second!.at - first!.at).toBeGreaterThanOrEqual(1000);
    const [delivery] = await target.expectDeliveries({ status: 'pending', attemptCount: 2 });
    const dueAt = Date.parse(delivery.nextAttemptAt);
    await waitUntil(async () => expect(await readDueTimes(getDelayTopic('1h'), target.key)).toEqual([dueAt]));

    stack.clock.advance(3 * HOUR - 5 * MINUTE);
    await waitUntil(async () => expect(await readDueTimes(getDelayTopic('1m'), target.key)).toEqual([dueAt]));
    expect(await readDueTimes(stack.topics.deliveries, target.key)).not.toContain(dueAt);
    expect(target.getRequests()).toHaveLength(2);

    stack.clock.advance(5 * MINUTE);
    await waitUntil(async () =>
      expect(await readDueTimes(stack.topics.deliveries, target.key)).toContain(dueAt),
    );
    await target.expectDeliveries({ status: 'delivered', attemptCount: 3 });
  });

  test('malformed and far-future records do not block a partition', async () => {
    const { stack } = harness;
    const now = stack.clock.now();
    const values = [
      'not JSON',
      null,
      JSON.stringify({ holdUntil: now + 400 * DAY, work: [[900_001, now + 400 * DAY]] }),
      JSON.stringify({ holdUntil: now + 500, work: [[900_002, now + 500]] }),
    ];
    await stack.kafka.send(values.map((value) => ({ topic: getDelayTopic('500ms'), partition: 0, value })));
    await waitUntil(async () =>
      expect(await readDueTimes(stack.topics.deliveries, 900_002)).toEqual([now + 500]),
    );
    expect(await readDueTimes(stack.topics.deliveries, 900_001)).toEqual([]);
  });
});

describe('resends', () => {
  test('each of many concurrent resends causes one attempt', async () => {
    const { api } = harness.stack;
    const target = await harness.createEndpoint('once');
    await target.postEvents();
    const [{ id }] = await target.expectDeliveries({ status: 'delivered' });
    const resendFiveTimes = async () => {
      for (let count = 0; count < 5; count++) await api.requestOrThrow('POST', `/v1/deliveries/${id}/resend`);
    };
    await Promise.all([resendFiveTimes(), resendFiveTimes(), resendFiveTimes(), resendFiveTimes()]);
    await target.expectDeliveries({ id, status: 'delivered', attemptCount: 21 });
    expect(target.getRequests()).toHaveLength(21);
    expect(new Set(target.getRequests().map(({ text }) => text)).size).toBe(1);
  });

  test('a dead delivery that fails again counts as one failure of its endpoint', async () => {
    const target = await harness.createEndpoint('once', { responses: [500] });
    await target.postEvents();
    const [{ id }] = await target.expectDeliveries({ status: 'dead' });
    await harness.api.requestOrThrow('POST', `/v1/deliveries/${id}/resend`);
    await target.expectDeliveries({ status: 'dead', attemptCount: 2 });
    expect(await target.getState()).toMatchObject({ consecutiveFailures: 1 });
  });
});

describe('replays', () => {
  test('select only the requested period and statuses', async () => {
    const { clock } = harness.stack;
    const target = await harness.createEndpoint('once', { responses: [500] });
    const dead = { status: 'dead', attemptCount: 1 };
    const expected: Record<string, unknown>[] = [];
    const createDelivery = async (status: number) => {
      target.setResponses(status);
      await target.postEvents();
      expected.push(status === 200 ? { status: 'delivered' } : dead);
      await target.expectDeliveries(...expected);
      clock.advance(DAY);
    };
    await createDelivery(500);
    const since = clock.date();
    await createDelivery(500);
    await createDelivery(200);
    const until = new Date(clock.now() - 1000);
    await createDelivery(500);

    target.setResponses(200);
    await target.postAction('replay', { since, until });
    await target.expectDeliveries(dead, { status: 'delivered', attemptCount: 2 }, { attemptCount: 1 }, dead);
    await target.postAction('replay', { since, statuses: ['delivered'] });
    await target.expectDeliveries(dead, { attemptCount: 3 }, { attemptCount: 2 }, dead);
  });

  test('resend each delivery once, although deliveries fail again during the job', async () => {
    const { stack } = harness;
    const target = await harness.createEndpoint('once', { responses: [500] });
    const since = stack.clock.date();
    for (const count of [1000, 1000, 500]) await target.postEvents(count);
    const fromClause = 'delivery_log WHERE endpoint = $1 AND attempt_count = $2';
    await expectRows(stack, 2500, fromClause, [target.key, 1]);

    const { id } = await target.postAction('replay', { since });
    await expectRows(stack, 2500, fromClause, [target.key, 2]);
    const job = await stack.api.requestOrThrow('GET', `/v1/jobs/${id}`);
    expect(job).toMatchObject({ status: 'completed', processedCount: 2500 });
    expect(target.getRequests()).toHaveLength(5000);
  });
});

test('the backlog metrics rise while no dispatcher runs', async () => {
  const { stack } = harness;
  await stack.restart({ services: ['admin-api', 'retry-scheduler'] });
  const [paused, active] = [await harness.createEndpoint('once'), await harness.createEndpoint('once')];
  await paused.postAction('pause');
  await paused.postEvents(2);
  stack.clock.advance(DAY);
  await active.postEvents(3);
  stack.clock.advance(HOUR);
  await waitUntil(async () => {
    expect(await stack.readMetric('aviso_backlog_deliveries')).toBe(5);
    expect(Math.round((await stack.readMetric('aviso_oldest_due_delivery_age_seconds')) / 600)).toBe(6);
  });
});
