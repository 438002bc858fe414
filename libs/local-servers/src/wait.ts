import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT_MS = 120_000;
const POLL_INTERVAL_MS = 50;

/** Polls `isSatisfied`. `condition` completes "Timed out waiting until …". */
export async function waitUntil(
  condition: string,
  isSatisfied: () => boolean | Promise<boolean>,
  timeoutMs = TIMEOUT_MS,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  while (!(await isSatisfied())) {
    if (performance.now() > deadline)
      throw new Error(`Timed out after ${timeoutMs / 1000} s waiting until ${condition}`);
    await sleep(POLL_INTERVAL_MS);
  }
}
