import { describe, expect, test } from '@jest/globals';
import { BDCAI } from '../support/contract-expectations.ts';
import { HOUR } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { getApplicationHeaders } from '../support/raw-headers.ts';
import { verifySignature } from '../support/verifiers.ts';

const harness = new Harness({ contracts: ['bdcai'], deleteEndpoints: true });

const EVENTS = {
  'message.received': { id: 'm1', conversation_id: 'c1', text: '¿Hay turno?' },
  'conversation.created': { id: 'c1' },
  'conversation.stage_changed': { id: 'c1', previous_stage_id: null },
  'conversation.assigned': { id: 'c1', assigned_to: 'u1', previous_assigned_to: null },
  'campaign.completed': { id: 'k1', sent: 12, failed: 1 },
};
const events = Object.entries(EVENTS).map(([type, data]) => ({ type, data }));
const repeatValue = <T>(count: number, item: T) => Array<T>(count).fill(item);

describe('the five events', () => {
  test('are the whole catalog', async () => {
    const { items } = await harness.api.requestOrThrow('GET', `/v1/contracts/bdcai/event-types`);
    expect(items.map(({ type }) => type).sort()).toEqual(Object.keys(EVENTS).sort());
  });

  test('arrive with the same envelope and headers', async () => {
    const endpoint = await harness.createEndpoint(BDCAI);
    for (const { type, data } of events) {
      const request = await endpoint.deliverEvent({ type, data, time: '2026-09-03T18:04:12Z' });
      const { eventId: id, signedAt } = BDCAI.parseRequest(request);
      const envelope = { id, type, created_at: '2026-09-03T18:04:12.000Z', organization_id: endpoint.tenant };
      expect(request.text).toBe(JSON.stringify({ ...envelope, data }));
      expect(getApplicationHeaders(request)).toEqual({
        Accept: '*/*',
        'Content-Type': 'application/json',
        'User-Agent': 'BDCAI-Webhooks/1',
        'X-BDCAI-Event': type,
        'X-BDCAI-Delivery-Id': id,
        'X-BDCAI-Timestamp': String(signedAt),
        'X-BDCAI-Signature': expect.stringMatching(/^t=\d{10},v1=[\da-f]{64}$/),
      });
    }
  });

  test('are the only ones accepted, with their required fields', async () => {
    const endpoint = await harness.createEndpoint(BDCAI);
    const rejected = await endpoint.expectRejections(
      6,
      { type: 'message.received', data: { id: 'm1' } },
      { type: 'conversation.stage_changed', data: { id: 'c1' } },
      { type: 'conversation.assigned', data: { assigned_to: null } },
      { type: 'conversation.assigned', data: { previous_assigned_to: null } },
      { type: 'campaign.completed', data: [] },
      { type: 'conversation.deleted' },
      1,
    );
    expect(rejected.map(({ code }) => code).sort()).toEqual([
      ...repeatValue(5, 'invalid_data'),
      'unknown_type',
    ]);
    expect(rejected.map(({ reason }) => reason).join()).toContain('previous_stage_id');
    await endpoint.expectDeliveries({ type: BDCAI.type });
  });

  test('go to each endpoint that subscribes to them', async () => {
    const all = await harness.createEndpoint(BDCAI);
    const eventTypes = ['conversation.*'];
    const subset = await harness.createEndpoint(BDCAI, { tenant: all.tenant, fields: { eventTypes } });
    await all.produceEvents(...events);
    await all.expectDeliveries(...events.map(({ type }) => ({ type })));
    await subset.expectDeliveries(...events.slice(1, 4).map(({ type }) => ({ type })));
  });
});

describe('endpoints', () => {
  test('belong to organizations, not to apps', async () => {
    expect((await harness.api.put(`/v1/contracts/bdcai/apps/crm`, { sandboxTenant: 'a' })).status).toBe(422);
  });

  test('count towards the limit of 10 only while active', async () => {
    const paused = await harness.createEndpoint(BDCAI);
    await paused.postAction('pause');
    const active = await Promise.all(
      repeatValue(10, { tenant: paused.tenant }).map((options) => harness.createEndpoint(BDCAI, options)),
    );
    expect((await harness.api.post(`${paused.route}/resume`)).body.code).toBe('endpoint_limit');
    await active[0]!.postAction('pause');
    expect(await paused.postAction('resume')).toMatchObject({ status: 'active' });
  });

  test.each(['bdcai.com', 'api.bdcai.com', 'API.BDCAI.COM.', 'user@a.b.bdcai.com:8443'])(
    'cannot have the host %s',
    async (host) => {
      const { ownerRoute, route } = await harness.createEndpoint(BDCAI);
      const url = `https://${host}/hook`;
      expect((await harness.api.post(`${ownerRoute}/endpoints`, { url })).body.code).toBe('forbidden_host');
      expect((await harness.api.patch(route, { url })).body.code).toBe('forbidden_host');
    },
  );

  test('sign only with the new secret immediately after a rotation', async () => {
    const endpoint = await harness.createEndpoint(BDCAI);
    const { secret } = await endpoint.postAction('rotate-secret');
    const request = await endpoint.deliverEvent();
    expect(BDCAI.parseRequest(request).signatures).toHaveLength(1);
    expect([
      verifySignature(BDCAI, request, secret),
      verifySignature(BDCAI, request, endpoint.secret),
    ]).toEqual([true, false]);
  });
});

describe('pausing', () => {
  test('occurs at the 50th consecutive failed delivery', async () => {
    const endpoint = await harness.createEndpoint(BDCAI, { responses: [410] });
    await endpoint.produceEvents(...repeatValue(49, {}));
    await endpoint.expectState({ status: 'active', consecutiveFailures: 49 });
    endpoint.setResponses(200, 404);
    await endpoint.produceEvents();
    await endpoint.expectState({ status: 'active', consecutiveFailures: 0 });

    await endpoint.produceEvents(...repeatValue(49, {}));
    await endpoint.expectState({ consecutiveFailures: 49 });
    harness.clock.advance(HOUR);
    await (await harness.createEndpoint(BDCAI)).deliverEvent();
    expect(await endpoint.getState()).toMatchObject({ status: 'active' });
    await endpoint.produceEvents();
    await endpoint.expectState({ status: 'paused', pausedReason: 'failures', consecutiveFailures: 50 });
    expect(endpoint.getRequests()).toHaveLength(100);

    const owner = await endpoint.createPortalApi();
    await owner.requestOrThrow('POST', `${endpoint.route}/resume`);
    await endpoint.produceEvents();
    await endpoint.expectState({ status: 'active', consecutiveFailures: 1 });
  });

  test('occurs 72 hours after the first of two rejections, with no further attempt', async () => {
    const endpoint = await harness.createEndpoint(BDCAI, { responses: [400] });
    await endpoint.produceEvents(1, 2);
    await endpoint.expectDeliveries('rejected', 'rejected');
    harness.clock.advance(72 * HOUR);
    await endpoint.expectState({ status: 'paused', pausedReason: 'failures' });
    expect(endpoint.getRequests()).toHaveLength(2);
  });

  test('does not follow a single rejection and 72 hours without events', async () => {
    const endpoint = await harness.createEndpoint(BDCAI, { responses: [400, 200] });
    await endpoint.produceEvents();
    await endpoint.expectDeliveries('rejected');
    // This endpoint starts failing later, so its pause shows that the first one has been evaluated.
    const sentinel = await harness.createEndpoint(BDCAI, { responses: [400] });
    await sentinel.produceEvents(1, 2);
    await sentinel.expectDeliveries('rejected', 'rejected');
    harness.clock.advance(72 * HOUR);
    await sentinel.expectState({ status: 'paused' });

    await endpoint.produceEvents();
    await endpoint.expectDeliveries('rejected', 'delivered');
  });

  test('discards events that a replay can send together with rejected ones', async () => {
    const since = new Date(harness.clock.now()).toISOString();
    const endpoint = await harness.createEndpoint(BDCAI, { responses: [200, 400, 200] });
    await endpoint.deliverEvent(1);
    await endpoint.deliverEvent(2);
    await endpoint.expectDeliveries('delivered', 'rejected');
    await endpoint.postAction('pause');
    await endpoint.produceEvents(3);
    const log = await endpoint.expectDeliveries({}, {}, { status: 'discarded', reason: 'endpoint_paused' });
    await endpoint.postAction('resume');

    const owner = await endpoint.createPortalApi();
    expect((await owner.post(`${endpoint.route}/replay`, { since })).status).toBe(202);
    await endpoint.expectDeliveries(
      ...[1, 2, 1].map((attemptCount, index) => ({ id: log[index].id, status: 'delivered', attemptCount })),
    );
    expect(endpoint.getResourceIds().sort((a, b) => a - b)).toEqual([1, 2, 2, 3]);
  });
});
