import { setTimeout as delay } from 'node:timers/promises';

/** Resolves after `durationMs`, or as soon as `signal` is aborted. */
export async function sleep(durationMs: number, signal?: AbortSignal): Promise<void> {
  await delay(durationMs, undefined, { signal }).catch(() => {});
}

/** Settles like `promise`, or resolves to `fallback` after `timeoutMs`. The operation is not cancelled. */
export async function withTimeout<Result = void>(
  timeoutMs: number,
  promise: Promise<Result>,
  fallback?: Result,
): Promise<Result> {
  const timeout = Promise.withResolvers<Result>();
  const timer = setTimeout(timeout.resolve, timeoutMs, fallback as Result);
  try {
    return await Promise.race([promise, timeout.promise]);
  } finally {
    clearTimeout(timer);
  }
}
