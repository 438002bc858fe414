import { Socket } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  connectToTestServer,
  startHttpServer,
  startRawServer,
  createTestClient,
} from '../../../tests/support/egress.ts';
import { waitUntil } from '../../../tests/support/wait-until.ts';

const OK_RESPONSE = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';
const CONTINUE_RESPONSE = 'HTTP/1.1 100 Continue\r\n\r\n';

function writeSlowly(socket: Socket, text: string, intervalMs: number) {
  let index = 0;
  const timer = setInterval(() => index < text.length && socket.write(text[index++]!), intervalMs);
  socket.on('close', () => clearInterval(timer));
}

function createFailingSocket(code?: string) {
  const socket = new Socket();
  process.nextTick(() => socket.destroy(Object.assign(new Error('something odd'), { code })));
  return socket;
}

describe('the request', () => {
  test('carries its path, headers and body unchanged', async () => {
    const { port, requests } = await startHttpServer((response) => response.writeHead(202).end('obrigado'));
    const { createTarget, post } = createTestClient({ resolver: async () => ['127.0.0.1'] });
    const body = '{"zz":1, "10":2,"id":9007199254740993,"p":1.10,"t":"ação \\u0000"}';
    const target = createTarget(`http://a_b.example:${port}/x%2Fy/../z?sig=a%2Bb&q='`, {
      headers: { 'X-Key': 'k' },
    });

    expect(await post(target, { body, headers: ['X-Signature', 't=1,v1=a'] })).toEqual({
      status: 202,
      retryAfter: null,
      excerpt: 'obrigado',
      error: null,
      durationMs: expect.any(Number),
    });
    expect(requests[0]!.url).toBe("/x%2Fy/../z?sig=a%2Bb&q='");
    expect(requests[0]!.body.toString()).toBe(body);
    expect(requests[0]!.rawHeaders).toEqual([
      'host',
      `a_b.example:${port}`,
      'connection',
      'keep-alive',
      'X-Signature',
      't=1,v1=a',
      'X-Key',
      'k',
      'User-Agent',
      'Aviso',
      'Accept',
      '*/*',
      'content-length',
      String(Buffer.byteLength(body)),
    ]);
  });

  test("has the contract's or the endpoint's value instead of a default header", async () => {
    const { url, requests } = await startHttpServer();
    const { createTarget, post } = createTestClient();
    const overriding = createTarget(url, {
      headerNames: new Set(['user-agent']),
      headers: { ACCEPT: 'text/plain' },
    });
    await post(overriding, { headers: ['User-Agent', 'Acme/1'] });
    expect({ ...requests[0]!.headersDistinct }).toMatchObject({
      'user-agent': ['Acme/1'],
      accept: ['text/plain'],
    });
  });

  test("sends a URL's credentials as the one Authorization header", async () => {
    const { port, requests } = await startHttpServer();
    const { egress, createTarget, post } = createTestClient();
    const inputUrl = `http://user:p%40ss@127.0.0.1:${port}/`;
    const { url, basic } = await egress.checkUrl(inputUrl, []);
    await post(createTarget(url, { basic, headers: { Authorization: 'other' } }));
    await post(inputUrl);
    const expected = [`Basic ${btoa('user:p@ss')}`];
    expect(requests.map((request) => request.headersDistinct.authorization)).toEqual([expected, expected]);
  });

  test('is not sent if its target or a header is invalid', async () => {
    const { url, requests } = await startHttpServer();
    const { createTarget, post } = createTestClient();
    expect((await post('not a URL')).error?.code).toBe('invalid_url');
    expect((await post(createTarget(url, { headers: { host: 'x' } }))).error?.code).toBe('invalid_headers');
    expect((await post(url, { headers: ['x-type', 'a\r\nb: c'] })).error?.code).toBe('invalid_headers');
    expect(requests).toEqual([]);
  });

  test('does not follow a redirect', async () => {
    const { url, requests } = await startHttpServer((response) =>
      response.writeHead(307, { location: '/b' }).end(),
    );
    expect((await createTestClient().post(url)).status).toBe(307);
    expect(requests).toHaveLength(1);
  });
});

describe('the response status is reported', () => {
  test.each([
    ['10 MB', Buffer.alloc(10_000_000, 'x'), 'x'.repeat(1024)],
    ['a character that spans the excerpt limit', Buffer.from('€'.repeat(400)), '€'.repeat(341)],
    ['invalid UTF-8', Buffer.alloc(2000, 0xff), '\uFFFD'.repeat(341)],
    ['NUL', Buffer.from('a\0b'), 'a\uFFFDb'],
    ['gzip', gzipSync('hello'), expect.stringMatching(/^[^\0]+$/)],
  ])('with a body of %s', async (name, body, excerpt) => {
    const headers = name === 'gzip' ? { 'content-encoding': 'gzip' } : {};
    const { url, requests } = await startHttpServer((response) => response.writeHead(200, headers).end(body));
    expect(await createTestClient().post(url)).toMatchObject({ status: 200, excerpt, error: null });
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['that is truncated', 'content-length: 100\r\n\r\npart'],
    ['with a malformed chunk', 'transfer-encoding: chunked\r\n\r\n4\r\npart\r\nzz\r\n'],
    ['that ends with the connection', '\r\npart'],
  ])('without a second request for a body %s', async (_, rest) => {
    const { url, stats } = await startRawServer((socket, count) =>
      count === 1 ? socket.write(OK_RESPONSE) : socket.end(`HTTP/1.1 201 Created\r\n${rest}`),
    );
    const { post } = createTestClient();
    await post(url);
    expect(await post(url)).toMatchObject({ status: 201, excerpt: 'part', error: null });
    expect(stats.accepted).toBe(1);
  });

  test('if it arrives before the request has been read', async () => {
    const { url } = await startRawServer((socket) =>
      socket.pause().write('HTTP/1.1 413 Too Large\r\ncontent-length: 0\r\n\r\n'),
    );
    const { post } = createTestClient();
    const body = 'x'.repeat(8_000_000);
    expect((await post(url, { body })).status).toBe(413);
    expect((await post(url)).status).toBe(413);
  });

  test('at the deadline if the body never ends', async () => {
    const { url, sockets } = await startHttpServer((response) => response.write('part'));
    const result = await createTestClient().post(url, { timeoutMs: 2000 });
    expect(result).toMatchObject({ status: 200, excerpt: 'part', error: null });
    await waitUntil(() => expect(sockets.size).toBe(0));
  });

  test.each([
    ['in one write', (socket: Socket) => socket.write(CONTINUE_RESPONSE + OK_RESPONSE)],
    ['a byte at a time', (socket: Socket) => writeSlowly(socket, CONTINUE_RESPONSE + OK_RESPONSE, 1)],
    [
      'among other 1xx responses',
      (socket: Socket) =>
        socket.write(`${CONTINUE_RESPONSE}HTTP/1.1 103 Hints\r\n\r\n${CONTINUE_RESPONSE}${OK_RESPONSE}`),
    ],
  ])('after an unsolicited 100 Continue %s', async (_, respond) => {
    const { url, stats } = await startRawServer(respond);
    const { post } = createTestClient();
    expect(await post(url)).toMatchObject({ status: 200, excerpt: 'ok' });
    expect(await post(url)).toMatchObject({ status: 200, excerpt: 'ok' });
    expect(stats.accepted).toBe(1);
  });

  test('if it arrived in time while the event loop was blocked', async () => {
    const { url } = await startRawServer((socket, count) => {
      socket.write(OK_RESPONSE);
      if (count === 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
    });
    const { post } = createTestClient();
    await post(url);
    expect((await post(url, { timeoutMs: 1000 })).status).toBe(200);
  });

  test.each([['120'], ['-1'], ['abc'], ['Wed, 21 Oct 2099 07:28:00 GMT'], ['5', '9']])(
    'with its first Retry-After, %s',
    async (...values) => {
      const { url } = await startHttpServer((response) =>
        response.writeHead(429, { 'retry-after': values }).end(),
      );
      expect(await createTestClient().post(url)).toMatchObject({ status: 429, retryAfter: values[0] });
    },
  );
});

describe('the deadline', () => {
  const matchTimeout = (phase: string) => ({ code: 'timeout', message: expect.stringContaining(phase) });

  test.each([
    ['a request with no response', () => {}],
    [
      'a response with slow headers',
      (socket: Socket) => writeSlowly(socket, `HTTP/1.1 200 OK\r\nx: ${'y'.repeat(9000)}`, 5),
    ],
    ['a 100 Continue with no final response', (socket: Socket) => socket.write(CONTINUE_RESPONSE)],
  ])('aborts %s', async (_, respond) => {
    const { url, sockets } = await startRawServer(respond);
    const { egress, post } = createTestClient();
    const result = await post(url, { timeoutMs: 300 });
    expect(result).toMatchObject({ status: null, error: { code: 'timeout' } });
    expect(result.durationMs).toBeGreaterThanOrEqual(298);
    expect(egress.openSocketCount).toBe(0);
    await waitUntil(() => expect(sockets.size).toBe(0));
  });

  test('aborts a connection that never completes', async () => {
    const socket = new Socket();
    const { post } = createTestClient({ connector: () => socket });
    expect((await post('https://a.example', { timeoutMs: 50 })).error).toEqual(
      matchTimeout('the connection'),
    );
    await waitUntil(() => expect(socket.destroyed).toBe(true));
  });

  test('aborts a TLS handshake that never completes', async () => {
    const { port, sockets } = await startRawServer(() => {});
    const result = await createTestClient().post(`https://a.example:${port}`, { timeoutMs: 1500 });
    expect(result.error).toEqual(matchTimeout('the TLS handshake'));
    await waitUntil(() => expect(sockets.size).toBe(0));
  });

  test('aborts an attempt during its DNS lookup', async () => {
    const lookup = Promise.withResolvers<string[]>();
    const { post, dialedAddresses } = createTestClient({ resolver: () => lookup.promise });
    expect((await post('https://a.example', { timeoutMs: 50 })).error).toEqual(matchTimeout('DNS'));
    lookup.resolve(['127.0.0.1']);
    await new Promise((resolve) => setImmediate(resolve));
    expect(dialedAddresses).toEqual([]);
  });
});

describe('a failure gets a stable code', () => {
  test.each([
    ['connection_reset', (socket: Socket) => socket.resetAndDestroy()],
    ['connection_closed', (socket: Socket) => socket.end()],
    ['connection_closed', (socket: Socket) => socket.end('HTTP/1.1 200 OK\r\ncontent-')],
    ['invalid_reply', (socket: Socket) => socket.end('HTTP/1.1 000 X\r\n\r\n')],
    ['invalid_reply', (socket: Socket) => socket.end('SSH-2.0-OpenSSH\r\n')],
    [
      'invalid_reply',
      (socket: Socket) => socket.write(`HTTP/1.1 200 OK\r\nx: ${'y'.repeat(70_000)}\r\n\r\n`),
    ],
  ])('%s from the receiver, after one connection (%#)', async (code, respond) => {
    const { url, stats } = await startRawServer(respond);
    expect(await createTestClient().post(url)).toMatchObject({ status: null, excerpt: '', error: { code } });
    expect(stats.accepted).toBe(1);
  });

  test.each([
    ['ECONNREFUSED', 'connection_refused', 'The connection was refused'],
    ['ENETUNREACH', 'unreachable', 'The host could not be reached (ENETUNREACH)'],
    ['EMFILE', 'request_failed', 'The request failed: EMFILE'],
    [undefined, 'request_failed', 'The request failed: something odd'],
  ])('%s from the network', async (cause, code, message) => {
    const { post } = createTestClient({ connector: () => createFailingSocket(cause) });
    expect((await post('https://a.example')).error).toEqual({ code, message });
  });

  test('for arbitrary response bytes', async () => {
    let text = '';
    const { url } = await startRawServer((socket) => socket.end(text, 'latin1'));
    const { egress, post } = createTestClient();
    const head = fc
      .tuple(
        fc.constantFrom('HTTP/1.1', 'HTTP/1.0', 'HTTP/9'),
        fc.constantFrom('000', '099', '100', '101', '102', '200', '204', '304', '999'),
        fc.subarray(
          [
            'content-length: 3',
            'content-length: 0',
            'transfer-encoding: chunked',
            'connection: close',
            'connection: upgrade',
            'upgrade: x',
            'keep-alive: timeout=0',
            '__proto__: a',
            'retry-after: \xff',
          ],
          { maxLength: 3 },
        ),
      )
      .map(([version, status, headers]) => [`${version} ${status} X`, ...headers, '', ''].join('\r\n'));
    const fragment = fc.oneof(head, head, fc.constantFrom('abc', '\0', '\r\n', '0\r\n\r\n', 'HTTP/1.1 2'));
    await fc.assert(
      fc.asyncProperty(fc.array(fragment, { minLength: 1, maxLength: 3 }), async (fragments) => {
        text = fragments.join('');
        const { status, error } = await post(url);
        expect(status === null).toBe(error !== null);
        expect(error?.code ?? 'none').toMatch(/^(none|invalid_reply|connection_closed|connection_reset)$/);
      }),
      { seed: 1, numRuns: 300 },
    );
    await waitUntil(() => expect(egress.openSocketCount).toBe(0));
  });
});

describe("a host's next address is tried", () => {
  test.each([
    ['refuses the connection', () => createFailingSocket('ECONNREFUSED')],
    ['does not respond', () => new Socket()],
  ])('when the first %s', async (_, createFirstSocket) => {
    const { port } = await startHttpServer();
    const { post } = createTestClient({
      resolver: async () => ['127.0.0.2', '127.0.0.1'],
      connector: (address) => (address === '127.0.0.1' ? connectToTestServer(port) : createFirstSocket()),
    });
    expect((await post(`http://a.example:${port}`)).status).toBe(200);
  });
});

describe('a keep-alive connection that the receiver has dropped', () => {
  test.each([
    ['closed', (socket: Socket) => socket.end()],
    ['reset', (socket: Socket) => socket.resetAndDestroy()],
  ])('is replaced immediately when %s', async (_, dropConnection) => {
    const { url, stats } = await startRawServer((socket, count) =>
      count === 1 ? socket.write(OK_RESPONSE) : dropConnection(socket),
    );
    const { post } = createTestClient();
    await Promise.all([post(url), post(url)]);
    expect((await post(url)).status).toBe(200);
    expect(stats.accepted).toBe(3);
  });

  test('is replaced only once', async () => {
    let requestCount = 0;
    const { url } = await startRawServer((socket) =>
      ++requestCount === 1 ? socket.write(OK_RESPONSE) : socket.end(),
    );
    const { post } = createTestClient();
    await post(url);
    expect((await post(url)).error?.code).toBe('connection_closed');
    expect(requestCount).toBe(3);
  });

  test('fails no attempt when every response is followed by a close', async () => {
    const { url } = await startRawServer((socket) => socket.end(OK_RESPONSE));
    const { post } = createTestClient();
    for (let index = 0; index < 30; index++) expect((await post(url)).status).toBe(200);
  });
});
