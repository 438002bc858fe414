import type { MonotonicTime } from '../time.ts';

/** Unresponsive endpoints together hold at most this fraction of the slots and of the body memory. */
const UNRESPONSIVE_FRACTION = 0.5;
/** Above this fraction, slots and memory go only to endpoints that hold none. */
const SHARED_FRACTION = 0.9;
/** Responsive endpoints divide these fractions of the remaining capacity, which leaves some for new ones. */
const FAIR_SLOTS_FRACTION = 0.8;
const FAIR_BYTES_FRACTION = 0.4;
/** A larger body counts as an unresponsive endpoint's until the endpoint has responded. */
const SMALL_BODY_BYTES = 16 * 1024;

/** What one endpoint holds of the capacity, and how it responds. */
export interface EndpointUsage {
  readonly inFlightCount: number;
  readonly usedBytes: number;
  readonly hasResponded: boolean;
  isUnresponsive(now: MonotonicTime): boolean;
}

/** Shares the process's request slots and body memory among endpoints, so that none can starve the others. */
export class Capacity {
  private slotCount = 0;
  private unresponsiveSlotCount = 0;
  private queueBytes = 0;
  private fairSlots: number;
  private fairBytes: number;

  constructor(
    private readonly maxSlots: number,
    private readonly maxBytes: number,
    private readonly bodyCache: { readonly usedBytes: number } = { usedBytes: 0 },
  ) {
    this.fairSlots = maxSlots * FAIR_SLOTS_FRACTION;
    this.fairBytes = maxBytes * FAIR_BYTES_FRACTION;
  }

  get usedSlots(): number {
    return this.slotCount;
  }

  get freeSlots(): number {
    return this.maxSlots - this.slotCount;
  }

  /** Includes the body cache, which shares the limit. */
  get usedBytes(): number {
    return this.queueBytes + this.bodyCache.usedBytes;
  }

  get fairShareBytes(): number {
    return this.fairBytes;
  }

  /** Half of the memory that the queues don't use, so that the cache never blocks a queue. */
  get bodyCacheCapacityBytes(): number {
    return (this.maxBytes - this.queueBytes) / 2;
  }

  private get maxQueueBytes(): number {
    return this.maxBytes - this.bodyCache.usedBytes;
  }

  /** Recomputes the fair shares for the endpoints that have deliveries. */
  rebalance(endpoints: Iterable<EndpointUsage>, now: MonotonicTime): void {
    let responsiveCount = 0;
    let availableSlots = this.maxSlots;
    for (const endpoint of endpoints) {
      if (endpoint.isUnresponsive(now)) availableSlots -= endpoint.inFlightCount;
      else responsiveCount++;
    }
    const shareCount = Math.max(responsiveCount, 1);
    this.fairSlots = Math.max(Math.floor((availableSlots * FAIR_SLOTS_FRACTION) / shareCount), 1);
    this.fairBytes = (this.maxQueueBytes * FAIR_BYTES_FRACTION) / shareCount;
  }

  /** The endpoint's free slots, after `reservedSlots` for other endpoints. Negative above its share. */
  getFreeSlots(endpoint: EndpointUsage, now: MonotonicTime, reservedSlots: number): number {
    const usedSlots = this.slotCount + reservedSlots;
    let freeSlots = Math.floor(this.maxSlots * SHARED_FRACTION) - usedSlots;
    if (endpoint.isUnresponsive(now)) {
      freeSlots = Math.min(
        freeSlots,
        Math.floor(this.maxSlots * UNRESPONSIVE_FRACTION) - this.unresponsiveSlotCount,
      );
    } else if (endpoint.inFlightCount === 0 && usedSlots < this.maxSlots) {
      freeSlots = Math.max(freeSlots, 1);
    }
    return Math.min(this.fairSlots - endpoint.inFlightCount, freeSlots);
  }

  acquireSlot(isUnresponsive: boolean): void {
    if (isUnresponsive) this.unresponsiveSlotCount++;
    this.slotCount++;
  }

  releaseSlot(wasUnresponsive: boolean): void {
    if (wasUnresponsive) this.unresponsiveSlotCount--;
    this.slotCount--;
  }

  /** Returns false, and reserves nothing, if `byteCount` exceeds the endpoint's share or the free memory. */
  reserveBytes(endpoint: EndpointUsage, byteCount: number, now: MonotonicTime): boolean {
    const isFirstBody = endpoint.usedBytes === 0;
    if (!isFirstBody && endpoint.usedBytes + byteCount > this.fairBytes) return false;
    const mayHang = endpoint.isUnresponsive(now) || (!endpoint.hasResponded && byteCount > SMALL_BODY_BYTES);
    const fraction = mayHang ? UNRESPONSIVE_FRACTION : isFirstBody ? 1 : SHARED_FRACTION;
    if (this.queueBytes + byteCount > this.maxQueueBytes * fraction) return false;
    this.queueBytes += byteCount;
    return true;
  }

  releaseBytes(byteCount: number): void {
    this.queueBytes -= byteCount;
  }
}
