import type { Cancel } from '#lib/common';
import type { QueuedDelivery, PageRequest } from '#lib/database';
import { FROM_START } from '#lib/wakeups';
import type { Capacity } from '../limits/capacity.ts';
import { EndpointQuota } from '../limits/endpoint-quota.ts';
import { RateLimiter } from '../limits/rate-limiter.ts';
import { type CalendarTime, type MonotonicTime, NEVER } from '../time.ts';
import type { EndpointConfig } from './endpoint-config.ts';
import { ReadAheadEstimator } from './read-ahead-estimator.ts';

/** Longer than the usual interval between two overdue scans, each of which retries a blocked queue. */
const BLOCKED_STATE_MS = 30_000;

export interface PrefetchedDelivery {
  readonly row: QueuedDelivery;
  readonly body: Buffer;
  /** When the query that read the row and its authorization began. */
  readonly authorizedAt: MonotonicTime;
}

interface Claim {
  readonly row: QueuedDelivery;
  /** Set if a later fetch saw the row with another due time, after a resend. */
  requeuedDueAt: CalendarTime | undefined;
}

/**
 * One endpoint's state in the dispatcher: a cursor into its rows of the `queue` table, the rows that it has
 * claimed, and a prefetch buffer. A row is claimed from its fetch until its result is written, or until it is
 * dropped unsent. A claimed row is never fetched into the buffer again.
 */
export class EndpointQueue {
  readonly quota: EndpointQuota;
  readonly rateLimiter = new RateLimiter();

  private readonly readAhead = new ReadAheadEstimator();
  /** By `seq`. */
  private readonly claims = new Map<number, Claim>();
  private readonly buffer: PrefetchedDelivery[] = [];
  private cursorDueAt: CalendarTime = Number.MAX_SAFE_INTEGER;
  private cursorSeq = 0;
  /** Whether the table may have due rows after the cursor. */
  private hasMoreRows = false;
  /** Infinite during a fetch. */
  private fetchEndedAt = NEVER;
  private loadedConfig: EndpointConfig | undefined;
  private isConfigUnverified = false;
  private cancelTimer: Cancel | undefined;
  private idleAt = NEVER;
  private blockedAt = NEVER;

  constructor(
    readonly endpoint: number,
    capacity: Capacity,
  ) {
    this.quota = new EndpointQuota(capacity);
  }

  /** Undefined until the first fetch has loaded it. */
  get configVersion(): number | undefined {
    return this.loadedConfig?.version;
  }

  get config(): EndpointConfig {
    if (!this.loadedConfig) throw new Error(`The configuration of endpoint ${this.endpoint} is not loaded`);
    return this.loadedConfig;
  }

  get isIdle(): boolean {
    return this.claims.size === 0 && !this.hasMoreRows;
  }

  /** Whether it waits for its rate limiter. */
  get isWaiting(): boolean {
    return this.cancelTimer !== undefined;
  }

  get needsFetch(): boolean {
    if (!this.hasMoreRows || this.isWaiting) return false;
    if (this.isConfigUnverified) return true;
    return this.loadedConfig?.ordered
      ? this.claims.size === 0
      : this.buffer.length <= this.readAhead.rowCount / 2;
  }

  /** Whether the next fetch must run even without a free slot, to detect a changed URL or limit. */
  get needsConfigCheck(): boolean {
    return this.isConfigUnverified;
  }

  /** Whether a request is in flight or its result is unwritten. */
  get hasUnsettledDeliveries(): boolean {
    return this.claims.size > this.buffer.length;
  }

  get nextDelivery(): PrefetchedDelivery | undefined {
    return this.buffer[0];
  }

  /** Whether a recent fetch returned deliveries that cannot be sent. */
  isBlocked(now: MonotonicTime): boolean {
    return now - this.blockedAt < BLOCKED_STATE_MS;
  }

  /** Whether a due delivery that existed at `time` needs no wake-up message. */
  wasActiveSince(time: MonotonicTime): boolean {
    return !this.isIdle || this.idleAt >= time || this.isBlocked(time);
  }

  /** The time since it last had deliveries or a pending rate limit interval. */
  getIdleDurationMs(now: MonotonicTime): number {
    return now - Math.max(this.idleAt, this.rateLimiter.nextStartAt);
  }

  markIdle(now: MonotonicTime): void {
    this.idleAt = now;
  }

  markBlocked(now: MonotonicTime): void {
    this.blockedAt = now;
  }

  setConfig(config: EndpointConfig, acquiredAt: MonotonicTime): void {
    if (this.loadedConfig && this.loadedConfig.url !== config.url) {
      this.quota.resetAdaptiveLimit();
      this.rateLimiter.setThrottle(null);
    }
    this.loadedConfig = config;
    this.quota.setMaxConcurrency(config.maxConcurrency);
    this.rateLimiter.setRate(config.rateLimit, acquiredAt);
  }

  /** Makes the next fetch include the rows due at `dueAt`. `FROM_START` also signals a changed endpoint. */
  wake(dueAt: CalendarTime): void {
    this.rewindCursor(dueAt);
    if (dueAt !== FROM_START) return;
    this.cancelWait();
    this.dropBuffer();
    this.isConfigUnverified = this.loadedConfig !== undefined;
  }

  /** Stops a queue that may not send, until the next `wake`. Requests in flight are not affected. */
  halt(): void {
    this.dropBuffer();
    this.cancelWait();
    this.hasMoreRows = false;
  }

  /** Suspends fetching and sending until `cancelWait`, which also calls `cancelTimer`. */
  beginWait(cancelTimer: Cancel): void {
    this.cancelTimer = cancelTimer;
  }

  cancelWait(): void {
    this.cancelTimer?.();
    this.cancelTimer = undefined;
  }

  /** How many rows to fetch for `freeSlots` and the read-ahead. Undefined if no fetch is useful. */
  planFetchSize(freeSlots: number, now: MonotonicTime): number | undefined {
    if (!this.hasMoreRows) return undefined;
    const isUnresponsive = this.quota.isUnresponsive(now);
    let rowCount = 0;
    if (freeSlots > 0 || (this.quota.inFlightCount > 0 && !isUnresponsive)) {
      const readAheadCount = isUnresponsive ? 0 : this.readAhead.updateEstimate(now);
      rowCount = Math.min(freeSlots + readAheadCount - this.buffer.length, this.quota.estimateBodyCapacity());
    }
    if (rowCount > 0) return rowCount;
    return this.isConfigUnverified ? 0 : undefined;
  }

  /** Returns the request for `rowCount` unclaimed rows. Call `endFetch` whether or not it succeeds. */
  beginFetch(rowCount: number): PageRequest {
    this.fetchEndedAt = Infinity as MonotonicTime;
    const size = rowCount > 0 ? rowCount + this.countClaimsAfterCursor() : 0;
    return { endpoint: this.endpoint, afterDueAt: this.cursorDueAt, afterSeq: this.cursorSeq, size };
  }

  endFetch(now: MonotonicTime): void {
    this.fetchEndedAt = now;
  }

  markConfigVerified(): void {
    this.isConfigUnverified = false;
  }

  /** Returns false if the rows of `request` must be ignored. Otherwise it adopts the stored `throttledUntil`. */
  acceptFetchResult(request: PageRequest, throttledUntil: CalendarTime | null): boolean {
    // A buffer that was dropped during the fetch has rewound the cursor to rows that the result lacks.
    if (this.cursorDueAt !== request.afterDueAt || this.cursorSeq !== request.afterSeq) return false;
    if (this.claims.size > 0) return !this.config.ordered;
    // With no unwritten result, the stored value is the current one.
    this.rateLimiter.setThrottle(throttledUntil);
    return true;
  }

  /** Call it after every one of the `rowCount` fetched rows was claimed or skipped. */
  completeFetchResult(request: PageRequest, rowCount: number): void {
    this.hasMoreRows = rowCount >= (this.config.ordered ? 1 : request.size);
  }

  /** Returns true, and advances the cursor, if the row is already claimed. */
  skipIfClaimed(row: QueuedDelivery): boolean {
    const claim = this.claims.get(row.seq);
    if (!claim) return false;
    if (claim.row.dueAt !== row.dueAt) claim.requeuedDueAt = row.dueAt;
    this.advanceCursor(row);
    return true;
  }

  /** Returns false, and claims nothing, if there is no memory for the row's body. */
  claimForSending(row: QueuedDelivery, now: MonotonicTime): boolean {
    if (!this.quota.reserveBytes(row.bodyBytes, now)) return false;
    this.claimRow(row);
    return true;
  }

  claimForDiscarding(row: QueuedDelivery): void {
    this.claimRow(row);
    this.readAhead.recordConsumed();
  }

  /** Adds a row that `claimForSending` has claimed to the buffer. */
  enqueue(delivery: PrefetchedDelivery): void {
    this.buffer.push(delivery);
  }

  /** Removes the next delivery from the buffer. It stays claimed until `settleClaim`. */
  dequeue(now: MonotonicTime): PrefetchedDelivery {
    this.readAhead.recordConsumed();
    this.rateLimiter.recordStart(now);
    return this.buffer.shift()!;
  }

  /** Reverts `claimForSending`, so that the next fetch returns the row again. */
  releaseClaim(row: QueuedDelivery): void {
    this.removeUnsentClaim(row);
    this.rewindCursor(row.dueAt);
  }

  /** Reverts `claimForSending` for a row whose body was not found. The next overdue scan retries it. */
  abandonClaim(row: QueuedDelivery, now: MonotonicTime): void {
    this.removeUnsentClaim(row);
    this.markBlocked(now);
    if (this.config.ordered) this.hasMoreRows = false;
  }

  /** Ends the claim of a row whose result is written. Returns whether `isIdle` or `needsFetch` may have changed. */
  settleClaim(seq: number): boolean {
    const { requeuedDueAt } = this.claims.get(seq)!;
    this.claims.delete(seq);
    if (requeuedDueAt !== undefined) this.rewindCursor(requeuedDueAt);
    return requeuedDueAt !== undefined || this.claims.size === 0;
  }

  dropBuffer(): void {
    for (const { row } of this.buffer.splice(0)) this.releaseClaim(row);
  }

  /** Whether its last fetch ended strictly between `start` and `end`. */
  wasLastFetchedBetween(start: MonotonicTime, end: MonotonicTime): boolean {
    return start < this.fetchEndedAt && this.fetchEndedAt < end;
  }

  /** Whether `rowCount` new rows, routed with this endpoint `version`, could all start immediately. */
  canStartImmediately(rowCount: number, version: number, now: MonotonicTime): boolean {
    if (this.configVersion !== version || this.config.ordered) return false;
    if (this.hasMoreRows || this.quota.isUnresponsive(now)) return false;
    return this.buffer.length + rowCount <= this.quota.getFreeSlots(now);
  }

  private claimRow(row: QueuedDelivery): void {
    this.claims.set(row.seq, { row, requeuedDueAt: undefined });
    this.advanceCursor(row);
  }

  private removeUnsentClaim(row: QueuedDelivery): void {
    this.claims.delete(row.seq);
    this.quota.releaseBytes(row.bodyBytes);
  }

  /** An ordered endpoint always fetches its oldest row, so it does not use the cursor. */
  private advanceCursor(row: QueuedDelivery): void {
    if (this.config.ordered) return;
    this.cursorDueAt = row.dueAt;
    this.cursorSeq = row.seq;
  }

  private rewindCursor(dueAt: CalendarTime): void {
    this.hasMoreRows = true;
    if (dueAt > this.cursorDueAt) return;
    this.cursorDueAt = dueAt;
    this.cursorSeq = 0;
  }

  private countClaimsAfterCursor(): number {
    // Only `rewindCursor` puts the cursor before a claimed row, and it sets `cursorSeq` to 0.
    if (this.cursorSeq !== 0) return 0;
    let count = 0;
    for (const { row } of this.claims.values()) if (row.dueAt >= this.cursorDueAt) count++;
    return count;
  }
}
