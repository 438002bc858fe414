import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { STANDARD } from '../support/contract-expectations.ts';
import { DAY } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { getApplicationHeaders } from '../support/raw-headers.ts';
import { verifySignature } from '../support/verifiers.ts';

const cataloged = { name: 'cataloged', extends: 'standard', catalog: { events: { 'order.paid': {} } } };
const harness = new Harness({ deleteEndpoints: true, contracts: ['standard', cataloged] });

describe('events', () => {
  test('are signed with a secret of at least 24 bytes', async () => {
    const endpoint = await harness.createEndpoint(STANDARD);
    expect(Buffer.from(endpoint.secret.match(/^whsec_(.+)$/)![1]!, 'base64').length).toBeGreaterThanOrEqual(
      24,
    );
  });

  test("of any type and data arrive in the specification's body and headers", async () => {
    const endpoint = await harness.createEndpoint(STANDARD);
    for (const data of [{ total: 1990 }, [1, 2], 'text', 0, false, null]) {
      const request = await endpoint.deliverEvent({
        type: 'any_thing.v2',
        data,
        time: '2026-09-03T18:04:12Z',
      });
      const body = { type: 'any_thing.v2', timestamp: '2026-09-03T18:04:12.000Z', data };
      expect(request.text).toBe(JSON.stringify(body));
      expect(getApplicationHeaders(request)).toEqual({
        'User-Agent': 'Aviso',
        Accept: '*/*',
        'Content-Type': 'application/json',
        'webhook-id': expect.stringMatching(STANDARD.eventIdPattern),
        'webhook-timestamp': expect.stringMatching(/^\d{10}$/),
        'webhook-signature': expect.stringMatching(/^v1,[\w+/]{43}=$/),
      });
    }
  });

  test('must be in the catalog of a derived contract that has one', async () => {
    const endpoint = await harness.createEndpoint({ ...STANDARD, contract: 'cataloged' });
    await endpoint.produceEvents({ type: 'order.shipped' }, { type: 'order.paid' });
    await endpoint.expectDeliveries({ type: 'order.paid', status: 'delivered' });
    const { items } = await harness.api.requestOrThrow('GET', '/v1/contracts/cataloged/rejected-events');
    expect(items).toMatchObject([{ code: 'unknown_type' }]);
  });

  test("have the same id at a tenant's endpoint and at an installed app's", async () => {
    const own = await harness.createEndpoint(STANDARD);
    const draft = { eventTypes: ['order.*'], scopes: [] };
    const app = await harness.createEndpoint({ ...STANDARD, owner: 'app' }, { tenant: own.tenant, draft });
    await own.produceEvents({ type: 'user.created' }, { type: 'order.paid' });
    const [, { eventId }] = await own.expectDeliveries('delivered', 'delivered');
    await app.expectDeliveries({ eventId, status: 'delivered' });
    expect(verifySignature(STANDARD, await app.waitForNextRequest(), app.secret)).toBe(true);
  });
});

test('a 2xx with any body is logged as delivered, with at most 1024 bytes of the body', async () => {
  const responses = [
    { body: 'x'.repeat(10_000_000) },
    { headers: { 'content-encoding': 'gzip' }, body: gzipSync('received') },
    { body: Buffer.from([0xff, 0x00, 0xc3]) },
    { headers: { 'content-length': 100, connection: 'close' }, body: 'cut short' },
  ];
  const endpoint = await harness.createEndpoint(STANDARD, {
    responses: [({ json }) => responses[json.data.id]],
  });
  await endpoint.produceEvents(...responses.keys());
  const log = await endpoint.expectDeliveries(
    ...responses.map(() => ({ status: 'delivered', attemptCount: 1 })),
  );
  const loggedBodies = await Promise.all(
    log.map(async ({ id }) => (await endpoint.getDelivery(id)).attempts[0].response),
  );
  expect(loggedBodies).toEqual(['x'.repeat(1024), expect.any(String), '\uFFFD'.repeat(3), 'cut short']);
  expect(endpoint.getRequests()).toHaveLength(responses.length);
});

describe('pausing', () => {
  test('follows a 410 immediately, without losing a delivery', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { responses: [410] });
    await endpoint.produceEvents();
    await endpoint.expectState({ status: 'paused', pausedReason: 'gone' });
    await endpoint.produceEvents();
    await endpoint.expectDeliveries({ status: 'held', httpStatus: 410 }, { status: 'held', attemptCount: 0 });

    endpoint.setResponses(200);
    harness.clock.advance(DAY);
    await (await endpoint.createPortalApi()).requestOrThrow('POST', `${endpoint.route}/resume`);
    await endpoint.expectDeliveries('delivered', 'delivered');
  });

  test('ends without resending dead deliveries', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { responses: [500] });
    await endpoint.produceEvents();
    const [{ id }] = await endpoint.expectDeliveries({});
    await harness.retryUntilCompleted(endpoint, id);
    // The duration of the retries depends on jitter, so the offset is from the first failure.
    harness.advanceClockTo((await endpoint.getState()).failingSince, STANDARD.maxFailingForMs);
    await endpoint.expectState({ status: 'paused', pausedReason: 'failures' });
    await endpoint.produceEvents();
    await endpoint.expectDeliveries('dead', 'held');

    endpoint.setResponses(200);
    await endpoint.postAction('resume');
    harness.clock.advance(DAY);
    await endpoint.produceEvents();
    await endpoint.expectDeliveries({ status: 'dead', attemptCount: 10 }, 'delivered', 'delivered');
  });
});
