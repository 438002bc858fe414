import { type PackedBodies, SEQ_BLOCK } from '#lib/database';

/** A batch that is unused for this long is evicted when a new one needs the capacity. */
const STALE_MS = 2_000;
/** A batch that is unused for this long is always evicted. */
const EXPIRED_MS = 20_000;

interface CachedBatch {
  bodies: PackedBodies;
  eventIds: string[];
  remainingUses: number;
  lastUsedAt: number;
}

/** Caches the bodies that this process has just stored, so that its dispatcher need not read them back. */
export class RecentBodies {
  private readonly batches = new Map<number, CachedBatch>();
  private bytes = 0;
  private getCapacityBytes: (() => number) | undefined;

  get usedBytes(): number {
    return this.bytes;
  }

  /** The capacity is 0 until a dispatcher calls this, and again after it disposes of the result. */
  enable(getCapacityBytes: () => number): Disposable {
    this.getCapacityBytes = getCapacityBytes;
    return {
      [Symbol.dispose]: () => {
        this.getCapacityBytes = undefined;
        for (const firstSeq of this.batches.keys()) this.evictBatch(firstSeq);
      },
    };
  }

  /** A full cache retains the older batches, which are sent next, unless they are stale. */
  addBatch(firstSeq: number, bodies: PackedBodies, eventIds: string[], useCount: number): void {
    const now = performance.now();
    const capacityBytes = this.getCapacityBytes?.() ?? 0;
    const hasCapacity = () => this.bytes + bodies.array.length <= capacityBytes;
    this.evictBatch(firstSeq);
    for (const [seq, batch] of this.batches) {
      if (now - batch.lastUsedAt < (hasCapacity() ? EXPIRED_MS : STALE_MS)) break;
      this.evictBatch(seq);
    }
    if (!hasCapacity()) return;
    this.batches.set(firstSeq, { bodies, eventIds, remainingUses: useCount, lastUsedAt: now });
    this.bytes += bodies.array.length;
  }

  /** Compares `eventId` too, since `seq` identifies an event only within one history of the database. */
  claimBody({ seq, eventId }: { seq: number; eventId: string }): Buffer | undefined {
    const index = seq % SEQ_BLOCK;
    const batch = this.batches.get(seq - index);
    if (!batch || batch.eventIds[index] !== eventId) return undefined;
    batch.lastUsedAt = performance.now();
    if (--batch.remainingUses <= 0) this.evictBatch(seq - index);
    // A copy, or one hanging request would retain its whole batch in memory.
    return Buffer.from(batch.bodies.getBody(index));
  }

  private evictBatch(firstSeq: number): void {
    this.bytes -= this.batches.get(firstSeq)?.bodies.array.length ?? 0;
    this.batches.delete(firstSeq);
  }
}
