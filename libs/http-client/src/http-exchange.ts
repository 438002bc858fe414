import type { Dispatcher } from 'undici';
import type { ConnectionPool } from './connection-pool.ts';
import type { Connection } from './connection.ts';
import type { HttpDestination } from './destination.ts';
import { classifyError, createTimeoutFailure, type RequestFailure, SHUTDOWN_FAILURE } from './errors.ts';
import { createFailedResult, decodeExcerpt, type ResultCallback } from './http-result.ts';

/** A body up to this size is drained so that its connection can be reused. A larger one closes the connection. */
export const MAX_RESPONSE_BODY_BYTES = 64 * 1024;

/** A stale keep-alive connection fails within a round trip. A later failure is attributed to the receiver. */
const MAX_STALE_DETECTION_MS = 2000;

type Controller = Dispatcher.DispatchController;

/** One POST request and its response, with one deadline. `onResult` is called once, and never synchronously. */
export class HttpExchange implements Dispatcher.DispatchHandler {
  private readonly startedAt = performance.now();
  private readonly request: Dispatcher.DispatchOptions;
  private connection: Connection | null = null;
  private deadlineTimer: NodeJS.Timeout | null = null;
  private hasResponseStarted = false;
  private status: number | null = null;
  private retryAfter: string | null = null;
  private bodyPrefix: Buffer | null = null;
  private receivedBodyBytes = 0;
  private isComplete = false;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly destination: HttpDestination,
    headers: string[],
    body: Buffer,
    private readonly maxExcerptBytes: number,
    private readonly onResult: ResultCallback,
  ) {
    this.request = { method: 'POST', path: destination.path, headers, body };
  }

  start(timeoutMs: number): void {
    if (this.pool.isClosed) return this.completeExchange(SHUTDOWN_FAILURE);
    this.deadlineTimer = setTimeout(HttpExchange.handleTimeout, timeoutMs, this);
    this.dispatchRequest(this.pool.acquireConnection(this.destination));
  }

  onRequestStart(): void {}

  onResponseStarted(): void {
    this.hasResponseStarted = true;
  }

  onResponseStart(_: Controller, status: number, headers: NodeJS.Dict<string | string[]>): void {
    if (status < 200) return;
    this.status = status;
    const retryAfter = headers['retry-after'];
    if (retryAfter) this.retryAfter = (typeof retryAfter === 'string' ? retryAfter : retryAfter[0]!).trim();
  }

  onResponseData(_: Controller, chunk: Buffer): void {
    if (this.receivedBodyBytes < this.maxExcerptBytes) {
      this.bodyPrefix = this.bodyPrefix ? Buffer.concat([this.bodyPrefix, chunk]) : chunk;
    }
    this.receivedBodyBytes += chunk.length;
    if (this.receivedBodyBytes > MAX_RESPONSE_BODY_BYTES) {
      this.completeExchange({
        code: 'invalid_reply',
        message: `The response body exceeds ${MAX_RESPONSE_BODY_BYTES} bytes`,
      });
    }
  }

  onResponseEnd(): void {
    this.completeExchange(null);
  }

  onResponseError(_: Controller, error: Error): void {
    if (this.isComplete) return;
    const failure = classifyError(error);
    if (!this.isStaleConnectionFailure(failure)) return this.completeExchange(failure);
    this.connection?.close();
    this.dispatchRequest(this.pool.openConnection(this.destination));
  }

  private dispatchRequest(connection: Connection): void {
    this.connection = connection;
    connection.client.dispatch(this.request, this);
  }

  private isStaleConnectionFailure({ code }: RequestFailure): boolean {
    return (
      (code === 'connection_closed' || code === 'connection_reset') &&
      this.connection!.isReused &&
      !this.hasResponseStarted &&
      !this.pool.isClosed &&
      performance.now() - this.startedAt < MAX_STALE_DETECTION_MS
    );
  }

  /** After a blocked event loop, timers run before I/O. Deferring lets a response that arrived in time be read. */
  private static handleTimeout(this: void, exchange: HttpExchange): void {
    setImmediate(() => exchange.completeExchange(createTimeoutFailure(exchange.connection!.phase)));
  }

  private completeExchange(failure: RequestFailure | null): void {
    if (this.isComplete) return;
    this.isComplete = true;
    if (this.deadlineTimer) clearTimeout(this.deadlineTimer);
    // undici calls the handler from inside its parser, which must return before `onResult` sends another request.
    process.nextTick(HttpExchange.reportResult, this, failure);
  }

  private static reportResult(this: void, exchange: HttpExchange, failure: RequestFailure | null): void {
    const { connection, status, retryAfter, bodyPrefix, onResult } = exchange;
    const now = performance.now();
    // A receiver that rejects a request early may never read the rest of its body, which would block the next one.
    if (failure || (status! >= 300 && connection!.hasPendingWrites)) connection?.close();
    else exchange.pool.releaseConnection(connection!, now);

    const durationMs = Math.round(now - exchange.startedAt);
    if (status === null) return onResult(createFailedResult(failure!, durationMs));
    const excerpt = bodyPrefix ? decodeExcerpt(bodyPrefix, exchange.maxExcerptBytes) : '';
    onResult({ status, retryAfter, excerpt, error: null, durationMs });
  }
}
