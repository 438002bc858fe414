/** Milliseconds of `performance.now()`. Leases, timeouts and rate limits use it. */
export type MonotonicTime = number & { readonly clock: 'monotonic' };

/** Milliseconds since the epoch, from the injected `Clock` or the database. It accepts no `MonotonicTime`. */
export type CalendarTime = number & { readonly clock?: 'calendar' };

export const NEVER = Number.NEGATIVE_INFINITY as MonotonicTime;

export function getMonotonicTime(): MonotonicTime {
  return performance.now() as MonotonicTime;
}

export function addMilliseconds(time: MonotonicTime, durationMs: number): MonotonicTime {
  return (time + durationMs) as MonotonicTime;
}
