import { connect, type Socket } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import { startApiReplica } from '../support/api-replica.ts';
import { createAuthority } from '../support/certificates.ts';
import { STANDARD } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';
import { type ReceivedRequest, startReceiver } from '../support/receiver.ts';
import { searchStoredData } from '../support/search-stored-data.ts';
import { verifySignature } from '../support/verifiers.ts';

const PASSWORD = 'password-of-the-proxy';
const authority = await createAuthority();
const tlsReceiver = await startReceiver({ tls: await authority.server() });
const proxy = await startReceiver();
const tunnels: Socket[] = [];
let isRejecting = false;

const harness = new Harness({
  contracts: ['standard'],
  deleteEndpoints: true,
  settings: { AVISO_EGRESS_PROXY: proxy.origin.replace('//', `//aviso:${PASSWORD}@`) },
});
afterAll(async () => {
  for (const tunnel of tunnels) tunnel.destroy();
  await Promise.all([tlsReceiver.stop(), proxy.stop()]);
});

proxy.server.on('connect', ({ url, headers }, client: Socket) => {
  client.on('error', () => {});
  const target = [tlsReceiver, harness.receiver]
    .map(({ origin }) => new URL(origin))
    .find(({ host }) => host === url);
  if (isRejecting || !target || headers['proxy-authorization'] !== `Basic ${btoa(`aviso:${PASSWORD}`)}`) {
    return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  }
  const tunnel = connect(Number(target.port), target.hostname).on('error', () => {});
  tunnels.push(tunnel.on('close', () => client.destroy()));
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  client.pipe(tunnel).pipe(client);
});

/** Returns 200 only to a request that came through the proxy. */
const acceptIfProxied = ({ response }: ReceivedRequest) =>
  tunnels.some(({ localPort }) => localPort === response.socket!.remotePort) ? 200 : 421;

test('a delivery is deferred, not sent directly, while the proxy rejects connections', async () => {
  const endpoint = await harness.createEndpoint(STANDARD, { responses: [acceptIfProxied] });
  isRejecting = true;
  await endpoint.produceEvents();
  const [failed] = await endpoint.expectDeliveries({
    status: 'pending',
    httpStatus: null,
    errorCode: 'proxy_failed',
  });
  expect(endpoint.getRequests()).toEqual([]);
  expect(failed.error).not.toContain(PASSWORD);
  isRejecting = false;
  expect(await harness.retryUntilCompleted(endpoint, failed.id)).toMatchObject({ status: 'delivered' });
});

test('deliveries, test events and token requests are tunneled with end-to-end TLS', async () => {
  tlsReceiver.setResponses('/token', (request) => ({
    status: acceptIfProxied(request),
    body: '{"access_token":"t1"}',
  }));
  const auth = {
    type: 'oauth2',
    tokenUrl: tlsReceiver.getUrl('/token'),
    clientId: 'aviso',
    clientSecret: 'secret',
  };
  const fields = { auth, tls: { ca: authority.ca } };
  const endpoint = await harness.createEndpoint(STANDARD, {
    receiver: tlsReceiver,
    responses: [acceptIfProxied],
    fields,
  });
  const request = await endpoint.deliverEvent();
  await endpoint.expectDeliveries({ status: 'delivered', attemptCount: 1 });
  expect(await endpoint.postAction('test')).toMatchObject({ ok: true });
  expect(verifySignature(STANDARD, request, endpoint.secret)).toBe(true);
  expect(request.headers.authorization).toBe('Bearer t1');
  expect(request.headers).not.toHaveProperty('proxy-authorization');
  expect(await searchStoredData(harness.stack, PASSWORD)).toEqual([]);
});

test('the address guard applies to proxied requests', async () => {
  const endpoint = await harness.createEndpoint(STANDARD, {
    receiver: tlsReceiver,
    fields: { tls: { ca: authority.ca } },
  });
  const tunnelCount = tunnels.length;
  await using strictReplica = await startApiReplica(harness.stack, { AVISO_EGRESS_ALLOW: '' });
  expect(await strictReplica.api.requestOrThrow('POST', `${endpoint.route}/test`)).toMatchObject({
    errorCode: 'blocked_address',
  });
  expect(tunnels).toHaveLength(tunnelCount);
});
