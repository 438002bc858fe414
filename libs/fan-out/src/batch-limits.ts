import { SEQ_BLOCK } from '#lib/database';

export interface BatchSize {
  events: number;
  bytes: number;
  deliveries: number;
}

const MAX_SIZE: BatchSize = { events: SEQ_BLOCK, bytes: 8 * 1024 * 1024, deliveries: 20_000 };
const MAX_ROUTES = 20_000;
const MIN_RATIO = 1 / MAX_SIZE.deliveries;
const SHRINK_FACTOR = 4;
/** A batch that took less can double in size and stay far below the statement timeout. */
const FAST_WRITE_MS = 1_000;

function getSizeRatio({ events, bytes, deliveries }: BatchSize): number {
  return Math.max(events / MAX_SIZE.events, bytes / MAX_SIZE.bytes, deliveries / MAX_SIZE.deliveries);
}

/** The size limits of one contract's batches, which adapt to the database's speed. */
export class BatchLimits {
  private currentRatio = 1;

  /** The current limits as a fraction of the maximum ones. */
  get ratio(): number {
    return this.currentRatio;
  }

  get maxRoutes(): number {
    return Math.ceil(MAX_ROUTES * this.currentRatio);
  }

  allowsSize(size: BatchSize): boolean {
    return getSizeRatio(size) <= this.currentRatio;
  }

  /** `size` is that of the failed batch, if it had been planned. */
  recordTimeout(size?: BatchSize): void {
    const failedRatio = Math.min(this.currentRatio, size ? getSizeRatio(size) : 1);
    this.currentRatio = Math.max(MIN_RATIO, failedRatio / SHRINK_FACTOR);
  }

  /** Limits grow only to twice a size that was written quickly, so small batches cannot restore them. */
  recordWrite(size: BatchSize, durationMs: number): void {
    if (durationMs >= FAST_WRITE_MS) return;
    this.currentRatio = Math.min(1, Math.max(this.currentRatio, 2 * getSizeRatio(size)));
  }
}
