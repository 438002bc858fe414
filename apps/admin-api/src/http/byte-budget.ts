export interface Reservation {
  /** Returns the bytes above `byteCount` to the budget. */
  shrinkTo(byteCount: number): void;
}

interface Waiter {
  byteCount: number;
  resolve(reservation: Reservation): void;
}

/** A weighted semaphore. A request that fits goes ahead of larger ones that are waiting. */
export class ByteBudget {
  private reservedBytes = 0;
  private readonly waiters = new Set<Waiter>();

  constructor(
    private readonly capacityBytes: number,
    private readonly maxWaiters: number,
  ) {}

  get usedBytes(): number {
    return this.reservedBytes;
  }

  get hasWaiters(): boolean {
    return this.waiters.size > 0;
  }

  tryReserve(byteCount: number): Reservation | null {
    if (this.reservedBytes + byteCount > this.capacityBytes) return null;
    this.reservedBytes += byteCount;
    let heldBytes = byteCount;
    return {
      shrinkTo: (remainingBytes) => {
        if (remainingBytes >= heldBytes) return;
        this.reservedBytes -= heldBytes - remainingBytes;
        heldBytes = remainingBytes;
        this.grantWaiters();
      },
    };
  }

  /** Call it after `tryReserve` has failed. Resolves to null if too many are waiting, or once `signal` aborts. */
  waitForReservation(byteCount: number, signal: AbortSignal): Promise<Reservation | null> {
    if (this.waiters.size >= this.maxWaiters) return Promise.resolve(null);
    return new Promise((resolve) => {
      const waiter = { byteCount, resolve };
      this.waiters.add(waiter);
      signal.addEventListener('abort', () => this.waiters.delete(waiter) && resolve(null), { once: true });
    });
  }

  private grantWaiters(): void {
    for (const waiter of this.waiters) {
      const reservation = this.tryReserve(waiter.byteCount);
      if (!reservation) continue;
      this.waiters.delete(waiter);
      waiter.resolve(reservation);
    }
  }
}
