import { describe, expect, test } from '@jest/globals';
import { createAuthority } from '../support/certificates.ts';
import { STANDARD } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { searchStoredData } from '../support/search-stored-data.ts';
import { verifySignature } from '../support/verifiers.ts';

const harness = new Harness({ contracts: ['standard'], deleteEndpoints: true });

/** Addresses the same receiver by another host. `localhost` needs no DNS lookup. */
const replaceHost = (url: string) => url.replace('127.0.0.1', 'localhost');

/** Creates a token endpoint whose tokens are `<name>-1`, `<name>-2` and so on. */
function createTokenEndpoint() {
  const name = createUniqueName('token');
  const path = `/${createUniqueName()}`;
  const getRequests = () => harness.receiver.getRequests(path);
  const issueToken = () => ({
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ access_token: `${name}-${getRequests().length}`, token_type: 'Bearer' }),
  });
  harness.receiver.setResponses(path, issueToken);
  const tokenUrl = harness.receiver.getUrl(path);
  const auth = { type: 'oauth2', tokenUrl, clientId: 'aviso', clientSecret: createUniqueName('secret') };
  return { name, path, auth, getRequests, issueToken };
}

describe('headers', () => {
  test('are sent with every request', async () => {
    const value = createUniqueName('key');
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { headers: { 'X-Api-Key': value } } });
    await endpoint.postAction('test');
    await endpoint.update({ description: 'Billing' });
    for (const request of [await endpoint.waitForNextRequest(), await endpoint.deliverEvent()]) {
      expect(request.headers['x-api-key']).toBe(value);
      expect(verifySignature(STANDARD, request, endpoint.secret)).toBe(true);
    }
  });

  test('are exposed by name only', async () => {
    const value = createUniqueName('key');
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { headers: { 'X-Api-Key': value } } });
    await endpoint.deliverEvent();
    expect(await endpoint.getState()).toMatchObject({ headerNames: ['X-Api-Key'] });
    expect(JSON.stringify([await endpoint.getState(), await endpoint.listDeliveries()])).not.toContain(value);
    expect(await searchStoredData(harness.stack, value)).toEqual([]);
  });

  test('are replaced as a whole by an update', async () => {
    const value = createUniqueName('key');
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { headers: { 'X-Api-Key': value } } });
    await endpoint.deliverEvent();
    await endpoint.update({ headers: { 'X-Team': 'billing' } });
    const { headers } = await endpoint.deliverEvent();
    expect([headers['x-api-key'], headers['x-team']]).toEqual([undefined, 'billing']);
    await endpoint.update({ headers: null });
    expect((await endpoint.deliverEvent()).headers).not.toHaveProperty('x-team');
  });

  test('replace the default User-Agent', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, {
      fields: { headers: { 'user-agent': 'Acme/1' } },
    });
    const { rawHeaders } = await endpoint.deliverEvent();
    expect(rawHeaders.filter((_, index) => /^user-agent$/i.test(rawHeaders[index - 1]))).toEqual(['Acme/1']);
  });

  test('are rejected if reserved or malformed', async () => {
    const { route } = await harness.createEndpoint(STANDARD);
    const names = ['Webhook-Signature', 'webhook-id', 'Content-Type', 'host', 'Content-Length', 'a b', ''];
    const invalidHeaders = [
      ...[...names, 'Transfer-Encoding', 'Connection'].map((name) => ({ [name]: '1' })),
      ...['a\r\nX-Other: 1', 'a\0b', '😀'].map((value) => ({ 'X-Note': value })),
    ];
    for (const headers of invalidHeaders) {
      const { body } = await harness.api.patch(route, { headers });
      expect({ headers, ...body }).toMatchObject({ headers, status: 422, errors: [{ field: 'headers' }] });
    }
  });
});

describe('credentials in the URL', () => {
  async function createEndpointWithUrlCredentials() {
    const password = createUniqueName('p@ss:');
    const basic = `Basic ${btoa(`ana:${password}`)}`;
    const endpoint = await harness.createEndpoint(STANDARD);
    const url = endpoint.url.replace('//', `//ana:${encodeURIComponent(password)}@`);
    return { endpoint, password, basic, state: await endpoint.update({ url }) };
  }

  test('are sent as Basic authentication', async () => {
    const { endpoint, basic } = await createEndpointWithUrlCredentials();
    expect((await endpoint.deliverEvent()).headers.authorization).toBe(basic);
  });

  test('are neither returned nor stored in plaintext', async () => {
    const { endpoint, password, state } = await createEndpointWithUrlCredentials();
    await endpoint.deliverEvent();
    expect(state).toMatchObject({ url: endpoint.url, hasUrlCredentials: true });
    expect(await searchStoredData(harness.stack, password.slice(5), `ana:${password}`)).toEqual([]);
  });

  test('are retained only while the host is unchanged', async () => {
    const { endpoint, basic } = await createEndpointWithUrlCredentials();
    // A form submits the URL that it received, which has no credentials.
    await endpoint.update({ url: `${endpoint.url}?v=2` });
    expect((await endpoint.deliverEvent()).headers.authorization).toBe(basic);
    await endpoint.update({ url: replaceHost(endpoint.url) });
    expect((await endpoint.deliverEvent()).headers).not.toHaveProperty('authorization');
  });
});

describe('OAuth 2', () => {
  test('reuses a token until the receiver returns 401', async () => {
    const tokens = createTokenEndpoint();
    let validAuthorization = `Bearer ${tokens.name}-1`;
    const endpoint = await harness.createEndpoint(STANDARD, {
      fields: { auth: { ...tokens.auth, scope: 'hooks:write' } },
      responses: [({ headers }) => (headers.authorization === validAuthorization ? 200 : 401)],
    });
    const delivered = { status: 'delivered', attemptCount: 1 };
    await endpoint.produceEvents(1, 2, 3);
    await endpoint.expectDeliveries(delivered, delivered, delivered);
    await endpoint.produceEvents(4);
    await endpoint.expectDeliveries(...Array(4).fill(delivered));
    expect(tokens.getRequests()).toMatchObject([
      { method: 'POST', headers: { authorization: `Basic ${btoa(`aviso:${tokens.auth.clientSecret}`)}` } },
    ]);
    expect(Object.fromEntries(new URLSearchParams(tokens.getRequests()[0]!.text))).toEqual({
      grant_type: 'client_credentials',
      scope: 'hooks:write',
    });

    validAuthorization = `Bearer ${tokens.name}-2`;
    await endpoint.produceEvents(5);
    await endpoint.expectDeliveries(...Array(5).fill(delivered));
    expect(tokens.getRequests()).toHaveLength(2);
  });

  test('exposes neither the client secret nor a token', async () => {
    const tokens = createTokenEndpoint();
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { auth: tokens.auth } });
    await endpoint.produceEvents();
    await endpoint.expectDeliveries('delivered');
    expect(JSON.stringify(await endpoint.getState())).not.toContain(tokens.auth.clientSecret);
    expect(await searchStoredData(harness.stack, tokens.auth.clientSecret, tokens.name)).toEqual([]);
  });

  test('defers a delivery while the token endpoint fails', async () => {
    const tokens = createTokenEndpoint();
    harness.receiver.setResponses(tokens.path, 503);
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { auth: tokens.auth } });
    await endpoint.produceEvents();
    const [{ id }] = await endpoint.expectDeliveries({ status: 'pending', errorCode: 'oauth_failed' });
    expect(endpoint.getRequests()).toEqual([]);
    harness.receiver.setResponses(tokens.path, tokens.issueToken);
    expect(await harness.retryUntilCompleted(endpoint, id)).toMatchObject({ status: 'delivered' });
  });

  test('discards the token when the credentials are changed or removed', async () => {
    const [first, second] = [createTokenEndpoint(), createTokenEndpoint()];
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { auth: first.auth } });
    await endpoint.deliverEvent();
    await endpoint.update({ auth: second.auth });
    expect((await endpoint.deliverEvent()).headers.authorization).toBe(`Bearer ${second.name}-1`);
    await endpoint.update({ auth: null });
    expect((await endpoint.deliverEvent()).headers).not.toHaveProperty('authorization');
  });

  test('rejects a token URL with a blocked address', async () => {
    const { route } = await harness.createEndpoint(STANDARD);
    const auth = { ...createTokenEndpoint().auth, tokenUrl: 'https://10.0.0.1/token' };
    expect((await harness.api.patch(route, { auth })).body).toMatchObject({
      code: 'blocked_address',
      errors: [{ field: 'auth.tokenUrl' }],
    });
  });
});

test("headers, auth and tls must be resubmitted only when the URL's host changes", async () => {
  const tokens = createTokenEndpoint();
  const fields = {
    headers: { 'X-Api-Key': 'k1' },
    auth: tokens.auth,
    tls: { ca: (await createAuthority()).ca },
  };
  const endpoint = await harness.createEndpoint(STANDARD, { fields });
  const owner = await endpoint.createPortalApi();
  await owner.requestOrThrow('PATCH', endpoint.route, { url: `${endpoint.url}?v=2` });
  expect((await endpoint.deliverEvent()).headers).toMatchObject({ 'x-api-key': 'k1' });

  const url = replaceHost(endpoint.url);
  const getMissingFields = async (changes: object) =>
    (await owner.patch(endpoint.route, changes)).body.errors.map(({ field }) => field);
  expect(await getMissingFields({ url })).toEqual(['headers', 'auth', 'tls']);
  expect(await getMissingFields({ url, headers: fields.headers, tls: null })).toEqual(['auth']);
  expect(await endpoint.getState()).toMatchObject({ url: `${endpoint.url}?v=2`, hasPrivateCa: true });

  await owner.requestOrThrow('PATCH', endpoint.route, {
    url,
    headers: { 'X-Api-Key': 'k2' },
    auth: null,
    tls: null,
  });
  const { headers } = await endpoint.deliverEvent();
  expect(headers).toMatchObject({ host: new URL(url).host, 'x-api-key': 'k2' });
  expect(headers).not.toHaveProperty('authorization');
});
