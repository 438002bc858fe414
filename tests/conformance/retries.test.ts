import { describe, expect, test } from '@jest/globals';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { DAY, HOUR, SECOND } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { verifySignature } from '../support/verifiers.ts';

const harness = new Harness({ deleteEndpoints: true });

/** Returns the time from the end of the last attempt to the next one. */
function getRetryDelay({ attempts, nextAttemptAt }): number {
  return Date.parse(nextAttemptAt) - Date.parse(attempts.at(-1).startedAt) - attempts.at(-1).durationMs;
}

/** An attempt's start and duration are measured separately, so their sum is inexact. */
function expectDelay(delivery, delay: number, jitter = 0): void {
  expect(getRetryDelay(delivery)).toBeGreaterThanOrEqual(delay * (1 - jitter) - 100);
  expect(getRetryDelay(delivery)).toBeLessThanOrEqual(delay * (1 + jitter) + SECOND);
}

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  describe('responses', () => {
    test('the HTTP status alone determines the delivery status, even for a redirect', async () => {
      const successes = [200, 201, 202, 204, 299];
      const failures = [301, 302, 304, 307, 308, 400, 401, 404, 408, 409, 422, 425, 429, 500, 502, 503, 599];
      const headers = { location: harness.receiver.getUrl('/redirected') };
      const endpoint = await harness.createEndpoint(expectations, {
        responses: [(request) => ({ status: expectations.parseRequest(request).resourceId, headers })],
      });
      await endpoint.produceEvents(...successes, ...failures);
      await endpoint.expectDeliveries(
        ...successes.map((httpStatus) => ({ httpStatus, status: 'delivered', attemptCount: 1, error: null })),
        ...failures.map((httpStatus) => ({
          httpStatus,
          status: expectations.getStatusAfterFailure(httpStatus),
          error: expect.any(String),
          nextAttemptAt: { pending: expect.any(String), rejected: null }[
            expectations.getStatusAfterFailure(httpStatus)
          ],
        })),
      );
      expect(harness.receiver.getRequests('/redirected')).toEqual([]);
    });

    test('a network error is retried', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: ['reset'] });
      await endpoint.produceEvents();
      const [failed] = await endpoint.expectDeliveries({ status: 'pending', error: expect.any(String) });
      expect(failed.httpStatus).toBeNull();
      endpoint.setResponses(200);
      expect(await harness.retryUntilCompleted(endpoint, failed.id)).toMatchObject({
        status: 'delivered',
        error: null,
      });
    });

    const effect = expectations.honorsRetryAfter
      ? 'extends a delay up to the longest scheduled one'
      : 'is ignored';
    test(`Retry-After ${effect}`, async () => {
      for (const [seconds, honored] of [
        [1, null],
        [7200, 2 * HOUR],
        [99_999_999, Math.max(...expectations.retryDelaysMs)],
      ] as const) {
        const headers = { 'retry-after': seconds };
        const endpoint = await harness.createEndpoint(expectations, {
          responses: [{ status: 503, headers }],
        });
        await endpoint.produceEvents();
        const [{ id }] = await endpoint.expectDeliveries({ attemptCount: 1 });
        const delivery = await endpoint.getDelivery(id);
        if (expectations.honorsRetryAfter && honored) expectDelay(delivery, honored);
        else expectDelay(delivery, expectations.retryDelaysMs[0]!, expectations.jitter);
      }
    });
  });

  describe('retries', () => {
    test(`follow the published schedule of ${expectations.retryDelaysMs.length} delays until the delivery is dead`, async () => {
      const FAILING_RESOURCE_ID = 1;
      const endpoint = await harness.createEndpoint(expectations, {
        responses: [
          (request) => (expectations.parseRequest(request).resourceId === FAILING_RESOURCE_ID ? 500 : 200),
        ],
      });
      const getAttempts = () =>
        endpoint
          .getRequests()
          .filter((request) => expectations.parseRequest(request).resourceId === FAILING_RESOURCE_ID);
      await endpoint.produceEvents(FAILING_RESOURCE_ID);
      const [{ id }] = await endpoint.expectDeliveries({});

      const dueTimes = [0];
      for (const [index, delay] of expectations.retryDelaysMs.entries()) {
        const delivery = await endpoint.waitForAttempt(id, index + 1);
        expectDelay(delivery, delay, expectations.jitter);
        dueTimes.push(Date.parse(delivery.nextAttemptAt));
        // Another event wakes the endpoint queue just before the retry is due.
        harness.advanceClockTo(delivery.nextAttemptAt, -2 * SECOND);
        await endpoint.produceEvents();
        await endpoint.waitForRequests(2 * (index + 1));
        harness.advanceClockToRetry(delivery);
      }
      const attemptCount = expectations.retryDelaysMs.length + 1;
      expect(await endpoint.waitForAttempt(id, attemptCount)).toMatchObject({
        status: 'dead',
        attemptCount,
        httpStatus: 500,
        nextAttemptAt: null,
      });
      expect(getAttempts().filter(({ arrivedAt }, index) => arrivedAt < dueTimes[index]!)).toEqual([]);
      expect(
        getAttempts().filter((request) => !verifySignature(expectations, request, endpoint.secret)),
      ).toEqual([]);

      harness.clock.advance(2 * DAY);
      await endpoint.produceEvents();
      await endpoint.waitForRequests(2 * attemptCount);
      expect(getAttempts()).toHaveLength(attemptCount);
    });

    test(`have a jitter of ±${expectations.jitter * 100} %`, async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500] });
      const events = Array.from({ length: 20 }, (_, index) => index + 1);
      await endpoint.produceEvents(...events);
      const log = await endpoint.expectDeliveries(...events.map(() => ({ attemptCount: 1 })));
      const deliveries = await Promise.all(log.map(({ id }) => endpoint.getDelivery(id)));
      for (const delivery of deliveries)
        expectDelay(delivery, expectations.retryDelaysMs[0]!, expectations.jitter);
      const spread = Math.max(...deliveries.map(getRetryDelay)) - Math.min(...deliveries.map(getRetryDelay));
      expect(spread / expectations.retryDelaysMs[0]! > 0.05).toBe(expectations.jitter > 0);
    });

    test('count as one failure of the endpoint', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500] });
      await endpoint.produceEvents();
      const [{ id }] = await endpoint.expectDeliveries({});
      await harness.retryUntilCompleted(endpoint, id);
      expect(await endpoint.getState()).toMatchObject({ status: 'active', consecutiveFailures: 1 });
    });

    test('start again after a dead delivery is resent', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500] });
      await endpoint.produceEvents();
      const [{ id }] = await endpoint.expectDeliveries({});
      const dead = await harness.retryUntilCompleted(endpoint, id);
      expect((await harness.api.post(`/v1/deliveries/${id}/resend`)).status).toBe(202);
      const resent = await endpoint.waitForAttempt(id, dead.attempts.length + 1);
      expect(resent.status).toBe('pending');
      expect(resent.attempts.slice(0, -1)).toEqual(dead.attempts);
      expectDelay(resent, expectations.retryDelaysMs[0]!, expectations.jitter);

      endpoint.setResponses(200);
      harness.advanceClockToRetry(resent);
      await endpoint.expectDeliveries({ id, status: 'delivered', attemptCount: dead.attempts.length + 2 });
      expect(await endpoint.getState()).toMatchObject({ consecutiveFailures: 0, failingSince: null });
    });
  });
});
