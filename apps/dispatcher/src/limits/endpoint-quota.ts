import type { MonotonicTime } from '../time.ts';
import { AdaptiveConcurrency } from './adaptive-concurrency.ts';
import type { Capacity, EndpointUsage } from './capacity.ts';

/** The permit for one request. */
export interface Slot {
  readonly concurrency: AdaptiveConcurrency;
  readonly wasUnresponsive: boolean;
}

/** One endpoint's request slots and body memory, within its own limits and its share of the `Capacity`. */
export class EndpointQuota implements EndpointUsage {
  private concurrency = new AdaptiveConcurrency();
  private maxConcurrency = Infinity;
  private slotCount = 0;
  private byteCount = 0;
  private lastBodyBytes = 1;

  constructor(private readonly capacity: Capacity) {}

  get inFlightCount(): number {
    return this.slotCount;
  }

  get usedBytes(): number {
    return this.byteCount;
  }

  get hasResponded(): boolean {
    return this.concurrency.hasResponded;
  }

  isUnresponsive(now: MonotonicTime): boolean {
    return this.concurrency.isUnresponsive(now);
  }

  setMaxConcurrency(maxConcurrency: number): void {
    this.maxConcurrency = maxConcurrency;
  }

  /** Requests in flight still count against `maxConcurrency`, but don't affect the new adaptive limit. */
  resetAdaptiveLimit(): void {
    this.concurrency = new AdaptiveConcurrency();
  }

  /** How many more requests may start, after `reservedSlots` for other endpoints. */
  getFreeSlots(now: MonotonicTime, reservedSlots = 0): number {
    const sharedSlots = this.capacity.getFreeSlots(this, now, reservedSlots);
    return Math.max(
      Math.min(this.maxConcurrency - this.slotCount, this.concurrency.freeSlots, sharedSlots),
      0,
    );
  }

  acquireSlot(now: MonotonicTime): Slot {
    const slot = { concurrency: this.concurrency, wasUnresponsive: this.isUnresponsive(now) };
    this.capacity.acquireSlot(slot.wasUnresponsive);
    this.concurrency.recordStart();
    this.slotCount++;
    return slot;
  }

  releaseSlot(slot: Slot, hasTimedOut: boolean, now: MonotonicTime): void {
    this.capacity.releaseSlot(slot.wasUnresponsive);
    if (hasTimedOut) slot.concurrency.recordTimeout();
    else slot.concurrency.recordResponse(this.maxConcurrency, now);
    this.slotCount--;
  }

  /** How many more bodies of the last seen size fit in the endpoint's share. */
  estimateBodyCapacity(): number {
    const bodyCount = Math.floor((this.capacity.fairShareBytes - this.byteCount) / this.lastBodyBytes);
    return Math.max(bodyCount, this.byteCount === 0 ? 1 : 0);
  }

  reserveBytes(bodyBytes: number, now: MonotonicTime): boolean {
    this.lastBodyBytes = Math.max(bodyBytes, 1);
    if (!this.capacity.reserveBytes(this, bodyBytes, now)) return false;
    this.byteCount += bodyBytes;
    return true;
  }

  releaseBytes(bodyBytes: number): void {
    this.capacity.releaseBytes(bodyBytes);
    this.byteCount -= bodyBytes;
  }
}
