import type { FastifyInstance, FastifyReply, FastifyRequest, RouteOptions } from 'fastify';
import type { Metrics } from '#lib/observability';
import { ByteBudget, type Reservation } from './byte-budget.ts';
import { sendProblem } from './problem-filter.ts';
import { Problem } from './problem.ts';

/** Four of the largest bodies, and capacity for small ones beside them. */
const CAPACITY_BYTES = 72 * 1024 * 1024;
const MAX_WAITERS = 256;
const WAIT_TIMEOUT_MS = 25_000;
const RETRY_AFTER_MS = 2000;
const PROGRESS_INTERVAL_MS = 10_000;
const MIN_PROGRESS_BYTES = 64 * 1024;

interface Upload {
  reservation: Reservation;
  progressTimer: NodeJS.Timeout;
}

/** A chunked body may reach `limit`. One that declares more is rejected unread, so it needs nothing. */
function getExpectedBytes({ headers }: FastifyRequest, limit: number): number {
  if (headers['transfer-encoding']) return limit;
  const length = Number(headers['content-length'] ?? 0);
  return length > limit ? 0 : length;
}

/** Ends a stalled upload while other requests wait. The server's `requestTimeout` ends every other slow one. */
function watchProgress({ raw }: FastifyRequest, response: FastifyReply, budget: ByteBudget): NodeJS.Timeout {
  const { socket } = raw;
  let { bytesRead } = socket;
  const checkProgress = () => {
    if (raw.complete || response.sent) return;
    if (budget.hasWaiters && socket.bytesRead - bytesRead < MIN_PROGRESS_BYTES) {
      const detail = `Less than ${MIN_PROGRESS_BYTES} bytes of the body arrived in ${PROGRESS_INTERVAL_MS} ms.`;
      sendProblem(response, new Problem('request_timeout', detail, { headers: { connection: 'close' } }));
    }
    bytesRead = socket.bytesRead;
  };
  // After the poll phase, so that a blocked event loop is not mistaken for a slow client.
  return setInterval(() => setImmediate(checkProgress), PROGRESS_INTERVAL_MS);
}

/** Bounds the bytes of raw bodies in memory. Each is reserved after authentication, before it is read. */
export class UploadLimiter {
  private readonly budget = new ByteBudget(CAPACITY_BYTES, MAX_WAITERS);
  private readonly uploads = new WeakMap<FastifyRequest, Upload>();

  install(server: FastifyInstance, metrics: Metrics): void {
    const help = 'Bytes reserved for the bodies of publish requests that are in progress.';
    metrics.gauge('publish_bytes_in_flight', help, [], (gauge) => gauge.set(this.budget.usedBytes));
    server.addHook('onRoute', (route) => {
      if (route.config?.rawBody) this.addHooks(route, route.config.rawBody.limit);
    });
  }

  private addHooks(route: RouteOptions, limit: number): void {
    route.preParsing = (request, response, _payload, done) => {
      const startUpload = (reservation: Reservation) => {
        this.uploads.set(request, {
          reservation,
          progressTimer: watchProgress(request, response, this.budget),
        });
        done();
      };
      const byteCount = getExpectedBytes(request, limit);
      const reservation = this.budget.tryReserve(byteCount);
      if (reservation) startUpload(reservation);
      else this.waitForCapacity(request, byteCount).then(startUpload, done);
    };
    route.preValidation = (request, _response, done) => {
      this.shrinkReservation(request, (request.body as Buffer | undefined)?.length ?? 0);
      done();
    };
    // Unlike onResponse, this also runs when the client has disconnected.
    route.onSend = (request, _response, _payload, done) => {
      this.shrinkReservation(request, 0);
      done();
    };
  }

  private async waitForCapacity({ raw }: FastifyRequest, byteCount: number): Promise<Reservation> {
    const cancellation = new AbortController();
    const cancel = () => cancellation.abort();
    const timer = setTimeout(cancel, WAIT_TIMEOUT_MS);
    raw.once('close', cancel);
    const reservation = await this.budget.waitForReservation(byteCount, cancellation.signal);
    clearTimeout(timer);
    // A destroyed request emits no more events, so the body parser would never finish.
    if (reservation && !raw.destroyed) return reservation;
    reservation?.shrinkTo(0);
    const detail = `Request bodies in flight are at the limit of ${CAPACITY_BYTES} bytes. Try again.`;
    throw Problem.retryLater('rate_limited', detail, RETRY_AFTER_MS);
  }

  private shrinkReservation(request: FastifyRequest, byteCount: number): void {
    const upload = this.uploads.get(request);
    clearInterval(upload?.progressTimer);
    upload?.reservation.shrinkTo(byteCount);
  }
}
