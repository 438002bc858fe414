export type Cancel = () => void;

/** The maximum delay that `setTimeout` accepts. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * The only source of calendar time, in milliseconds since the epoch. SQL receives it as a parameter.
 * Timeouts and leases measure liveness, so they use monotonic time instead.
 */
export class Clock {
  private offsetMs = 0;
  private readonly timers = new Set<() => void>();

  now(): number {
    return Date.now() + this.offsetMs;
  }

  date(): Date {
    return new Date(this.now());
  }

  /** Calls `callback` at or after `time`, and never synchronously. */
  scheduleAt(time: number, callback: () => void): Cancel {
    let timeout: NodeJS.Timeout | undefined;
    const cancel = () => {
      clearTimeout(timeout);
      this.timers.delete(arm);
    };
    const arm = () => {
      clearTimeout(timeout);
      timeout = setTimeout(fire, Math.min(Math.max(time - this.now(), 0), MAX_TIMEOUT_MS));
    };
    const fire = () => {
      if (this.now() < time) return arm();
      cancel();
      callback();
    };
    this.timers.add(arm);
    arm();
    return cancel;
  }

  /** Moves the clock forward and reschedules its timers, so that tests need not wait. */
  advance(milliseconds: number): void {
    this.offsetMs += milliseconds;
    for (const rearm of this.timers) rearm();
  }
}
