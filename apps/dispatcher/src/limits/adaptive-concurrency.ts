import { type MonotonicTime, NEVER } from '../time.ts';

const INITIAL_LIMIT = 4;
/** With requests in flight and no response for this long, an endpoint is unresponsive. */
const RESPONSE_MAX_AGE_MS = 1_000;

/** The concurrency limit of one URL: each response adds 1, and each timeout halves it. */
export class AdaptiveConcurrency {
  private limit = INITIAL_LIMIT;
  private inFlightCount = 0;
  private lastResponseState: 'none' | 'responded' | 'timedOut' = 'none';
  private lastResponseAt = NEVER;

  get hasResponded(): boolean {
    return this.lastResponseState === 'responded';
  }

  /** Negative while more requests are in flight than a reduced limit allows. */
  get freeSlots(): number {
    return this.limit - this.inFlightCount;
  }

  /** Whether further requests are likely to hang. */
  isUnresponsive(now: MonotonicTime): boolean {
    if (this.lastResponseState === 'timedOut') return true;
    return this.inFlightCount > 0 && now - this.lastResponseAt > RESPONSE_MAX_AGE_MS;
  }

  recordStart(): void {
    this.inFlightCount++;
  }

  recordResponse(maxConcurrency: number, now: MonotonicTime): void {
    this.inFlightCount--;
    this.limit = Math.min(this.limit + 1, maxConcurrency);
    this.lastResponseState = 'responded';
    this.lastResponseAt = now;
  }

  recordTimeout(): void {
    this.inFlightCount--;
    this.limit = Math.ceil(this.limit / 2);
    this.lastResponseState = 'timedOut';
  }
}
