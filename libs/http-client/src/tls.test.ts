import { createPrivateKey } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import { describe, expect, test } from '@jest/globals';
import { createAuthority } from '../../../tests/support/certificates.ts';
import { startHttpServer, createTestClient } from '../../../tests/support/egress.ts';
import { checkTls } from './tls.ts';

const authority = await createAuthority();
const otherAuthority = await createAuthority('Another CA');
const { ca } = authority;
const serverCertificate = await authority.server(['hooks.example', '127.0.0.1']);
const [firstClient, secondClient] = [await authority.client('first'), await authority.client('second')];

const startMutualTlsServer = (headers = {}) =>
  startHttpServer(
    (response, { socket }) => {
      const peer = socket as TLSSocket;
      response
        .writeHead(200, headers)
        .end(`${String(peer.getPeerCertificate().subject.CN)} ${peer.isSessionReused()}`);
    },
    { ...serverCertificate, ca, requestCert: true },
  );

describe("the receiver's certificate", () => {
  test.each([
    ['hooks.example', 'hooks.example'],
    ['HOOKS.example.', 'hooks.example'],
    ['127.0.0.1', false],
  ])('is trusted through a private CA at %s', async (host, servername) => {
    const { port } = await startHttpServer((response, { socket }) => {
      const peer = socket as TLSSocket;
      response.end(JSON.stringify([peer.servername, peer.alpnProtocol]));
    }, serverCertificate);
    const { createTarget, post } = createTestClient();
    const result = await post(
      createTarget(`https://${host}:${port}`, { tls: { ca: otherAuthority.ca + ca } }),
    );
    expect(JSON.parse(result.excerpt)).toEqual([servername, 'http/1.1']);
  });

  test('is trusted if it is itself in tls.ca', async () => {
    const { port } = await startHttpServer(undefined, serverCertificate);
    const { createTarget, post } = createTestClient();
    const tls = { ca: serverCertificate.cert };
    expect((await post(createTarget(`https://hooks.example:${port}`, { tls }))).status).toBe(200);
  });

  test.each([
    ['issuer certificate', () => otherAuthority.server(['hooks.example'])],
    ['does not match', () => authority.server(['other.example'])],
    ['expired', () => authority.server(['hooks.example'], { notAfter: new Date(Date.now() - 60_000) })],
  ])('is rejected on every attempt with "%s"', async (reason, createCertificate) => {
    const { port, requests } = await startHttpServer(undefined, await createCertificate());
    const { createTarget, post } = createTestClient();
    const target = createTarget(`https://hooks.example:${port}`, { tls: { ca } });
    const error = { code: 'bad_certificate', message: expect.stringContaining(reason) };
    expect([(await post(target)).error, (await post(target)).error]).toEqual([error, error]);
    expect(requests).toEqual([]);
  });

  test("is not trusted because of another endpoint's CA, connection or session", async () => {
    const { port } = await startHttpServer(undefined, serverCertificate);
    const { createTarget, post } = createTestClient();
    const url = `https://hooks.example:${port}`;
    expect((await post(createTarget(url, { tls: { ca } }))).status).toBe(200);
    expect((await post(url)).error?.code).toBe('bad_certificate');
    expect((await post(createTarget(url, { tls: { ca: otherAuthority.ca } }))).error?.code).toBe(
      'bad_certificate',
    );
    const otherName = createTarget(`https://other.example:${port}`, { tls: { ca } });
    expect((await post(otherName)).error?.code).toBe('bad_certificate');
  });

  test('is absent on a plain HTTP port, which fails with tls_failed', async () => {
    const { port } = await startHttpServer();
    expect((await createTestClient().post(`https://hooks.example:${port}`)).error?.code).toBe('tls_failed');
  });
});

describe('a client certificate', () => {
  test('shares connections only with equal TLS options', async () => {
    const { port, stats } = await startMutualTlsServer();
    const { createTarget, post } = createTestClient();
    const peerDescriptions = [];
    for (const client of [firstClient, secondClient, firstClient, secondClient]) {
      peerDescriptions.push(
        (await post(createTarget(`https://hooks.example:${port}`, { tls: { ...client, ca } }))).excerpt,
      );
    }
    expect(peerDescriptions).toEqual(['first false', 'second false', 'first false', 'second false']);
    expect(stats.accepted).toBe(2);
  });

  test('resumes its own session on a new connection', async () => {
    const { port } = await startMutualTlsServer({ connection: 'close' });
    const { createTarget, post } = createTestClient();
    const peerDescriptions = [];
    for (const client of [firstClient, secondClient, firstClient, secondClient]) {
      peerDescriptions.push(
        (await post(createTarget(`https://hooks.example:${port}`, { tls: { ...client, ca } }))).excerpt,
      );
    }
    expect(peerDescriptions).toEqual(['first false', 'second false', 'first true', 'second true']);
  });

  test('that is missing or invalid fails the attempt', async () => {
    const { port } = await startMutualTlsServer();
    const { createTarget, post } = createTestClient();
    const url = `https://hooks.example:${port}`;
    expect((await post(createTarget(url, { tls: { ca } }))).error).toEqual({
      code: 'tls_failed',
      message: expect.stringContaining('certificate required'),
    });
    expect((await post(createTarget(url, { tls: { cert: firstClient.cert } }))).error?.code).toBe(
      'invalid_tls',
    );
  });

  test.each([
    ['saved on Windows', (pem: string) => `\uFEFF${pem.replaceAll('\n', '\r\n')}`],
    ['indented', (pem: string) => pem.replace(/^/gm, '    ')],
    ['with notes and no last line break', (pem: string) => `Bag Attributes\n  name: x\n${pem.trim()}`],
  ])('is accepted when %s', async (_, reformatPem) => {
    const { port } = await startMutualTlsServer();
    const { createTarget, post } = createTestClient();
    const tls = {
      cert: reformatPem(firstClient.cert + ca),
      key: reformatPem(firstClient.key),
      ca: reformatPem(ca),
    };
    checkTls(tls);
    expect((await post(createTarget(`https://hooks.example:${port}`, { tls }))).excerpt).toBe('first false');
  });
});

const encryptedKey = createPrivateKey(firstClient.key)
  .export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'x' })
  .toString();

test.each([
  ['must be set together', { cert: firstClient.cert }],
  ['must be set together', { key: firstClient.key }],
  ['tls.key is not the key of the first certificate', { cert: firstClient.cert, key: secondClient.key }],
  ['tls.key must be a private key with no passphrase', { cert: firstClient.cert, key: encryptedKey }],
  ['tls.cert must be one or more certificates', { cert: firstClient.key, key: firstClient.key }],
  ['tls.ca must be one or more certificates', { ca: 'hello' }],
  ['tls.ca must be one or more certificates', { ca: ca + ca.replace(/\n.{8}/, '\n') }],
  ['tls.ca is larger than 65536 bytes', { ca: ca.repeat(200) }],
])('checkTls throws "%s" (%#)', (message, tls) => {
  expect(() => checkTls(tls)).toThrow(
    expect.objectContaining({ code: 'invalid_tls', message: expect.stringContaining(message) }),
  );
});
