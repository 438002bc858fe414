import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { waitUntil } from '../support/wait-until.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { PUBLISH_KEY, type Stack, startStack } from '../support/stack.ts';
import { BOTZETTA, DocumentedApi, createProblemMatcher } from './documented-api.ts';

const CONTRACT = '/v1/contracts/once';
const EVENTS = `${CONTRACT}/events`;
const DAY = 86_400_000;

let stack: Stack;
let api: DocumentedApi;
let receiver: Receiver;

beforeAll(async () => {
  const once = {
    name: 'once',
    extends: 'standard',
    retry: { statuses: ['5xx'], delays: [] },
    health: { resendDeadWithin: '1d' },
  };
  stack = await startStack({ contracts: [once, 'botzetta'], services: ['admin-api', 'dispatcher'] });
  api = await DocumentedApi.create(stack);
  receiver = await startReceiver();
});

afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

/** Its receiver responds to each event with the status in `data.status`. */
async function createEndpoint() {
  const tenant = createUniqueName();
  const hook = `/${tenant}`;
  receiver.setResponses(hook, ({ json }) => ({ status: json.data.status ?? 200, body: 'noted' }));
  const { id } = await stack.createEndpoint('once', tenant, { url: receiver.getUrl(hook) });
  const path = `/v1/endpoints/${id}`;
  const list = async (query = '') => (await api.listPages(`${path}/deliveries?${query}`)).flat();
  const waitUntilDrained = () => waitUntil(async () => (await list('status=pending')).length === 0);
  const publish = async (...events: object[]) => {
    const { ids } = await api.requestOrThrow(
      'POST',
      EVENTS,
      events.map((event) => ({ type: 'a', tenant, data: {}, ...event })),
    );
    await waitUntilDrained();
    return ids;
  };
  return { id, tenant, hook, path, list, waitUntilDrained, publish };
}

describe('publishing', () => {
  test('data keeps its bytes on the wire, in the log and in a resend', async () => {
    const { tenant, hook, list, waitUntilDrained } = await createEndpoint();
    const data = '{"zz":1, "10":2,"2":3,"id":9007199254740993,"p":1.10,"e":1e400,"s":"a\\u0000\\ud800"}';
    const response = await api
      .as(PUBLISH_KEY)
      .post(EVENTS, `{"type":"a","tenant":"${tenant}","data":${data}}`);
    const first = await receiver.takeNextRequest(hook);
    expect(response).toMatchObject({ status: 202, body: { ids: [first.headers['webhook-id']] } });
    expect(first.text).toContain(`"data":${data}`);

    await waitUntilDrained();
    const [{ id }] = await list();
    expect((await api.post(`/v1/deliveries/${id}/resend`)).status).toBe(202);
    expect((await receiver.takeNextRequest(hook)).text).toBe(first.text);
    await waitUntilDrained();
    const attempt = { httpStatus: 200, error: null, response: 'noted' };
    expect((await api.get(`/v1/deliveries/${id}`)).body).toMatchObject({
      status: 'delivered',
      body: first.text,
      attempts: [
        { number: 1, ...attempt },
        { number: 2, ...attempt },
      ],
    });
  });

  test('the same event published 50 times concurrently is stored once', async () => {
    const { tenant, list } = await createEndpoint();
    const event = { id: 7, type: 'a', tenant, data: {} };
    const responses = await Promise.all(
      Array.from({ length: 50 }, () => api.requestOrThrow('POST', EVENTS, event)),
    );
    expect(new Set(responses.flatMap(({ ids }) => ids)).size).toBe(1);
    expect(await list()).toHaveLength(1);
  });

  test('one invalid or conflicting event rejects the whole call', async () => {
    const { tenant, list, publish } = await createEndpoint();
    await publish({ id: 'used' });
    const rejected = () => stack.readMetric('aviso_events_total', { contract: 'once', outcome: 'rejected' });
    const before = await rejected();
    const validEvent = { type: 'a', tenant, data: {} };
    for (const [invalidFields, status, code] of [
      [{ type: 'a\nb' }, 422, 'invalid_field'],
      [{ data: 'x'.repeat(524_288) }, 413, 'body_too_large'],
      [{ id: 'used', data: { other: true } }, 409, 'conflict'],
    ] as const) {
      const response = await api.post(EVENTS, [validEvent, { ...validEvent, ...invalidFields }]);
      expect(response).toMatchObject({ status, body: { code, detail: expect.stringContaining('index 1') } });
    }
    expect(await api.post(EVENTS, Array(1001).fill(validEvent))).toMatchObject(
      createProblemMatcher(413, 'too_many_events'),
    );
    expect(await api.post(EVENTS)).toMatchObject(createProblemMatcher(400, 'invalid_json'));
    expect(await list()).toHaveLength(1);
    expect(await rejected()).toBe(before + 5);
  });

  test('a suppressed event is reported as suppressed', async () => {
    const message = (notaInterna: boolean) => ({
      type: 'mensagem.enviada',
      tenant: 1,
      data: { id: 1, notaInterna },
    });
    expect(await api.requestOrThrow('POST', `${BOTZETTA}/events`, [message(true), message(false)])).toEqual({
      ids: [null, expect.stringMatching(/^evt_/)],
      endpointCounts: [0, 0],
      outcomes: ['suppressed', 'unknown_tenant'],
    });
    expect(
      await stack.readMetric('aviso_events_total', { contract: 'botzetta', outcome: 'suppressed' }),
    ).toBe(1);
  });

  test("the response has each event's endpoint count and outcome", async () => {
    const { tenant } = await createEndpoint();
    await stack.createEndpoint('once', tenant, { url: receiver.getUrl('/only-b'), eventTypes: ['b'] });
    await api.requestOrThrow('PUT', `${CONTRACT}/tenants/no-endpoints`);
    const events = [{ id: 1 }, { type: 'b' }, { id: 1 }, { tenant: 'no-endpoints' }, { tenant: 'typo' }];
    const body = events.map((fields) => ({ type: 'a', tenant, data: {}, ...fields }));
    expect(await api.requestOrThrow('POST', EVENTS, body)).toMatchObject({
      endpointCounts: [1, 2, 1, 0, 0],
      outcomes: ['accepted', 'accepted', 'repeated', 'unmatched', 'unknown_tenant'],
    });
  });

  test("the request's trace is continued by events that have none", async () => {
    const { tenant, path } = await createEndpoint();
    await api.requestOrThrow('POST', `${path}/pause`);
    const [header, own] = ['a', 'b'].map((digit) => `00-${digit.repeat(32)}-${digit.repeat(16)}-01`);
    const event = { type: 'a', tenant, data: {} };
    await api.request('POST', EVENTS, [event, { ...event, traceparent: own }], { traceparent: header! });
    const rows = await stack.runSql('SELECT traceparent FROM queue WHERE tenant = $1 ORDER BY seq', [tenant]);
    expect(rows).toEqual([{ traceparent: header }, { traceparent: own }]);
  });
});

describe('the log', () => {
  test('queries cover both completed and queued deliveries', async () => {
    const { path, tenant, list, publish } = await createEndpoint();
    const [delivered, dead] = await publish({}, { type: 'b', data: { status: 500 } });
    stack.clock.advance(DAY);
    const today = new Date(stack.clock.now() - 1000).toISOString();
    const [rejected] = await publish({ data: { status: 400 } });
    await api.requestOrThrow('POST', `${path}/pause`);
    const [held, newest] = await publish({ type: 'b' }, {});

    const listEventIds = async (query: string) => (await list(query)).map(({ eventId }) => eventId);
    const all = [newest, held, rejected, dead, delivered];
    expect((await api.listPages(`${path}/deliveries?limit=1`)).map(({ length }) => length)).toEqual([
      1, 1, 1, 1, 1,
    ]);
    expect(await listEventIds('limit=2')).toEqual(all);
    expect(await listEventIds(`status=&type=&tenant=${tenant}&eventId=&since=&until=`)).toEqual(all);
    expect(await listEventIds('type=b&limit=1')).toEqual([held, dead]);
    expect(await listEventIds('tenant=other')).toEqual([]);
    expect(await listEventIds('status=held')).toEqual([newest, held]);
    expect(await listEventIds('status=delivered')).toEqual([delivered]);
    expect(await listEventIds(`eventId=${held}`)).toEqual([held]);
    expect(await listEventIds(`eventId=${dead}`)).toEqual([dead]);
    expect(await listEventIds(`since=${today}`)).toEqual([newest, held, rejected]);
    expect(await listEventIds(`until=${today}`)).toEqual([dead, delivered]);
    expect(await list('status=dead')).toMatchObject([
      { attemptCount: 1, httpStatus: 500, error: 'HTTP 500', nextAttemptAt: null },
    ]);

    const { buckets, countedFrom } = await api.requestOrThrow('GET', `${path}/activity?period=30d`);
    expect([buckets.length, countedFrom]).toEqual([30, null]);
    const totals = ['delivered', 'failed', 'pending'].map((series) =>
      buckets.reduce((sum: number, bucket: Record<string, number>) => sum + bucket[series]!, 0),
    );
    expect(totals).toEqual([1, 2, 2]);
    expect(buckets.at(-1).delivered).toBe(0);
  });

  test("another endpoint's cursor is rejected", async () => {
    const [one, other] = [await createEndpoint(), await createEndpoint()];
    await other.publish({});
    const [{ id }] = await other.list();
    expect(await api.get(`${one.path}/deliveries?before=${id}`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'before'),
    );
  });

  test('a replay sends the deliveries that match its period and statuses', async () => {
    const { path, hook, list, waitUntilDrained, publish } = await createEndpoint();
    await publish({ data: { status: 500 } });
    stack.clock.advance(60_000);
    const since = new Date(stack.clock.now() - 1000).toISOString();
    await publish({}, { data: { status: 500 } }, { data: { status: 400 } });
    receiver.setResponses(hook, 200);
    const replay = async (fields: object) => {
      expect((await api.post(`${path}/replay`, { since, ...fields })).status).toBe(202);
      await waitUntilDrained();
      return (await list()).map(({ attemptCount }) => attemptCount);
    };
    expect(await replay({})).toEqual([2, 2, 1, 1]);
    expect(await replay({ statuses: ['delivered'] })).toEqual([3, 3, 2, 1]);
  });

  test('a replay whose period ends before it starts is rejected', async () => {
    const { path } = await createEndpoint();
    expect(
      await api.post(`${path}/replay`, { since: '2021-01-01T00:00:00Z', until: '2020-01-01T00:00:00Z' }),
    ).toMatchObject(createProblemMatcher(422, 'invalid_field', 'until'));
  });

  test('a paused endpoint reports the deliveries that a resume sends', async () => {
    const { path, hook, publish } = await createEndpoint();
    await publish({ data: { status: 500 } });
    stack.clock.advance(2 * DAY);
    await publish({ data: { status: 500 } });
    await api.requestOrThrow('POST', `${path}/pause`);
    await publish({}, {});
    expect(await api.requestOrThrow('GET', `${path}/owed`)).toEqual({
      queued: { count: 2, capped: false },
      dead: { count: 1, capped: false },
    });

    await api.requestOrThrow('POST', `${path}/resume`);
    expect(await receiver.waitForRequests(5, hook)).toHaveLength(5);
  });

  test('an endpoint is listed as a backlog once a delivery has been due for a minute', async () => {
    const { id, path, publish } = await createEndpoint();
    await api.requestOrThrow('POST', `${path}/pause`);
    await publish({}, {});
    const backlog = async () =>
      (await api.listPages(`${CONTRACT}/backlogs?limit=1`))
        .flat()
        .filter(({ endpoint }) => endpoint.id === id);
    expect(await backlog()).toEqual([]);
    stack.clock.advance(60_000);
    expect(await backlog()).toMatchObject([{ queued: { count: 2 } }]);
  });
});

test('calls get a 503 only while the database is unavailable', async () => {
  const { tenant, path, hook } = await createEndpoint();
  const portal = await api.createPortalClient(`${CONTRACT}/tenants/${tenant}`);
  const calls = () =>
    Promise.all([
      api.post(EVENTS, { id: 1, type: 'a', tenant, data: {} }),
      api.post(`${path}/resume`),
      portal.get(path),
    ]);
  const name = new URL(stack.databaseUrl).pathname.slice(1);
  const server = new pg.Client(new URL('postgres', stack.databaseUrl).href);
  await server.connect();
  try {
    await server.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
    await server.query('SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1', [
      name,
    ]);
    for (const response of await calls()) {
      expect(response).toMatchObject(createProblemMatcher(503, 'unavailable'));
      expect(response.headers.get('retry-after')).toBe('1');
    }
  } finally {
    await server.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
    await server.end();
  }
  expect((await calls()).map(({ status }) => status)).toEqual([202, 200, 200]);
  await receiver.takeNextRequest(hook);
});
