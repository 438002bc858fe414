import { describe, expect, test } from '@jest/globals';
import { DAY, HOUR, MINUTE } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';
import { waitUntil } from '../support/wait-until.ts';

const harness = new Harness({
  contracts: [
    { name: 'by-count', extends: 'standard', retry: { delays: [] }, health: { maxConsecutiveFailures: 50 } },
    {
      name: 'by-time',
      extends: 'standard',
      retry: { delays: ['20d'], jitter: 0 },
      health: { maxFailingFor: '3d' },
    },
    {
      name: 'resend-dead',
      extends: 'standard',
      retry: { delays: [] },
      health: { maxFailingFor: '30d', resendDeadWithin: '7d' },
    },
    {
      name: 'rejecting',
      extends: 'standard',
      retry: { statuses: ['5xx'] },
      health: { maxFailingFor: '72h' },
    },
  ],
  services: ['admin-api', 'dispatcher', 'retry-scheduler', 'health-monitor', 'health-monitor'],
  separate: true,
});

/** Returns once every endpoint has been evaluated at the current time and all notices are published. */
async function waitForEvaluation() {
  const sentinel = await harness.createEndpoint('by-count');
  await harness.stack.runSql('UPDATE endpoints SET answered_gone = true WHERE id = $1', [sentinel.id]);
  harness.clock.advance(10_000);
  await sentinel.expectNotices('paused');
}

describe('automatic pauses', () => {
  test('the failure limit pauses an endpoint once, however many failures cross it', async () => {
    const target = await harness.createEndpoint('by-count', { responses: [500] });
    await target.postEvents(49);
    await target.expectState({ consecutiveFailures: 49 });
    await waitForEvaluation();
    await target.expectState({ status: 'active' });

    await target.postEvents(5);
    await target.expectState({ status: 'paused', pausedReason: 'failures' });
    await waitForEvaluation();
    await target.expectNotices('failing', 'paused');
    expect(await harness.stack.readMetric('aviso_automatic_pauses_total', { reason: 'failures' })).toBe(1);
  });

  test('a resume resets the failure count', async () => {
    const target = await harness.createEndpoint('by-count', { responses: [500] });
    await target.postEvents(50);
    await target.expectState({ status: 'paused' });

    target.setResponses(200);
    expect(await target.postAction('resume')).toMatchObject({ consecutiveFailures: 0, failingSince: null });
    await expectRows(harness.stack, 0, 'queue WHERE endpoint = $1', [target.key]);
    target.setResponses(500);
    await target.postEvents();
    await target.expectState({ consecutiveFailures: 1 });
    await waitForEvaluation();
    await target.expectState({ status: 'active' });
    await target.expectNotices('failing', 'paused', 'resumed');
  });

  test('the time rule pauses only a failing endpoint, without a further event', async () => {
    const [failing, idle] = [
      await harness.createEndpoint('by-time', { responses: [500] }),
      await harness.createEndpoint('by-time'),
    ];
    await failing.postEvents(2);
    await failing.expectDeliveries({ attemptCount: 1 }, { attemptCount: 1 });
    await failing.expectNotices('failing');
    harness.clock.advance(3 * DAY - 5 * MINUTE);
    await waitForEvaluation();
    await failing.expectState({ status: 'active' });

    harness.clock.advance(5 * MINUTE);
    await failing.expectState({ status: 'paused', pausedReason: 'failures' });
    await failing.expectDeliveries({ status: 'held', attemptCount: 1 }, { status: 'held', attemptCount: 1 });
    expect(await idle.getState()).toMatchObject({ status: 'active' });
  });

  test('after a single failed attempt, the time rule waits for the next attempt', async () => {
    const target = await harness.createEndpoint('rejecting', { responses: [400] });
    await target.postEvents();
    await target.expectDeliveries({ status: 'rejected' });
    harness.clock.advance(73 * HOUR);
    await waitForEvaluation();
    await target.expectState({ status: 'active', consecutiveFailures: 1 });

    await target.postEvents();
    await target.expectDeliveries({ status: 'rejected' }, { status: 'rejected' });
    await target.expectState({ status: 'paused', pausedReason: 'failures' });
  });

  test('the notice of a pause after a 410 is a CloudEvent keyed by the endpoint', async () => {
    const { stack } = harness;
    const gone = await harness.createEndpoint('by-time', { responses: [410] });
    await gone.postEvents();
    const [, paused] = await gone.expectNotices('failing', 'paused');
    expect(paused).toEqual({
      specversion: '1.0',
      id: expect.stringMatching(/^[0-9a-f-]{36}$/),
      source: '/aviso/by-time',
      type: 'endpoint.paused',
      subject: gone.id,
      time: (await gone.getState()).pausedAt,
      datacontenttype: 'application/json',
      data: { contract: 'by-time', endpointId: gone.id, tenant: gone.tenant, reason: 'gone' },
    });
    const records = await stack.readRecords(stack.topics.notices);
    expect(records.filter(({ key }) => String(key) === gone.id)).toHaveLength(2);
  });
});

describe('changing the URL of a failing endpoint', () => {
  async function createFailingEndpoint() {
    const target = await harness.createEndpoint('by-time', { responses: [500] });
    await target.postEvents(2);
    await target.expectDeliveries({ attemptCount: 1 }, { attemptCount: 1 });
    await harness.stack.runSql('UPDATE endpoints SET consecutive_failures = 7 WHERE id = $1', [target.id]);
    return target;
  }
  const setUrl = (target, url) => harness.api.requestOrThrow('PATCH', target.route, { url });

  test('clears its failure time and count', async () => {
    const target = await createFailingEndpoint();
    await target.postAction('pause');
    const cleared = { status: 'paused', failingSince: null, consecutiveFailures: 0 };
    expect(await setUrl(target, harness.receiver.getUrl('/corrected'))).toMatchObject(cleared);
    expect(await target.getState()).toMatchObject(cleared);
  });

  test('sends its waiting retries immediately', async () => {
    const target = await createFailingEndpoint();
    await setUrl(target, harness.receiver.getUrl('/corrected'));
    const delivered = { status: 'delivered', attemptCount: 2 };
    await target.expectDeliveries(delivered, delivered);
  });

  test('to the same URL changes nothing', async () => {
    const target = await createFailingEndpoint();
    const [state, deliveries] = [await target.getState(), await target.listDeliveries()];
    await setUrl(target, state.url);
    expect([await target.getState(), await target.listDeliveries()]).toEqual([state, deliveries]);
  });
});

describe('notices', () => {
  test('a flapping endpoint yields at most one failing notice an hour', async () => {
    const flapping = await harness.createEndpoint('by-count');
    const respondWith = async (status: number) => {
      flapping.setResponses(status);
      await flapping.postEvents();
      await flapping.expectState({ consecutiveFailures: status === 200 ? 0 : 1 });
      await waitForEvaluation();
    };
    for (const status of [500, 200, 500, 200, 500]) await respondWith(status);
    await flapping.expectNotices('failing', 'recovered');

    harness.clock.advance(HOUR);
    await flapping.expectNotices('failing', 'recovered', 'failing');
  });

  test('two replicas publish one notice for each state change, in order', async () => {
    const target = await harness.createEndpoint('by-count');
    const rounds = Array.from({ length: 10 }, () => ['paused', 'resumed']);
    for (const _ of rounds)
      for (const action of ['pause', 'pause', 'resume', 'resume']) await target.postAction(action);
    const notices = await target.expectNotices(...rounds.flat());
    expect(new Set(notices.map(({ id }) => id)).size).toBe(20);
  });

  test('a suspension changes only the reason of an existing pause', async () => {
    const target = await harness.createEndpoint('by-count');
    const { pausedAt } = await target.postAction('pause');
    harness.clock.advance(HOUR);
    expect(await target.postAction('suspend')).toMatchObject({ pausedReason: 'suspended', pausedAt });
    const notices = await target.expectNotices('paused', 'paused');
    expect(notices.map(({ data }) => data.reason)).toEqual(['manual', 'suspended']);
  });
});

describe('held deliveries', () => {
  const expired = { status: 'discarded', reason: 'held_too_long' };

  test('are discarded seven days after the pause or their arrival, whichever is later', async () => {
    const { clock } = harness.stack;
    const target = await harness.createEndpoint('by-time', { responses: [500] });
    await target.postEvents();
    await target.expectDeliveries({ attemptCount: 1 });
    clock.advance(DAY);
    await target.postAction('pause');
    clock.advance(2 * DAY);
    await target.postEvents();

    clock.advance(5 * DAY - HOUR);
    await waitForEvaluation();
    await target.expectDeliveries({ status: 'held' }, { status: 'held' });
    clock.advance(HOUR);
    await target.expectDeliveries({ ...expired, attemptCount: 1 }, { status: 'held' });
    clock.advance(2 * DAY);
    await target.expectDeliveries(expired, expired);
  });

  test('are discarded in several chunks', async () => {
    const target = await harness.createEndpoint('by-time');
    await target.postAction('pause');
    for (let batch = 0; batch < 5; batch++) await target.postEvents(1000);
    harness.clock.advance(7 * DAY);
    await expectRows(harness.stack, 5000, `delivery_log WHERE endpoint = $1 AND reason = 'held_too_long'`, [
      target.key,
    ]);
  });

  test('are sent by a resume, as are those dead within resendDeadWithin', async () => {
    const { clock } = harness.stack;
    const target = await harness.createEndpoint('resend-dead', { responses: [500] });
    await target.postEvents();
    await target.expectDeliveries({ status: 'dead' });
    clock.advance(2 * DAY);
    await target.postEvents();
    await target.expectDeliveries({ status: 'dead' }, { status: 'dead' });
    await target.postAction('pause');
    await target.postEvents();
    clock.advance(6 * DAY);

    target.setResponses(200);
    await target.postAction('resume');
    await target.expectDeliveries(
      { status: 'dead' },
      { status: 'delivered', attemptCount: 2 },
      { status: 'delivered' },
    );
  });
});

test('endpoints are counted by status', async () => {
  const { stack } = harness;
  const getCount = (status: string) =>
    stack.readMetric('aviso_endpoints', { contract: 'resend-dead', status });
  await stack.runSql(`DELETE FROM endpoints WHERE contract = 'resend-dead'`);
  await (await harness.createEndpoint('resend-dead')).postAction('pause');
  const failing = await harness.createEndpoint('resend-dead', { responses: [500] });
  await failing.postEvents();
  await failing.expectDeliveries({ status: 'dead' });
  stack.clock.advance(MINUTE);
  // Each of the two replicas reports the whole count.
  await waitUntil(async () =>
    expect([await getCount('healthy'), await getCount('failing'), await getCount('paused')]).toEqual([
      0, 2, 2,
    ]),
  );
});

test('a resume discards what was held too long, without a running health-monitor', async () => {
  await harness.stack.restart({ services: ['admin-api', 'dispatcher'] });
  const target = await harness.createEndpoint('by-time');
  await target.postAction('pause');
  await target.postEvents();
  harness.clock.advance(7 * DAY);
  await target.postEvents();
  await target.postAction('resume');
  await target.expectDeliveries({ status: 'discarded', reason: 'held_too_long' }, { status: 'delivered' });
  expect(target.getRequests()).toHaveLength(1);

  await harness.stack.restart({ services: ['admin-api', 'health-monitor'] });
  await target.expectNotices('paused', 'resumed');
});
