import { sleep } from './async.ts';

export interface RetryOptions {
  /** Includes the first attempt. Unlimited by default. */
  maxAttempts?: number;
  /** No retry is scheduled after this much time. A running attempt is not interrupted. Unlimited by default. */
  timeoutMs?: number;
  /** The delay before the first retry. With 0, retries start immediately. */
  initialDelayMs: number;
  /** The delay doubles up to this value. Defaults to `initialDelayMs`, which is a constant delay. */
  maxDelayMs?: number;
  /** Every error is retriable by default. */
  isRetriable?: (error: unknown) => boolean;
  /** Called before each delay. */
  onRetry?: (error: unknown) => void;
  /** Ends the current delay and prevents further attempts. */
  signal?: AbortSignal;
}

/** Calls `operation` until it succeeds. Throws its last error if `options` allow no further attempt. */
export async function retryWithBackoff<Result>(
  operation: (failureCount: number) => Promise<Result>,
  options: RetryOptions,
): Promise<Result> {
  const { maxAttempts = Infinity, timeoutMs = Infinity, isRetriable, onRetry, signal } = options;
  const { initialDelayMs, maxDelayMs = initialDelayMs } = options;
  const deadline = performance.now() + timeoutMs;
  for (let failureCount = 0; ; failureCount++) {
    try {
      return await operation(failureCount);
    } catch (error) {
      const isExhausted = failureCount + 1 >= maxAttempts || performance.now() > deadline;
      if (isExhausted || signal?.aborted || isRetriable?.(error) === false) throw error;
      onRetry?.(error);
      if (initialDelayMs > 0) await sleep(Math.min(initialDelayMs * 2 ** failureCount, maxDelayMs), signal);
      if (signal?.aborted) throw error;
    }
  }
}
