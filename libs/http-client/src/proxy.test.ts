import type { Socket } from 'node:net';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, expect, test } from '@jest/globals';
import { type Certificate, createAuthority } from '../../../tests/support/certificates.ts';
import {
  connectToTestServer,
  startHttpServer,
  PUBLIC_ADDRESS,
  startRawServer,
  createTestClient,
} from '../../../tests/support/egress.ts';
import { waitUntil } from '../../../tests/support/wait-until.ts';

const authority = await createAuthority();
const certificate = await authority.server(['hooks.example', 'proxy.example']);
const defaultCaCertificates = getCACertificates();
setDefaultCACertificates([authority.ca]);
afterAll(() => setDefaultCACertificates(defaultCaCertificates));

async function startProxy(tls?: Certificate) {
  const { server, port } = await startHttpServer(undefined, tls);
  const tunnels: string[] = [];
  server.on('connect', ({ url = '', headers }, client: Socket) => {
    client.on('error', () => {});
    if (headers['proxy-authorization'] !== `Basic ${btoa('aviso:p@ss')}`) {
      return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    }
    tunnels.push(url);
    const receiver = connectToTestServer(Number(url.split(':').at(-1))).on('error', () => {});
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    client.pipe(receiver).pipe(client);
    client.on('close', () => receiver.destroy());
  });
  return { tunnels, url: `${tls ? 'https' : 'http'}://aviso:p%40ss@proxy.example:${port}` };
}

test.each([
  ['http', undefined, PUBLIC_ADDRESS, PUBLIC_ADDRESS],
  ['https', certificate, '2606:2800:21f::1', '[2606:2800:21f::1]'],
])(
  'requests through an %s proxy share one tunnel to the validated address',
  async (_, tls, address, expectedHost) => {
    const proxy = await startProxy(tls);
    const { port, requests } = await startHttpServer(undefined, certificate);
    const { post, dialedAddresses } = createTestClient({
      proxy: proxy.url,
      resolver: async () => ['10.0.0.7', address],
    });
    expect((await post(`https://hooks.example:${port}/`)).status).toBe(200);
    expect((await post(`https://hooks.example:${port}/`)).status).toBe(200);
    expect(dialedAddresses).toEqual(['proxy.example']);
    expect(proxy.tunnels).toEqual([`${expectedHost}:${port}`]);
    expect(requests[0]!.headers.host).toBe(`hooks.example:${port}`);
    expect(requests[0]!.headers).not.toHaveProperty('proxy-authorization');
  },
);

test('plain http to an allowed range is tunnelled too', async () => {
  const proxy = await startProxy();
  const { url, port } = await startHttpServer();
  expect((await createTestClient({ proxy: proxy.url }).post(url)).status).toBe(200);
  expect(proxy.tunnels).toEqual([`127.0.0.1:${port}`]);
});

test("the receiver's certificate is verified through the tunnel", async () => {
  const proxy = await startProxy();
  const { port } = await startHttpServer(undefined, certificate);
  const { post } = createTestClient({ proxy: proxy.url });
  expect((await post(`https://other.example:${port}/`)).error?.code).toBe('bad_certificate');
});

test('a private CA is trusted in addition to the default CAs', async () => {
  const proxy = await startProxy();
  const { port } = await startHttpServer(undefined, certificate);
  const { createTarget, post } = createTestClient({ proxy: proxy.url });
  const { ca } = await createAuthority('Another CA');
  expect((await post(createTarget(`https://hooks.example:${port}/`, { tls: { ca } }))).status).toBe(200);
});

test('a blocked target never reaches the proxy', async () => {
  const { post, dialedAddresses } = createTestClient({
    proxy: (await startProxy()).url,
    resolver: async () => ['10.0.0.7'],
  });
  expect((await post('https://hooks.example/')).error?.code).toBe('blocked_address');
  expect(dialedAddresses).toEqual([]);
});

test("the proxy's status is not reported as the receiver's", async () => {
  const proxy = (await startProxy()).url.replace('p%40ss', 'wrong');
  expect(await createTestClient({ proxy }).post('https://hooks.example/')).toMatchObject({
    status: null,
    error: { code: 'proxy_failed', message: 'The egress proxy returned status 407 for CONNECT' },
  });
});

test.each([
  ['proxy_failed', 20_000, (socket: Socket) => socket.end()],
  ['timeout', 300, () => {}],
])('the socket to a faulty proxy is closed with %s', async (code, timeoutMs, respond) => {
  const { url, sockets } = await startRawServer(respond);
  expect(
    (await createTestClient({ proxy: url }).post('https://hooks.example/', { timeoutMs })).error?.code,
  ).toBe(code);
  await waitUntil(() => expect(sockets.size).toBe(0));
});

test.each(['proxy.example:3128', 'socks5://user:secret@proxy.example'])(
  '%s is rejected at startup',
  (proxy) => {
    expect(() => createTestClient({ proxy })).toThrow('AVISO_EGRESS_PROXY must be a URL such as');
  },
);
