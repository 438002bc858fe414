import type { ServerResponse } from 'node:http';
import { expect, jest, test } from '@jest/globals';
import { createAuthority } from '../../../tests/support/certificates.ts';
import { startHttpServer, type RecordedRequest, createTestClient } from '../../../tests/support/egress.ts';
import { waitUntil } from '../../../tests/support/wait-until.ts';

const CLIENT = { type: 'oauth2', clientId: 'my client', clientSecret: 's:cr+t' } as const;

type TokenHandler = (response: ServerResponse, count: number, request: RecordedRequest) => unknown;
const grantToken = (response: ServerResponse, count: number) =>
  response.end(JSON.stringify({ access_token: `t${count}`, token_type: 'bearer', expires_in: 3600 }));

async function setUpOAuth(respond: TokenHandler = grantToken) {
  const revokedTokens = new Set<string | undefined>();
  let count = 0;
  const tokenServer = await startHttpServer((response, request) => respond(response, ++count, request));
  const receiver = await startHttpServer((response, { headers }) =>
    response.writeHead(revokedTokens.has(headers.authorization) ? 401 : 200).end(),
  );
  const { egress, createTarget, post } = createTestClient();
  const auth = { ...CLIENT, tokenUrl: tokenServer.url, scope: 'a b', audience: 'api' };
  const target = createTarget(receiver.url, { auth });
  const sendWithNewTarget = (changes = {}) =>
    post(createTarget(receiver.url, { auth: { ...auth, ...changes } }));
  const sendRequest = (timeoutMs?: number) => post(target, { timeoutMs });
  const getSentTokens = () => receiver.requests.map(({ headers }) => headers.authorization);
  return { egress, tokenServer, revokedTokens, sendRequest, sendWithNewTarget, getSentTokens };
}

test('concurrent and later attempts share one token', async () => {
  const { tokenServer, sendRequest, getSentTokens } = await setUpOAuth();
  await Promise.all([sendRequest(), sendRequest(), sendRequest()]);
  expect((await sendRequest()).status).toBe(200);
  expect(getSentTokens()).toEqual(Array(4).fill('Bearer t1'));
  expect(tokenServer.requests).toHaveLength(1);
});

test('the token request has the client credentials grant', async () => {
  const { tokenServer, sendRequest } = await setUpOAuth();
  await sendRequest();
  const { headers, body } = tokenServer.requests[0]!;
  expect(headers.authorization).toBe(`Basic ${btoa('my%20client:s%3Acr%2Bt')}`);
  expect(headers['content-type']).toBe('application/x-www-form-urlencoded');
  expect(body.toString()).toBe('grant_type=client_credentials&scope=a+b&audience=api');
});

test('concurrent attempts that get a 401 are retried with one shared new token', async () => {
  const { tokenServer, revokedTokens, sendRequest } = await setUpOAuth();
  await sendRequest();
  revokedTokens.add('Bearer t1');
  const results = await Promise.all([sendRequest(), sendRequest(), sendRequest()]);
  expect(results.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(tokenServer.requests).toHaveLength(2);
});

test('a second 401 is the result of the attempt', async () => {
  const { revokedTokens, sendRequest, getSentTokens } = await setUpOAuth();
  revokedTokens.add('Bearer t1').add('Bearer t2');
  expect((await sendRequest()).status).toBe(401);
  expect(getSentTokens()).toEqual(['Bearer t1', 'Bearer t2']);
});

/** Moves `performance.now()` forward by `offsetMs` until disposed. */
function mockMonotonicClock() {
  const getRealTime = performance.now.bind(performance);
  const clock = { offsetMs: 0, [Symbol.dispose]: () => spy.mockRestore() };
  const spy = jest.spyOn(performance, 'now').mockImplementation(() => getRealTime() + clock.offsetMs);
  return clock;
}

test('a token is reused until it expires, also by a new target for each event', async () => {
  using clock = mockMonotonicClock();
  const { sendWithNewTarget, getSentTokens } = await setUpOAuth();
  for (let minute = 0; minute <= 60; minute += 5) {
    clock.offsetMs = minute * 60_000;
    await sendWithNewTarget();
  }
  expect(getSentTokens()).toEqual([...Array(12).fill('Bearer t1'), 'Bearer t2']);
});

test.each([{ clientSecret: 'other' }, { scope: 'other' }])(
  'a target with %j gets its own token',
  async (changes) => {
    const { sendRequest, sendWithNewTarget, getSentTokens } = await setUpOAuth();
    await sendRequest();
    await sendWithNewTarget(changes);
    expect(getSentTokens()).toEqual(['Bearer t1', 'Bearer t2']);
  },
);

test('token renewals back off exponentially while the receiver returns only 401', async () => {
  using clock = mockMonotonicClock();
  const renewalMinutes: number[] = [];
  const { revokedTokens, sendWithNewTarget } = await setUpOAuth((response, count) => {
    revokedTokens.add(`Bearer t${count}`);
    renewalMinutes.push(Math.floor(clock.offsetMs / 61_000));
    grantToken(response, count);
  });
  for (let minute = 0; minute <= 46; minute++) {
    clock.offsetMs = minute * 61_000;
    expect((await sendWithNewTarget()).status).toBe(401);
  }
  expect(renewalMinutes).toEqual([0, 0, 1, 3, 7, 15, 30, 45]);
});

test('a token that the receiver has accepted is replaced on its first 401', async () => {
  const { revokedTokens, sendRequest } = await setUpOAuth();
  for (const token of ['t1', 't2', 't3']) {
    revokedTokens.add(`Bearer ${token}`);
    expect((await sendRequest()).status).toBe(200);
  }
});

test('an expired token is replaced, also if it exceeds the excerpt limit', async () => {
  const padding = 'x'.repeat(4000);
  const { sendRequest, getSentTokens } = await setUpOAuth((response, count) =>
    response.end(JSON.stringify({ access_token: `${padding}${count}`, expires_in: '0.000001' })),
  );
  await sendRequest();
  await sendRequest();
  expect(getSentTokens()).toEqual([`Bearer ${padding}1`, `Bearer ${padding}2`]);
});

test('credentials stay in the form body once the server has accepted them there', async () => {
  const { tokenServer, revokedTokens, sendRequest } = await setUpOAuth((response, count, { body }) =>
    new URLSearchParams(body.toString()).get('client_secret') === CLIENT.clientSecret
      ? grantToken(response, count)
      : response.writeHead(401).end(),
  );
  revokedTokens.add('Bearer t2');
  expect((await sendRequest()).status).toBe(200);
  expect(tokenServer.requests.map(({ headers }) => 'authorization' in headers)).toEqual([true, false, false]);
});

test.each([
  [
    401,
    '{"error":"invalid_client","error_description":"s:cr+t"}',
    'auth.tokenUrl returned status 401 (invalid_client)',
  ],
  [302, '{"access_token":"t"}', 'auth.tokenUrl returned status 302'],
  [200, '<html>', 'The response is not JSON with an access_token'],
  [200, 'null', 'The response is not JSON with an access_token'],
  [200, '{"access_token":"a\\r\\nb: c"}', 'The response is not JSON with an access_token'],
])('a token response of %d %s fails only the current attempt', async (status, body, reason) => {
  let isFailing = true;
  const { sendRequest, getSentTokens } = await setUpOAuth((response, count) =>
    isFailing ? response.writeHead(status).end(body) : grantToken(response, count),
  );
  expect(await sendRequest()).toMatchObject({
    status: null,
    excerpt: '',
    error: { code: 'oauth_failed', message: `OAuth token request failed: ${reason}` },
  });
  expect(getSentTokens()).toEqual([]);
  isFailing = false;
  expect((await sendRequest()).status).toBe(200);
});

test('each attempt that waits for a token keeps its own deadline', async () => {
  let isUnresponsive = true;
  const { sendRequest } = await setUpOAuth(
    (response, count) => isUnresponsive || grantToken(response, count),
  );
  const [first, shorter, longer] = [sendRequest(1000), sendRequest(20), sendRequest()];
  const timeout = { code: 'timeout', message: 'Timed out waiting for the OAuth token' };
  expect((await shorter).error).toEqual(timeout);
  expect((await first).error).toEqual(timeout);
  isUnresponsive = false;
  expect((await longer).status).toBe(200);
});

test('close() aborts a pending token request', async () => {
  const { egress, tokenServer, sendRequest } = await setUpOAuth(() => {});
  const pending = sendRequest();
  await waitUntil(() => expect(tokenServer.requests).toHaveLength(1));
  egress.close();
  expect((await pending).error?.code).toBe('shutdown');
});

test.each([
  ['https://10.0.0.1/token', 'oauth_failed', 'is not a public address'],
  ['http://login.example/token', 'oauth_failed', 'must start with https://'],
  ['https://login.bdcai.com/token', 'forbidden_host', 'bdcai.com'],
])('the token URL %s is subject to the address guard', async (tokenUrl, code, reason) => {
  const { createTarget, post, dialedAddresses } = createTestClient();
  const target = createTarget('https://hooks.example', {
    forbiddenHosts: ['bdcai.com'],
    auth: { ...CLIENT, tokenUrl },
  });
  expect((await post(target)).error).toEqual({ code, message: expect.stringContaining(reason) });
  expect(dialedAddresses).toEqual([]);
});

test("the token is fetched with the endpoint's TLS settings", async () => {
  const authority = await createAuthority();
  const { ca } = authority;
  const { port } = await startHttpServer(
    (response, { url, headers }) =>
      url === '/token' ? grantToken(response, 1) : response.end(headers.authorization),
    { ...(await authority.server()), ca, requestCert: true },
  );
  const { createTarget, post } = createTestClient();
  const url = `https://localhost:${port}`;
  const tls = { ...(await authority.client()), ca };
  expect(
    (await post(createTarget(url, { tls, auth: { ...CLIENT, tokenUrl: `${url}/token` } }))).excerpt,
  ).toBe('Bearer t1');
});
