import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { waitUntil } from '../support/wait-until.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';

const contract = {
  name: 'standard',
  extends: 'standard',
  timeout: '60s',
  retry: { delays: ['1m', '1m'], jitter: 0 },
};
let stack;
let receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  stack = await startStack({ contracts: [contract], separate: true, settings: { AVISO_MAX_SOCKETS: '100' } });
});

afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

const createEndpoint = (tenant, fields = {}) =>
  stack.createEndpoint('standard', tenant, { url: receiver.getUrl(`/${tenant}`), ...fields });
const publishEvents = (tenant, count = 1, firstNumber = 0) =>
  stack.produce(
    'standard',
    Array.from({ length: count }, (_, n) => ({ type: 'thing.made', tenant, data: { n: firstNumber + n } })),
  );
const getReceivedNumbers = (path) => receiver.getRequests(path).map((request) => request.json.data.n);
const createRange = (count) => Array.from({ length: count }, (_, n) => n);
const listDeliveries = async ({ id }) =>
  (await stack.api.requestOrThrow('GET', `/v1/endpoints/${id}/deliveries?limit=100`)).items;
const expectStatuses = (endpoint, statuses) =>
  waitUntil(async () => {
    const deliveries = await listDeliveries(endpoint);
    expect(deliveries.map(({ status, attemptCount }) => `${status} ${attemptCount}`)).toEqual(statuses);
    return deliveries;
  });

test('each delivery of a backlog that needs many fetches arrives exactly once', async () => {
  await createEndpoint('backlog');
  await publishEvents('backlog', 3_000);
  await receiver.waitForRequests(3_000, '/backlog');
  await waitUntil(async () => expect(await stack.runSql('SELECT FROM queue')).toHaveLength(0));
  expect(getReceivedNumbers('/backlog').toSorted((a, b) => a - b)).toEqual(createRange(3_000));
});

test('hanging endpoints leave slots for a responsive one', async () => {
  const hangingTenants = createRange(30).map((n) => `hang${n}`);
  const endpoints = [];
  for (const tenant of hangingTenants) {
    receiver.setResponses(`/${tenant}`, 'hang');
    endpoints.push(await createEndpoint(tenant));
  }
  await createEndpoint('healthy');
  for (const tenant of hangingTenants) await publishEvents(tenant, 50);
  for (const tenant of hangingTenants) await receiver.waitForRequests(1, `/${tenant}`);

  await publishEvents('healthy', 200);
  await receiver.waitForRequests(200, '/healthy');
  const hangingRequests = hangingTenants.flatMap((tenant) => receiver.getRequests(`/${tenant}`));
  expect(hangingRequests.length).toBeLessThanOrEqual(80);
  expect(hangingRequests.every(({ response }) => !response.destroyed)).toBe(true);

  for (const { id } of endpoints) await stack.api.requestOrThrow('DELETE', `/v1/endpoints/${id}`);
  for (const tenant of hangingTenants) receiver.setResponses(`/${tenant}`, 200);
  for (const tenant of hangingTenants)
    for (const { response } of receiver.getRequests(`/${tenant}`)) response.end();
});

test('an endpoint has exactly maxConcurrency requests in flight while it has a backlog', async () => {
  // Above the initial adaptive limit, so that the limit has to grow to it.
  const maxConcurrency = 6;
  const requestCount = 40;
  const openRequests = [];
  let maxOpenCount = 0;
  receiver.setResponses('/concurrent', (request) => {
    maxOpenCount = Math.max(maxOpenCount, openRequests.push(request));
  });
  await createEndpoint('concurrent', { maxConcurrency });
  await publishEvents('concurrent', requestCount);
  // One response at a time, so that an excess request overlaps with the others.
  for (let responseCount = 0; responseCount < requestCount; responseCount++) {
    const expectedOpenCount = Math.min(4 + responseCount, maxConcurrency, requestCount - responseCount);
    await waitUntil(() => expect(openRequests.length).toBeGreaterThanOrEqual(expectedOpenCount));
    openRequests.shift().response.end();
  }
  expect(maxOpenCount).toBe(maxConcurrency);
});

test('a raised rateLimit ends the wait of the previous one', async () => {
  const { id } = await createEndpoint('accelerated', { rateLimit: 100 });
  await publishEvents('accelerated');
  await receiver.takeNextRequest('/accelerated');
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { rateLimit: 0.001 });
  await publishEvents('accelerated', 5, 1);
  await waitUntil(async () => expect(await stack.readMetric('aviso_body_memory_bytes')).toBeGreaterThan(0));
  expect(getReceivedNumbers('/accelerated')).toEqual([0]);

  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { rateLimit: 100 });
  expect(await receiver.waitForRequests(6, '/accelerated', 5_000)).toHaveLength(6);
});

test('a new URL receives requests while those to the previous URL hang', async () => {
  receiver.setResponses('/hanging', 'hang');
  const { id } = await createEndpoint('hanging');
  await publishEvents('hanging', 10);
  const hangingRequests = await receiver.waitForRequests(4, '/hanging');
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { url: receiver.getUrl('/responsive') });
  expect(await receiver.waitForRequests(6, '/responsive')).toHaveLength(6);
  for (const { response } of hangingRequests) response.end();
});

test('a 410 from the previous URL does not mark the endpoint as gone', async () => {
  receiver.setResponses('/retired', 'hang');
  const { id } = await createEndpoint('retired');
  await publishEvents('retired');
  const { response } = await receiver.takeNextRequest('/retired');
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { url: receiver.getUrl('/replacement') });
  await publishEvents('retired', 1, 1);
  await receiver.takeNextRequest('/replacement');
  response.writeHead(410).end();
  await waitUntil(async () => expect((await listDeliveries({ id })).at(-1).attemptCount).toBeGreaterThan(0));
  expect(await stack.runSql('SELECT answered_gone FROM endpoints WHERE id = $1', [id])).toEqual([
    { answered_gone: false },
  ]);
});

test('a new URL ends the Retry-After wait of the previous URL', async () => {
  receiver.setResponses('/throttling', { status: 429, headers: { 'retry-after': '200' } });
  const endpoint = await createEndpoint('throttling');
  await publishEvents('throttling');
  await expectStatuses(endpoint, ['pending 1']);
  await publishEvents('throttling', 1, 1);
  await expectStatuses(endpoint, ['pending 0', 'pending 1']);
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${endpoint.id}`, {
    url: receiver.getUrl('/unthrottled'),
  });
  await expectStatuses(endpoint, ['delivered 1', 'delivered 2']);
});

test('rateLimit keeps its interval between first attempts across a restart', async () => {
  const endpoint = await createEndpoint('limited', { rateLimit: 4 });
  await publishEvents('limited', 8);
  await receiver.waitForRequests(3, '/limited');
  await stack.restart();
  const deliveries = await expectStatuses(endpoint, Array(8).fill('delivered 1'));
  const startTimes = [];
  for (const { id } of deliveries) {
    startTimes.push(
      Date.parse((await stack.api.requestOrThrow('GET', `/v1/deliveries/${id}`)).attempts[0].startedAt),
    );
  }
  startTimes.sort((a, b) => a - b);
  for (const [index, start] of startTimes.slice(1).entries())
    expect(start - startTimes[index]).toBeGreaterThanOrEqual(235);
});

test("Retry-After delays all of an endpoint's deliveries across a restart", async () => {
  receiver.setResponses('/throttled', { status: 429, headers: { 'retry-after': '50' } }, 200);
  const endpoint = await createEndpoint('throttled');
  await createEndpoint('unaffected');
  await publishEvents('throttled');
  await expectStatuses(endpoint, ['pending 1']);
  await stack.restart();
  await publishEvents('throttled', 1, 1);
  await expectStatuses(endpoint, ['pending 0', 'pending 1']);
  await publishEvents('unaffected');
  await receiver.takeNextRequest('/unaffected');
  expect(getReceivedNumbers('/throttled')).toEqual([0]);

  stack.clock.advance(61_000);
  await expectStatuses(endpoint, ['delivered 1', 'delivered 2']);
});

test('an ordered endpoint waits for a failed delivery until it completes', async () => {
  receiver.setResponses('/ordered', 200, 500, 200, 500, 500, 500, 200);
  const endpoint = await createEndpoint('ordered', { ordered: true });
  await publishEvents('ordered', 4);
  await expectStatuses(endpoint, ['pending 0', 'pending 0', 'pending 1', 'delivered 1']);
  await stack.restart();
  for (const thirdStatus of ['pending 1', 'pending 2']) {
    stack.clock.advance(61_000);
    await expectStatuses(endpoint, ['pending 0', thirdStatus, 'delivered 2', 'delivered 1']);
  }
  stack.clock.advance(61_000);
  await expectStatuses(endpoint, ['delivered 1', 'dead 3', 'delivered 2', 'delivered 1']);
  expect(getReceivedNumbers('/ordered')).toEqual([0, 1, 1, 2, 2, 2, 3]);
});

test('an event is retried independently for each of its endpoints', async () => {
  const endpoints = [];
  for (const path of ['/first', '/second']) {
    receiver.setResponses(path, 500, 200);
    endpoints.push(await createEndpoint('shared', { url: receiver.getUrl(path) }));
  }
  await publishEvents('shared');
  for (const endpoint of endpoints) await expectStatuses(endpoint, ['pending 1']);
  stack.clock.advance(61_000);
  for (const endpoint of endpoints) await expectStatuses(endpoint, ['delivered 2']);
});

test('each resend during an attempt causes one more attempt', async () => {
  receiver.setResponses('/resent', 'hang', 200, 500);
  const endpoint = await createEndpoint('resent');
  await publishEvents('resent');
  const first = await receiver.takeNextRequest('/resent');
  const [{ id }] = await listDeliveries(endpoint);
  await stack.api.requestOrThrow('POST', `/v1/deliveries/${id}/resend`);
  await stack.api.requestOrThrow('POST', `/v1/deliveries/${id}/resend`);
  first.response.end();

  await expectStatuses(endpoint, ['pending 3']);
  const { attempts } = await stack.api.requestOrThrow('GET', `/v1/deliveries/${id}`);
  expect(attempts.map((attempt) => attempt.httpStatus).toSorted((a, b) => a - b)).toEqual([200, 200, 500]);
  await stack.api.requestOrThrow('DELETE', `/v1/endpoints/${endpoint.id}`);
});

test('the next event uses the current endpoint configuration', async () => {
  const { id } = await createEndpoint('original');
  await publishEvents('original');
  await receiver.takeNextRequest('/original');
  await stack.api.requestOrThrow('PATCH', `/v1/endpoints/${id}`, { url: receiver.getUrl('/updated') });
  const { secret } = await stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/rotate-secret`, {
    overlap: '0s',
  });
  await publishEvents('original');
  const { headers, text } = await receiver.takeNextRequest('/updated');
  const signedAt = new Date(headers['webhook-timestamp'] * 1000);
  expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(headers['webhook-id'], signedAt, text));
});

test('deliveries prefetched before a pause do not start more than 1 s after it', async () => {
  const openRequests = [];
  let isHanging = false;
  receiver.setResponses('/pausing', (request) => (isHanging ? void openRequests.push(request) : 200));
  const endpoint = await createEndpoint('pausing', { maxConcurrency: 1 });
  await publishEvents('pausing', 2_000);
  await receiver.waitForRequests(300, '/pausing');
  isHanging = true;
  await waitUntil(() => expect(openRequests).toHaveLength(1));
  await stack.api.requestOrThrow('POST', `/v1/endpoints/${endpoint.id}/pause`);
  const pausedAt = Date.now();
  const countAtPause = receiver.getRequests('/pausing').length;

  await waitUntil(() => expect(Date.now() - pausedAt).toBeGreaterThan(1_000));
  isHanging = false;
  openRequests[0].response.end();
  await waitUntil(async () => expect(await stack.readMetric('aviso_busy_lanes')).toBe(0));
  expect(receiver.getRequests('/pausing')).toHaveLength(countAtPause);

  await stack.api.requestOrThrow('POST', `/v1/endpoints/${endpoint.id}/resume`);
  await receiver.waitForRequests(2_000, '/pausing');
  expect(new Set(getReceivedNumbers('/pausing')).size).toBe(2_000);
});
