import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createHttpsServer, type ServerOptions } from 'node:https';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterEach } from '@jest/globals';
import {
  GuardedHttpClient,
  type EgressOptions,
  type HttpResult,
  type Target,
  type TargetOptions,
} from '#lib/http-client';

/** Never contacted: `createTestClient` connects to the test's loopback servers regardless of the address. */
export const PUBLIC_ADDRESS = '93.184.215.14';

const testServerPorts = new Set<number>();
const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  testServerPorts.clear();
  await Promise.all(cleanups.splice(0).map(async (cleanup) => cleanup()));
});

async function listenOnLoopback(server: Server) {
  const sockets = new Set<Socket>();
  const stats = { accepted: 0 };
  server.on('connection', (socket) => {
    stats.accepted++;
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  testServerPorts.add(port);
  cleanups.push(() => {
    for (const socket of sockets) socket.destroy();
    return once(server.close(), 'close');
  });
  return { port, url: `http://127.0.0.1:${port}/`, sockets, stats };
}

export type RecordedRequest = IncomingMessage & { body: Buffer };

/** Starts a server that records its requests. With `tls` it serves HTTPS. */
export async function startHttpServer(
  respond: (response: ServerResponse, request: RecordedRequest) => unknown = (response) => response.end(),
  tls?: ServerOptions,
) {
  const requests: RecordedRequest[] = [];
  const server = tls ? createHttpsServer(tls) : createHttpServer();
  server.on('request', (incoming: IncomingMessage, response: ServerResponse) => {
    buffer(incoming).then(
      (body) => {
        const request = Object.assign(incoming, { body });
        requests.push(request);
        respond(response, request);
      },
      () => {},
    );
  });
  return { ...(await listenOnLoopback(server)), requests, server };
}

/** Starts a TCP server that calls `respond` for each chunk. `count` is per connection, and starts at 1. */
export function startRawServer(respond: (socket: Socket, count: number) => unknown) {
  return listenOnLoopback(
    createServer({ noDelay: true }, (socket) => {
      let count = 0;
      socket.on('data', () => respond(socket, ++count));
    }),
  );
}

/** Creates a client with a stub resolver, which can connect only to the servers that this test started. */
export function createTestClient(options: Partial<EgressOptions> = {}) {
  const dialedAddresses: string[] = [];
  const egress = new GuardedHttpClient({
    allow: ['127.0.0.0/8'],
    maxSockets: 100,
    resolver: async () => [PUBLIC_ADDRESS],
    connector: (address, port) => {
      dialedAddresses.push(address);
      return connectToTestServer(port);
    },
    ...options,
  });
  cleanups.push(() => egress.close());

  const createTarget = (url: string, targetOptions: Partial<TargetOptions> = {}) =>
    egress.createTarget({ url, forbiddenHosts: [], ...targetOptions });
  const post = (
    target: string | Target,
    { timeoutMs = 20_000, body = '{}', headers = [] as string[] } = {},
  ) =>
    new Promise<HttpResult>((resolve) => {
      let isCalled = false;
      let hasReturned = false;
      egress.post(
        typeof target === 'string' ? createTarget(target) : target,
        headers,
        Buffer.from(body),
        timeoutMs,
        (result) => {
          if (isCalled || !hasReturned)
            throw new Error('onResult must be called once, after post has returned');
          isCalled = true;
          resolve(result);
        },
      );
      hasReturned = true;
    });
  return { egress, dialedAddresses, createTarget, post };
}

export function connectToTestServer(port: number): Socket {
  if (!testServerPorts.has(port)) throw new Error(`This test has no server on port ${port}`);
  return connect({ host: '127.0.0.1', port, noDelay: true });
}
