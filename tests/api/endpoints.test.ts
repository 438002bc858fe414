import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { verifyWebhook } from '#lib/signing';
import { createAuthority } from '../support/certificates.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { type Stack, startStack } from '../support/stack.ts';
import { BDCAI, BOTZETTA, DocumentedApi, createProblemMatcher, STANDARD } from './documented-api.ts';

const HOUR = 3_600_000;

let stack: Stack;
let api: DocumentedApi;
let receiver: Receiver;
let otherReceiver: Receiver;

beforeAll(async () => {
  stack = await startStack({ services: ['admin-api'] });
  api = await DocumentedApi.create(stack);
  [receiver, otherReceiver] = await Promise.all([startReceiver(), startReceiver()]);
});

afterAll(async () => {
  await Promise.all([receiver.stop(), otherReceiver.stop()]);
  await stack.stop();
});

async function createTenant(contract = STANDARD) {
  const path = `${contract}/tenants/${createUniqueName()}`;
  await api.requestOrThrow('PUT', path);
  return path;
}

async function createEndpoint(fields = {}, contract = STANDARD) {
  const tenant = await createTenant(contract);
  const hook = `/${createUniqueName()}`;
  const created = await api.requestOrThrow('POST', `${tenant}/endpoints`, {
    url: receiver.getUrl(hook),
    ...fields,
  });
  const path = `/v1/endpoints/${created.id}`;
  /** Sends a test event, and returns the request that was received. */
  const sendTestEvent = async (target = receiver) => {
    await api.requestOrThrow('POST', `${path}/test`);
    return target.takeNextRequest(hook);
  };
  return { created, tenant, hook, path, sendTestEvent };
}

const isSignatureValid = (
  secret: string,
  { headers, body }: { headers: Record<string, string>; body: Buffer },
) =>
  verifyWebhook({
    contract: 'standard',
    secret,
    headers,
    body,
    now: Number(headers['webhook-timestamp']) * 1000,
  });

describe('creating and changing', () => {
  test('the secret is returned only on creation', async () => {
    const { created, path, tenant } = await createEndpoint();
    const { secret: _secret, ...endpoint } = created;
    expect(endpoint).toMatchObject({
      status: 'active',
      eventTypes: null,
      maxConcurrency: 32,
      signing: 'hmac',
    });
    expect((await api.get(path)).body).toEqual(endpoint);
    expect((await api.get(`${tenant}/endpoints`)).body).toEqual({ items: [endpoint], next: null });
    expect((await api.patch(path, {})).body).toEqual(endpoint);
  });

  test('the returned secret verifies requests', async () => {
    const { created, sendTestEvent } = await createEndpoint();
    const { text, headers } = await sendTestEvent();
    expect(new Webhook(created.secret).verify(text, headers)).toMatchObject({ type: 'webhook.test' });
  });

  test('an imported secret signs, also when pasted with a line break', async () => {
    const secret = `whsec_${btoa('a secret from the old sender')}`;
    const { sendTestEvent } = await createEndpoint({ secret: `${secret}\n` });
    expect(isSignatureValid(secret, await sendTestEvent())).toBe(true);
  });

  test('an invalid imported secret is rejected without being echoed', async () => {
    const response = await api.post(`${await createTenant()}/endpoints`, {
      url: receiver.getUrl(),
      secret: 'whsec_not base64',
    });
    expect(response).toMatchObject(createProblemMatcher(422, 'invalid_field', 'secret'));
    expect(response.text).not.toContain('not base64');
  });

  test('an update changes only the fields that it contains', async () => {
    const { path } = await createEndpoint({
      description: 'Two\nlines 🎉',
      eventTypes: ['a.*', 'a.*'],
      rateLimit: 0.5,
    });
    await api.requestOrThrow('PATCH', path, { rateLimit: null, ordered: true });
    expect((await api.get(path)).body).toMatchObject({
      description: 'Two\nlines 🎉',
      eventTypes: ['a.*'],
      rateLimit: null,
      ordered: true,
    });
  });

  test.each([
    [{ url: 'ftp://127.0.0.1/' }, 'invalid_url', 'url'],
    [{ url: 'https://10.0.0.1/' }, 'blocked_address', 'url'],
    [{ url: 'https://api.bdcai.com./' }, 'forbidden_host', 'url'],
    [{ eventTypes: ['no.such'] }, 'invalid_field', 'eventTypes'],
    [{ eventTypes: [] }, 'invalid_field', 'eventTypes'],
    [{ ordered: true }, 'not_offered', 'ordered'],
    [{ headers: { a: 'b' } }, 'not_offered', 'headers'],
    [{ signing: 'ed25519' }, 'not_offered', 'signing'],
  ])('%j is rejected on creation and update', async (fields, code, field) => {
    const { tenant, path } = await createEndpoint({ ordered: false, filter: null, signing: 'hmac' }, BDCAI);
    expect(await api.post(`${tenant}/endpoints`, { url: receiver.getUrl(), ...fields })).toMatchObject(
      createProblemMatcher(422, code, field),
    );
    expect(await api.patch(path, fields)).toMatchObject(createProblemMatcher(422, code, field));
  });

  test('the owner must exist', async () => {
    const body = { url: receiver.getUrl() };
    expect(await api.post(`${STANDARD}/tenants/unknown/endpoints`, body)).toMatchObject(
      createProblemMatcher(404, 'not_found'),
    );
  });

  test("the contract must support the owner's kind", async () => {
    const body = { url: receiver.getUrl() };
    await api.requestOrThrow('PUT', `${BOTZETTA}/tenants/1`);
    expect(await api.post(`${BOTZETTA}/tenants/1/endpoints`, body)).toMatchObject(
      createProblemMatcher(422, 'not_offered'),
    );
  });

  test('a deletion replaces the endpoint with a scheduled purge', async () => {
    const { path } = await createEndpoint();
    const purges = (await stack.runSql('TABLE purges')).length;
    expect((await api.delete(path)).status).toBe(204);
    expect((await api.get(path)).status).toBe(404);
    expect(await stack.runSql('TABLE purges')).toHaveLength(purges + 1);
  });
});

describe('limits', () => {
  const getStatuses = (responses: { status: number }[]) =>
    responses.map(({ status }) => status).sort((a, b) => a - b);

  test('are enforced under concurrent creations and resumes', async () => {
    const endpoints = `${await createTenant(BDCAI)}/endpoints`;
    const create = (length: number) =>
      Promise.all(Array.from({ length }, () => api.post(endpoints, { url: receiver.getUrl() })));
    expect(getStatuses(await create(20))).toEqual([...Array(10).fill(201), ...Array(10).fill(409)]);

    const paused = (await api.requestOrThrow('GET', `${endpoints}?limit=6`)).items;
    for (const { id } of paused) await api.requestOrThrow('POST', `/v1/endpoints/${id}/pause`);
    expect(getStatuses(await create(4))).toEqual([201, 201, 201, 201]);
    const resumes = await Promise.all(
      paused.map(({ id }: { id: string }) => api.post(`/v1/endpoints/${id}/resume`)),
    );
    expect(getStatuses(resumes)).toEqual([200, 200, 409, 409, 409, 409]);
    expect((await api.requestOrThrow('GET', `${endpoints}?state=active`)).items).toHaveLength(10);
  });

  test("do not allow event types on an app's endpoint", async () => {
    const app = `${BOTZETTA}/apps/single`;
    await api.requestOrThrow('PUT', app, { sandboxTenant: 1 });
    const body = { url: receiver.getUrl() };
    expect(await api.post(`${app}/endpoints`, { ...body, eventTypes: ['pessoa.*'] })).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'eventTypes'),
    );
  });

  test("count an app's paused endpoint", async () => {
    const app = `${BOTZETTA}/apps/paused`;
    await api.requestOrThrow('PUT', app, { sandboxTenant: 1 });
    const body = { url: receiver.getUrl() };
    const { id } = await api.requestOrThrow('POST', `${app}/endpoints`, body);
    await api.requestOrThrow('POST', `/v1/endpoints/${id}/pause`);
    expect(await api.post(`${app}/endpoints`, body)).toMatchObject(
      createProblemMatcher(409, 'endpoint_limit'),
    );
  });
});

describe('pauses', () => {
  test('a failing endpoint changes state once for each pause and resume, even if the call is repeated', async () => {
    const { path, created } = await createEndpoint();
    await stack.runSql('UPDATE endpoints SET failing_since = now(), consecutive_failures = 3 WHERE id = $1', [
      created.id,
    ]);
    const listIdsByState = async (state: string) =>
      (await api.requestOrThrow('GET', `${STANDARD}/endpoints?state=${state}`)).items.map(
        ({ id }: { id: string }) => id,
      );
    expect(await listIdsByState('failing')).toEqual([created.id]);

    const paused = await api.requestOrThrow('POST', `${path}/pause`);
    expect(paused).toMatchObject({ status: 'paused', pausedReason: 'manual', consecutiveFailures: 3 });
    expect(await api.requestOrThrow('POST', `${path}/pause`)).toEqual(paused);
    expect([await listIdsByState('failing'), await listIdsByState('unhealthy')]).toEqual([[], [created.id]]);

    const resumed = await api.requestOrThrow('POST', `${path}/resume`);
    expect(resumed).toMatchObject({
      status: 'active',
      pausedAt: null,
      failingSince: null,
      consecutiveFailures: 0,
    });
    expect(await api.requestOrThrow('POST', `${path}/resume`)).toEqual(resumed);
    const notices = await stack.runSql('SELECT type FROM notices WHERE endpoint_id = $1 ORDER BY key', [
      created.id,
    ]);
    expect(notices).toEqual([{ type: 'endpoint.paused' }, { type: 'endpoint.resumed' }]);
  });

  test('an owner cannot bypass a suspension', async () => {
    const { path, tenant, hook } = await createEndpoint();
    const owner = await api.createPortalClient(tenant);
    const other = await owner.requestOrThrow('POST', `${tenant}/endpoints`, {
      url: receiver.getUrl('/other'),
    });
    await owner.requestOrThrow('POST', `${path}/pause`);
    expect((await api.requestOrThrow('POST', `${path}/suspend`)).pausedReason).toBe('suspended');

    const sameAddress = { url: `${receiver.getUrl(hook)}/?again` };
    for (const attempt of [
      () => owner.post(`${path}/resume`),
      () => owner.post(`${path}/pause`),
      () => owner.post(`${path}/test`),
      () => owner.delete(path),
      () => owner.patch(path, { url: receiver.getUrl('/moved') }),
      () => owner.post(`${tenant}/endpoints`, sameAddress),
      () => owner.patch(`/v1/endpoints/${other.id}`, sameAddress),
    ]) {
      expect(await attempt()).toMatchObject(createProblemMatcher(403, 'endpoint_suspended'));
    }
    expect((await api.requestOrThrow('POST', `${path}/pause`)).pausedReason).toBe('suspended');
    expect((await api.requestOrThrow('POST', `${path}/resume`)).status).toBe('active');
  });
});

describe('rotation', () => {
  test('each previous secret signs until it expires or is revoked', async () => {
    const { created, path, sendTestEvent } = await createEndpoint();
    const second = await api.requestOrThrow('POST', `${path}/rotate-secret`);
    const third = await api.requestOrThrow('POST', `${path}/rotate-secret`, { overlap: '1h' });
    const remainingHours = third.previousSecretsExpireAt.map((time: string) =>
      Math.round((Date.parse(time) - stack.clock.now()) / HOUR),
    );
    expect(remainingHours).toEqual([1, 24]);
    const verifyWithEachSecret = async () => {
      const request = await sendTestEvent();
      return [created, second, third].map(({ secret }) => isSignatureValid(secret, request));
    };
    expect(await verifyWithEachSecret()).toEqual([true, true, true]);

    stack.clock.advance(2 * HOUR);
    expect(await verifyWithEachSecret()).toEqual([true, false, true]);
    expect((await api.get(path)).body.previousSecretsExpireAt).toHaveLength(1);

    await api.requestOrThrow('POST', `${path}/rotate-secret`, { overlap: '0s' });
    expect(await verifyWithEachSecret()).toEqual([false, false, false]);
  });

  test("an overlap longer than the contract's is rejected", async () => {
    const { path } = await createEndpoint();
    expect(await api.post(`${path}/rotate-secret`, { overlap: '25h' })).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'overlap'),
    );
  });

  test('concurrent rotations and changes lose no secret', async () => {
    const { path, sendTestEvent } = await createEndpoint();
    const rotations = Array.from({ length: 4 }, () => api.requestOrThrow('POST', `${path}/rotate-secret`));
    await Promise.all([...rotations, api.requestOrThrow('PATCH', path, { headers: { 'X-Kept': 'yes' } })]);
    const request = await sendTestEvent();
    expect(request.headers['x-kept']).toBe('yes');
    for (const { secret } of await Promise.all(rotations))
      expect(isSignatureValid(secret, request)).toBe(true);
  });

  test('a change to Ed25519 returns only the public key', async () => {
    const { path } = await createEndpoint();
    const changed = await api.patch(path, { signing: 'ed25519' });
    expect(changed.body.publicKey).toMatch(/^whpk_/);
    expect(changed.text).not.toContain('whsk_');
    expect((await api.get(path)).body.publicKey).toBe(changed.body.publicKey);
  });

  test('a change to Ed25519 overlaps like a rotation', async () => {
    const { created, path, sendTestEvent } = await createEndpoint();
    const changed = await api.patch(path, { signing: 'ed25519' });
    const request = await sendTestEvent();
    expect([
      isSignatureValid(changed.body.secret, request),
      isSignatureValid(created.secret, request),
    ]).toEqual([true, true]);
  });
});

describe('write-only fields', () => {
  test("a URL's credentials are sent until they are removed or the host changes", async () => {
    const { path, hook, sendTestEvent } = await createEndpoint();
    const withCredentials = { url: ` ${receiver.getUrl(hook).replace('//', '//ana:p%40ss@')} ` };
    expect((await api.patch(path, withCredentials)).body).toMatchObject({
      url: receiver.getUrl(hook),
      hasUrlCredentials: true,
    });
    await api.requestOrThrow('PATCH', path, { url: `${receiver.getUrl(hook)}?v=2` });
    expect((await sendTestEvent()).headers.authorization).toBe(`Basic ${btoa('ana:p@ss')}`);

    await api.requestOrThrow('PATCH', path, { urlCredentials: { username: 'ana', password: 'new:one' } });
    expect((await sendTestEvent()).headers.authorization).toBe(`Basic ${btoa('ana:new:one')}`);
    await api.requestOrThrow('PATCH', path, { urlCredentials: null });
    expect((await sendTestEvent()).headers.authorization).toBeUndefined();
    await api.requestOrThrow('PATCH', path, withCredentials);
    await api.requestOrThrow('PATCH', path, { url: otherReceiver.getUrl(hook) });
    expect((await sendTestEvent(otherReceiver)).headers.authorization).toBeUndefined();
  });

  test('headers, auth and tls are disclosed only to the host that they were set for', async () => {
    const authority = await createAuthority();
    const tls = { ...(await authority.client()), ca: authority.ca };
    const auth = {
      type: 'oauth2',
      tokenUrl: receiver.getUrl('/token'),
      clientId: 'id',
      clientSecret: 'hidden-1',
    };
    receiver.setResponses('/token', { body: '{"access_token":"granted","token_type":"Bearer"}' });
    const { created, path, hook, sendTestEvent } = await createEndpoint({
      headers: { 'X-Key': 'hidden-2' },
      auth,
      tls,
    });
    expect(created).toMatchObject({
      headerNames: ['X-Key'],
      authType: 'oauth2',
      hasClientCertificate: true,
      hasPrivateCa: true,
    });
    expect(JSON.stringify([created, await stack.runSql('TABLE endpoints')])).not.toMatch(/hidden-|BEGIN/);
    expect((await sendTestEvent()).headers).toMatchObject({
      'x-key': 'hidden-2',
      authorization: 'Bearer granted',
    });

    const url = otherReceiver.getUrl(hook);
    expect((await api.patch(path, { url, auth })).body).toMatchObject({
      code: 'credentials_required',
      errors: [{ field: 'headers' }, { field: 'tls' }],
    });
    await api.requestOrThrow('PATCH', path, { url, headers: { 'X-Key': 'new' }, auth: null, tls: null });
    const { headers } = await sendTestEvent(otherReceiver);
    expect([headers['x-key'], headers.authorization]).toEqual(['new', undefined]);
  });

  const auth = { type: 'oauth2', tokenUrl: 'http://127.0.0.1/token', clientId: 'a', clientSecret: 'b' };
  test.each([
    [{ headers: { 'Webhook-Signature': 'x' } }, 'invalid_headers', 'headers'],
    [{ headers: { Host: 'x' } }, 'invalid_headers', 'headers'],
    [{ headers: { 'X-A': 'a\r\nb' } }, 'invalid_headers', 'headers'],
    [{ headers: { 'X-\0': 'a' } }, 'invalid_headers', 'headers'],
    [{ headers: { Authorization: 'x' }, auth }, 'invalid_headers', 'headers'],
    [{ url: 'http://a:b@127.0.0.1/', auth }, 'invalid_field', 'auth'],
    [{ auth: { ...auth, tokenUrl: 'https://10.0.0.1/' } }, 'blocked_address', 'auth.tokenUrl'],
    [{ auth: { ...auth, clientSecret: 'a\0' } }, 'invalid_field', 'auth.clientSecret'],
    [{ tls: { ca: 'not PEM' } }, 'invalid_tls', 'tls'],
    [{ filter: 'data.a ==' }, 'invalid_filter', 'filter'],
  ])('%j is rejected', async (fields, code, field) => {
    const response = await api.post(`${await createTenant()}/endpoints`, {
      url: receiver.getUrl(),
      ...fields,
    });
    expect(response).toMatchObject(createProblemMatcher(422, code, field));
  });
});

describe('test events', () => {
  test('return their outcome without changing a paused endpoint or its log', async () => {
    const { path, hook } = await createEndpoint();
    const paused = await api.requestOrThrow('POST', `${path}/pause`);
    receiver.setResponses(hook, { status: 500, body: 'broken' }, 204);
    expect(await api.requestOrThrow('POST', `${path}/test`)).toMatchObject({
      ok: false,
      httpStatus: 500,
      error: 'HTTP 500',
      response: 'broken',
    });
    expect(await api.requestOrThrow('POST', `${path}/test`)).toMatchObject({
      ok: true,
      httpStatus: 204,
      error: null,
    });
    expect(receiver.getRequests(hook)).toHaveLength(2);
    expect((await api.get(path)).body).toEqual(paused);
    expect((await api.get(`${path}/deliveries`)).body.items).toEqual([]);
  });

  test("aren't sent for a tenant that is not entitled", async () => {
    const { path, tenant } = await createEndpoint();
    await api.requestOrThrow('PUT', tenant, { entitled: false });
    expect(await api.post(`${path}/test`)).toMatchObject(createProblemMatcher(403, 'not_entitled'));
  });

  test('are limited to 10 in flight per owner', async () => {
    const { path, hook } = await createEndpoint();
    receiver.setResponses(hook, 'hang');
    const pendingCalls = Array.from({ length: 10 }, () => api.post(`${path}/test`));
    const requests = await receiver.waitForRequests(10, hook);
    expect(await api.post(`${path}/test`)).toMatchObject(createProblemMatcher(429, 'rate_limited'));
    for (const { response } of requests) response.end();
    await Promise.all(pendingCalls);
    receiver.setResponses(hook, 200);
    expect((await api.requestOrThrow('POST', `${path}/test`)).ok).toBe(true);
  });
});

test('a filter is evaluated on the exact sample', async () => {
  const evaluateFilter = (filter: string, data: string) =>
    api.post(
      `${STANDARD}/filters/try`,
      `{"filter":${JSON.stringify(filter)},"type":"a.b","tenant":7,"data":${data}}`,
    );
  expect((await evaluateFilter('tenant == "7" && data.line == 2', '{"line":2}')).body).toEqual({
    matches: true,
    error: null,
  });
  expect((await evaluateFilter('data.id == 9007199254740993', '{"id":9007199254740993}')).body.matches).toBe(
    true,
  );
  expect((await evaluateFilter('data.id == 9007199254740993', '{"id":9007199254740992}')).body.matches).toBe(
    false,
  );
  expect((await evaluateFilter('data.line == 2', '{}')).body).toEqual({
    matches: false,
    error: expect.any(String),
  });
  expect(await evaluateFilter('data.line ==', '{}')).toMatchObject(
    createProblemMatcher(422, 'invalid_filter', 'filter'),
  );
});

test('a filter cannot be evaluated under a contract without filters', async () => {
  expect(await api.post(`${BDCAI}/filters/try`, { filter: 'true', type: 'a' })).toMatchObject(
    createProblemMatcher(422, 'not_offered'),
  );
});
