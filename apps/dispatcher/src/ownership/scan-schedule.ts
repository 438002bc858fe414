import type { CalendarTime } from '../time.ts';

export const FAST_SCAN_INTERVAL_MS = 500;
const SLOW_SCAN_INTERVAL_MS = 10_000;
/** The largest fraction of the time that is spent scanning. */
const SLOW_DUTY_CYCLE = 0.02;
const FAST_DUTY_CYCLE = 0.5;
/** A wake-up message that arrives this long after a scan found its delivery counts as missed. */
const WAKEUP_GRACE_MS = 2_000;
/** Scans stay frequent for this long after the last sign of missing wake-up messages. */
const FAST_MODE_DURATION_MS = 60_000;

/** Decides when to scan: seldom while wake-up messages arrive, and often while they may be missing. */
export class ScanSchedule {
  /** By endpoint: when a scan found a delivery that no wake-up message has announced yet. */
  private readonly unannouncedSince = new Map<number, CalendarTime>();
  private fastUntil: CalendarTime = Number.NEGATIVE_INFINITY;
  private lastScanAt: CalendarTime = Number.NEGATIVE_INFINITY;
  private lastScanDurationMs = 0;

  isScanDue(now: CalendarTime): boolean {
    const elapsedMs = now - this.lastScanAt;
    if (now < this.fastUntil || this.unannouncedSince.size > 0) {
      return elapsedMs >= this.lastScanDurationMs / FAST_DUTY_CYCLE;
    }
    return elapsedMs >= Math.max(SLOW_SCAN_INTERVAL_MS, this.lastScanDurationMs / SLOW_DUTY_CYCLE);
  }

  recordScan(startedAt: CalendarTime, durationMs: number): void {
    this.lastScanAt = startedAt;
    this.lastScanDurationMs = durationMs;
  }

  /** `durationMs` is short for a disconnection, which is visible for as long as it lasts. */
  enableFastMode(now: CalendarTime, durationMs = WAKEUP_GRACE_MS): void {
    this.fastUntil = Math.max(this.fastUntil, now + durationMs);
  }

  recordUnannounced(endpoint: number, now: CalendarTime): void {
    this.unannouncedSince.getOrInsert(endpoint, now);
  }

  recordWakeup(endpoint: number): void {
    this.unannouncedSince.delete(endpoint);
  }

  /** Returns the number of endpoints whose grace period has ended, and enables fast mode if there are any. */
  collectMissedWakeups(now: CalendarTime): number {
    const initialCount = this.unannouncedSince.size;
    for (const [endpoint, since] of this.unannouncedSince) {
      if (now - since >= WAKEUP_GRACE_MS) this.unannouncedSince.delete(endpoint);
    }
    const missedCount = initialCount - this.unannouncedSince.size;
    if (missedCount > 0) this.enableFastMode(now, FAST_MODE_DURATION_MS);
    return missedCount;
  }
}
