import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { waitUntil } from './wait-until.ts';

export interface ReceivedRequest {
  method: string;
  /** Without the query. */
  path: string;
  /** The path and query as they were sent. */
  url: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  /** Alternating names and values, with the order and case in which they were sent. */
  rawHeaders: string[];
  body: Buffer;
  text: string;
  // oxlint-disable-next-line typescript/no-explicit-any
  readonly json: any;
  /** Real time, independent of the stack's clock. */
  at: number;
  /** For completing a request that was scripted to `hang`, or inspecting its socket. */
  response: http.ServerResponse;
}

type FixedResponse =
  | number
  | { status?: number; headers?: http.OutgoingHttpHeaders; body?: string | Buffer }
  | 'hang'
  | 'reset';

/** A function that writes to `request.response` by itself returns nothing. */
export type ScriptedResponse =
  | FixedResponse
  | ((request: ReceivedRequest) => FixedResponse | void | Promise<FixedResponse | void>);

/** A customer's server on loopback. It records every request, and responds with 200 by default. */
export class Receiver {
  private readonly requests: ReceivedRequest[] = [];
  private readonly consumed = new Set<ReceivedRequest>();
  private readonly scripts = new Map<string, ScriptedResponse[]>();

  constructor(
    readonly server: http.Server,
    readonly origin: string,
  ) {
    server.on('request', (request, response) => {
      buffer(request).then(
        (body) => this.respond(createReceivedRequest(request, body, response)),
        () => response.destroy(),
      );
    });
  }

  getUrl(path = '/'): string {
    return this.origin + path;
  }

  /** Sets the responses to the next requests to `path`, in order. The last one repeats. */
  setResponses(path: string, ...responses: ScriptedResponse[]): void {
    this.scripts.set(path, responses);
  }

  /** Returns the requests received so far, at `path` or at any path. */
  getRequests(path?: string): ReceivedRequest[] {
    return this.requests.filter((request) => path === undefined || request.path === path);
  }

  /** Waits for the oldest request that no call of `takeNextRequest` has returned yet. */
  takeNextRequest(path?: string, timeoutMs?: number): Promise<ReceivedRequest> {
    return waitUntil(() => {
      const request = this.getRequests(path).find((candidate) => !this.consumed.has(candidate));
      if (!request) throw new Error(`No further request arrived at ${path ?? this.origin}`);
      this.consumed.add(request);
      return request;
    }, timeoutMs);
  }

  /** Waits for `count` requests in all, and returns every one that has arrived. */
  waitForRequests(count: number, path?: string, timeoutMs?: number): Promise<ReceivedRequest[]> {
    return waitUntil(() => {
      const requests = this.getRequests(path);
      if (requests.length >= count) return requests;
      throw new Error(`${requests.length} of ${count} requests arrived at ${path ?? this.origin}`);
    }, timeoutMs);
  }

  /** Stop it before the stack, which waits for the requests that hang. */
  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async respond(request: ReceivedRequest): Promise<void> {
    this.requests.push(request);
    const script = this.scripts.get(request.path) ?? [];
    const scripted = (script.length > 1 ? script.shift() : script[0]) ?? 200;
    const result = typeof scripted === 'function' ? await scripted(request) : scripted;
    const { response } = request;
    if (result === undefined || result === 'hang') return;
    if (result === 'reset') response.destroy();
    else if (typeof result === 'number') response.writeHead(result).end();
    else response.writeHead(result.status ?? 200, result.headers).end(result.body);
  }
}

function createReceivedRequest(
  request: http.IncomingMessage,
  body: Buffer,
  response: http.ServerResponse,
): ReceivedRequest {
  const received = {
    method: request.method!,
    path: request.url!.split('?')[0]!,
    url: request.url!,
    headers: { ...request.headers } as Record<string, string>,
    rawHeaders: [...request.rawHeaders],
    body,
    text: body.toString(),
    get json() {
      return JSON.parse(this.text);
    },
    at: Date.now(),
    response,
  };
  // Non-enumerable, so that a failed test's diff omits them.
  return Object.defineProperties(received, { response: { enumerable: false }, json: { enumerable: false } });
}

/** With `tls` (see certificates.ts) it serves HTTPS. */
export async function startReceiver(options: { tls?: https.ServerOptions; port?: number } = {}) {
  const server = options.tls ? https.createServer(options.tls) : http.createServer();
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return new Receiver(server, `${options.tls ? 'https' : 'http'}://127.0.0.1:${port}`);
}
