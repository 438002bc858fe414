import { addMilliseconds, type CalendarTime, type MonotonicTime, NEVER } from '../time.ts';

/** A request that starts at most this late does not shift the schedule, which compensates for timer latency. */
const MAX_CATCH_UP_MS = 10;

/** Delays one endpoint's requests according to its `rateLimit` and its `Retry-After` responses. */
export class RateLimiter {
  private intervalMs = 0;
  private lastStartAt = NEVER;
  private throttledUntil: CalendarTime = 0;

  get nextStartAt(): MonotonicTime {
    return addMilliseconds(this.lastStartAt, this.intervalMs);
  }

  /** False when `getDelayMs` cannot be positive, so that the caller need not read the clock. */
  get isEnabled(): boolean {
    return this.intervalMs > 0 || this.throttledUntil > 0;
  }

  isThrottled(time: CalendarTime): boolean {
    return this.throttledUntil > time;
  }

  /** `acquiredAt` counts as a start, since the previous owner may have sent a request just before then. */
  setRate(requestsPerSecond: number | null, acquiredAt: MonotonicTime): void {
    this.intervalMs = requestsPerSecond ? 1000 / requestsPerSecond : 0;
    if (acquiredAt > this.lastStartAt) this.lastStartAt = acquiredAt;
  }

  extendThrottle(until: CalendarTime): void {
    this.throttledUntil = Math.max(this.throttledUntil, until);
  }

  setThrottle(until: CalendarTime | null): void {
    this.throttledUntil = until ?? 0;
  }

  /** The time until the next request may start. Zero or negative if it may start immediately. */
  getDelayMs(now: MonotonicTime, calendarNow: CalendarTime): number {
    return Math.max(this.throttledUntil - calendarNow, this.nextStartAt - now);
  }

  recordStart(now: MonotonicTime): void {
    const { nextStartAt } = this;
    this.lastStartAt = nextStartAt < now && now - nextStartAt <= MAX_CATCH_UP_MS ? nextStartAt : now;
  }
}
