import { describe, expect, test } from '@jest/globals';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { DAY, HOUR, MINUTE } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { waitUntil } from '../support/wait-until.ts';

const harness = new Harness({ deleteEndpoints: true });

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  async function createFailingEndpoint() {
    const endpoint = await harness.createEndpoint(expectations, { responses: [500] });
    await endpoint.produceEvents();
    const [{ id }] = await endpoint.expectDeliveries({ attemptCount: 1 });
    return { endpoint, delivery: await endpoint.getDelivery(id) };
  }

  describe('the failing state', () => {
    test('starts at the first failed attempt', async () => {
      const { endpoint, delivery } = await createFailingEndpoint();
      const { failingSince } = await endpoint.getState();
      expect(Math.abs(Date.parse(failingSince) - Date.parse(delivery.attempts[0].startedAt))).toBeLessThan(
        4000,
      );
      harness.advanceClockToRetry(delivery);
      await endpoint.waitForAttempt(delivery.id, 2);
      expect(await endpoint.getState()).toMatchObject({ failingSince });
    });

    test('restarts at the first failure after a 2xx', async () => {
      const { endpoint } = await createFailingEndpoint();
      const { failingSince } = await endpoint.getState();
      endpoint.setResponses(200, 500);
      await endpoint.produceEvents();
      await endpoint.expectState({ failingSince: null });
      await endpoint.produceEvents();
      const restarted = await endpoint.expectState({ failingSince: expect.any(String) });
      expect(restarted.failingSince > failingSince).toBe(true);
    });

    test('is cleared by a resume', async () => {
      const { endpoint } = await createFailingEndpoint();
      await endpoint.postAction('pause');
      expect(await endpoint.postAction('resume')).toMatchObject({
        failingSince: null,
        consecutiveFailures: 0,
      });
    });

    test(`pauses an endpoint only after it has lasted ${expectations.maxFailingForMs / HOUR} hours`, async () => {
      const idle = await harness.createEndpoint(expectations);
      const { endpoint } = await createFailingEndpoint();
      harness.clock.advance(2 * MINUTE);
      const { endpoint: later } = await createFailingEndpoint();

      harness.advanceClockTo((await endpoint.getState()).failingSince, expectations.maxFailingForMs);
      await endpoint.expectState({
        status: 'paused',
        pausedReason: 'failures',
        pausedAt: expect.any(String),
      });
      expect(await later.getState()).toMatchObject({ status: 'active' });
      harness.clock.advance(3 * MINUTE);
      await later.expectState({ status: 'paused' });
      expect(await idle.getState()).toMatchObject({ status: 'active', failingSince: null });

      const data = { contract: expectations.contract, endpointId: endpoint.id, reason: 'failures' };
      await waitUntil(async () =>
        expect(await harness.stack.readNotices()).toContainEqual(
          expect.objectContaining({ type: 'endpoint.paused', data: expect.objectContaining(data) }),
        ),
      );
    });
  });

  describe('a pause', () => {
    test(`stops all requests until the resume, with new events ${expectations.statusWhilePaused}`, async () => {
      const { endpoint } = await createFailingEndpoint();
      expect(await endpoint.postAction('pause')).toMatchObject({ status: 'paused', pausedReason: 'manual' });
      endpoint.setResponses(200);
      await endpoint.produceEvents();
      await endpoint.expectDeliveries('held', expectations.statusWhilePaused);
      const requestCount = endpoint.getRequests().length;

      harness.clock.advance(6 * DAY);
      await (await harness.createEndpoint(expectations)).deliverEvent();
      expect(await endpoint.getState()).toMatchObject({ status: 'paused' });
      expect(endpoint.getRequests()).toHaveLength(requestCount);

      expect(await endpoint.postAction('resume')).toMatchObject({
        status: 'active',
        pausedReason: null,
        pausedAt: null,
      });
      await endpoint.produceEvents();
      const isHeld = expectations.statusWhilePaused === 'held';
      await endpoint.expectDeliveries('delivered', isHeld ? 'delivered' : 'discarded', 'delivered');
      expect(endpoint.getRequests()).toHaveLength(requestCount + (isHeld ? 3 : 2));
    });

    test('ends with a resume that sends a held retry immediately', async () => {
      const { endpoint } = await createFailingEndpoint();
      const [{ id }] = await endpoint.listDeliveries();
      for (let attempts = 1; attempts < 4; attempts++) {
        harness.advanceClockToRetry(await endpoint.waitForAttempt(id, attempts));
      }
      const { nextAttemptAt } = await endpoint.waitForAttempt(id, 4);
      await endpoint.postAction('pause');
      endpoint.setResponses(200);
      await endpoint.postAction('resume');
      await endpoint.expectDeliveries({ status: 'delivered', attemptCount: 5 });
      expect(harness.clock.now()).toBeLessThan(Date.parse(nextAttemptAt));
    });

    test('discards a delivery that it has held for 7 days', async () => {
      const { endpoint } = await createFailingEndpoint();
      const { pausedAt } = await endpoint.postAction('pause');
      harness.clock.advance(2 * MINUTE);
      const { endpoint: later } = await createFailingEndpoint();
      await later.postAction('pause');

      harness.advanceClockTo(pausedAt, 7 * DAY + 1);
      await endpoint.expectDeliveries({ status: 'discarded', reason: 'held_too_long' });
      await later.expectDeliveries('held');
      endpoint.setResponses(200);
      await endpoint.postAction('resume');
      await endpoint.produceEvents();
      await endpoint.expectDeliveries('discarded', 'delivered');
    });

    test('can be started and ended by the owner', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const owner = await endpoint.createPortalApi();
      expect(await owner.requestOrThrow('POST', `${endpoint.route}/pause`)).toMatchObject({
        status: 'paused',
      });
      expect(await owner.requestOrThrow('POST', `${endpoint.route}/resume`)).toMatchObject({
        status: 'active',
      });
    });

    test('that is a suspension is controlled only by the operator', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const owner = await endpoint.createPortalApi();
      expect((await owner.post(`${endpoint.route}/suspend`)).status).toBe(403);

      await endpoint.postAction('suspend');
      const responses = [
        await owner.post(`${endpoint.route}/resume`),
        await owner.post(`${endpoint.route}/pause`),
        await owner.post(`${endpoint.route}/test`),
        await owner.delete(endpoint.route),
        await owner.post(`${endpoint.ownerRoute}/endpoints`, { url: endpoint.url }),
      ];
      expect(responses.map(({ body }) => body.code)).toEqual(responses.map(() => 'endpoint_suspended'));
      expect(await endpoint.getState()).toMatchObject({ status: 'paused', pausedReason: 'suspended' });
      expect(endpoint.getRequests()).toEqual([]);
      expect(await endpoint.postAction('resume')).toMatchObject({ status: 'active' });
    });
  });
});
