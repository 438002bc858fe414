import type { MonotonicTime } from '../time.ts';

/** A queue prefetches the deliveries that it would start in this time at its current throughput. */
const READ_AHEAD_MS = 150;
const MAX_READ_AHEAD_ROWS = 256;

/** Estimates how many deliveries a queue needs beyond its free slots to stay busy until the next fetch. */
export class ReadAheadEstimator {
  private estimate = 0;
  private measuredAt = 0 as MonotonicTime;
  private consumedCount = 0;

  get rowCount(): number {
    return this.estimate;
  }

  recordConsumed(): void {
    this.consumedCount++;
  }

  /** Uses the throughput since the previous call. One burst is weak evidence, so the estimate at most doubles. */
  updateEstimate(now: MonotonicTime): number {
    const projectedCount = Math.floor(
      (this.consumedCount * READ_AHEAD_MS) / Math.max(now - this.measuredAt, 1),
    );
    this.estimate = Math.min(
      projectedCount,
      2 * Math.max(this.estimate, this.consumedCount),
      MAX_READ_AHEAD_ROWS,
    );
    this.measuredAt = now;
    this.consumedCount = 0;
    return this.estimate;
  }
}
