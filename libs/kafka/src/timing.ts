import { sleep } from '#lib/common';

/** Waits for the next multiple of `intervalMs`. Waking an idle process costs more than a request, so periodic loops are aligned. */
export function waitForNextTick(intervalMs: number, signal: AbortSignal): Promise<void> {
  const toleranceMs = 20; // timers may fire slightly early
  return sleep(intervalMs + toleranceMs - ((performance.now() + toleranceMs) % intervalMs), signal);
}

export const BACKOFF = { initialDelayMs: 25, maxDelayMs: 1000 };

/** For loops that also continue after a success, which `retryWithBackoff` does not. */
export function getBackoffMs(failureCount: number): number {
  return Math.min(BACKOFF.initialDelayMs * 2 ** failureCount, BACKOFF.maxDelayMs);
}
