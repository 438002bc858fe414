import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Calls `check` until it neither throws nor returns false, and returns its result.
 * After `timeoutMs` it throws the last error.
 */
export async function waitUntil<T>(check: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  const timeoutError = new Error(`Still false after ${timeoutMs} ms: ${check.toString()}`);
  for (let intervalMs = 10; ; intervalMs = Math.min(intervalMs * 1.5, 200)) {
    try {
      const result = await check();
      if (result === false) throw timeoutError;
      return result;
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(intervalMs);
  }
}
