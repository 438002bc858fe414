import { beforeAll, describe, expect, test } from '@jest/globals';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { MINUTE, SECOND } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { type ReceivedRequest } from '../support/receiver.ts';
import { TestEndpoint } from '../support/test-endpoint.ts';
import { verifySignature } from '../support/verifiers.ts';

const harness = new Harness({ deleteEndpoints: true });

function writeHeadersSlowly({ response }: ReceivedRequest): void {
  const socket = response.socket!;
  socket.write('HTTP/1.1 200 OK\r\nX-Slow: ');
  const timer = setInterval(() => socket.write('.'), 250);
  socket.on('close', () => clearInterval(timer));
}

// The timeout runs in real time, so these attempts start first and overlap with the other tests.
const slowEndpoints = new Map<string, TestEndpoint>();
beforeAll(async () => {
  for (const expectations of BUILT_IN_EXPECTATIONS) {
    const responses = [writeHeadersSlowly, 500];
    const endpoint = new TestEndpoint(harness.stack, harness.receiver, expectations, { responses });
    slowEndpoints.set(expectations.contract, await endpoint.register());
    await endpoint.deliverEvent();
  }
});

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  describe('a request', () => {
    test('is a POST to the URL as it was entered', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      await endpoint.update({ url: ` ${endpoint.url}?sig=a%2Bb&to=x%2Fy ` });
      const request = await endpoint.deliverEvent();
      expect(request).toMatchObject({ method: 'POST', url: `${endpoint.path}?sig=a%2Bb&to=x%2Fy` });
    });

    test("carries the event's type, id and UTC time", async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const request = await endpoint.deliverEvent({ time: '2026-09-03T15:04:12.5-03:00' });
      expect(expectations.parseRequest(request)).toMatchObject({
        type: expectations.type,
        time: '2026-09-03T18:04:12.500Z',
        eventId: expect.stringMatching(expectations.eventIdPattern),
      });
      await endpoint.expectDeliveries({
        status: 'delivered',
        eventId: expectations.parseRequest(request).eventId,
      });
    });

    test('verifies only with its own secret, body and timestamp', async () => {
      const [endpoint, other] = [
        await harness.createEndpoint(expectations),
        await harness.createEndpoint(expectations),
      ];
      const request = await endpoint.deliverEvent({ data: { id: 1, text: 'año 😀' } });
      const padded = { ...request, body: Buffer.from(`${request.text} `) };
      const replayed = { ...request, arrivedAt: request.arrivedAt + 6 * MINUTE };
      expect(verifySignature(expectations, request, endpoint.secret)).toBe(true);
      expect(verifySignature(expectations, request, other.secret)).toBe(false);
      expect(verifySignature(expectations, padded, endpoint.secret)).toBe(false);
      expect(verifySignature(expectations, replayed, endpoint.secret)).toBe(false);
    });

    test('differs only in its signature across endpoints, retries and resends', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      const sibling = await harness.createEndpoint(expectations, { tenant: endpoint.tenant });
      await endpoint.produceEvents();
      const [{ id }] = await endpoint.expectDeliveries({});
      await harness.retryUntilCompleted(endpoint, id);
      harness.clock.advance(10 * MINUTE);
      await endpoint.resendDelivery(id);

      const attempts = await endpoint.waitForRequests(3);
      const all = [...attempts, await sibling.waitForNextRequest()];
      expect(new Set(all.map(({ text }) => text))).toEqual(new Set([(await endpoint.getDelivery(id)).body]));
      expect(new Set(all.map((request) => expectations.parseRequest(request).eventId)).size).toBe(1);
      expect(new Set(attempts.map((request) => expectations.parseRequest(request).signedAt)).size).toBe(3);
      expect(attempts.map((request) => verifySignature(expectations, request, endpoint.secret))).toEqual([
        true,
        true,
        true,
      ]);
    });

    test('is deduplicated by event id within a tenant', async () => {
      const [endpoint, other] = [
        await harness.createEndpoint(expectations),
        await harness.createEndpoint(expectations),
      ];
      const event = { id: 'twice', data: { id: 1 } };
      const first = await endpoint.deliverEvent(event);
      await endpoint.produceEvents(event, 2);
      const otherRequest = await other.deliverEvent(event);
      await endpoint.expectDeliveries('delivered', 'delivered');
      expect([endpoint.getResourceIds(), other.getResourceIds()]).toEqual([[1, 2], [1]]);
      expect(expectations.parseRequest(otherRequest).eventId).not.toBe(
        expectations.parseRequest(first).eventId,
      );
    });
  });

  describe('a test event', () => {
    test('reports the result of its attempt', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      expect(await endpoint.postAction('test')).toMatchObject({
        ok: false,
        httpStatus: 500,
        error: expect.any(String),
        durationMs: expect.any(Number),
      });
    });

    test('is signed like any other event', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      await endpoint.postAction('test');
      const request = await endpoint.waitForNextRequest();
      expect(expectations.parseRequest(request)).toMatchObject({
        type: expectations.testType,
        eventId: expect.stringMatching(expectations.eventIdPattern),
      });
      expect(verifySignature(expectations, request, endpoint.secret)).toBe(true);
    });

    test('that fails leaves no retry, log entry or failure count', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      await endpoint.postAction('test');
      expect(await endpoint.getState()).toMatchObject({ failingSince: null, consecutiveFailures: 0 });

      harness.clock.advance(2 * expectations.retryDelaysMs[0]!);
      await endpoint.produceEvents();
      await endpoint.expectDeliveries({ type: expectations.type, status: 'delivered' });
      expect(endpoint.getRequests()).toHaveLength(2);
    });

    test('succeeds at a paused endpoint without changing its state', async () => {
      const endpoint = await harness.createEndpoint(expectations, {
        responses: [
          (request) => (expectations.parseRequest(request).type === expectations.testType ? 200 : 500),
        ],
      });
      await endpoint.produceEvents();
      const { failingSince } = await endpoint.expectState({ failingSince: expect.any(String) });
      await endpoint.postAction('pause');
      expect(await endpoint.postAction('test')).toMatchObject({ ok: true, httpStatus: 200, error: null });
      expect(await endpoint.getState()).toMatchObject({ status: 'paused', failingSince });
    });
  });

  describe('an attempt', () => {
    test(`times out after ${expectations.timeoutMs / SECOND} s although headers keep arriving`, async () => {
      const endpoint = slowEndpoints.get(expectations.contract)!;
      const [{ id }] = await endpoint.listDeliveries();
      const { attempts, status } = await endpoint.waitForAttempt(id, 1);
      expect(attempts[0]).toMatchObject({ httpStatus: null, errorCode: 'timeout' });
      expect(attempts[0].durationMs).toBeGreaterThan(expectations.timeoutMs - 50);
      expect(attempts[0].durationMs).toBeLessThan(expectations.timeoutMs + 4 * SECOND);
      // Other tests advance the clock, so the retry may already have been sent.
      expect(attempts.length > 1 || status === 'pending').toBe(true);
      await harness.api.requestOrThrow('DELETE', endpoint.route);
    });
  });
});
