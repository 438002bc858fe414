import { expect, test } from '@jest/globals';
import { ScanSchedule } from './scan-schedule.ts';

function createSchedule(scanDurationMs = 1) {
  const schedule = new ScanSchedule();
  schedule.recordScan(0, scanDurationMs);
  return schedule;
}

test.each([
  [1, 10_000],
  [1_000, 50_000],
])('in normal operation, a scan of %d ms is repeated after %d ms', (durationMs, intervalMs) => {
  const schedule = createSchedule(durationMs);
  expect([schedule.isScanDue(intervalMs - 1), schedule.isScanDue(intervalMs)]).toEqual([false, true]);
});

test('in fast mode, scans use at most half of the time', () => {
  const schedule = createSchedule(800);
  schedule.enableFastMode(0);
  expect([schedule.isScanDue(1_599), schedule.isScanDue(1_600)]).toEqual([false, true]);
});

test('a wake-up message within the grace period is not missed', () => {
  const schedule = createSchedule();
  schedule.recordUnannounced(7, 0);
  expect(schedule.collectMissedWakeups(1_999)).toBe(0);
  schedule.recordWakeup(7);
  expect([schedule.collectMissedWakeups(2_000), schedule.isScanDue(2_000)]).toEqual([0, false]);
});

test('a missed wake-up message enables fast mode for a minute', () => {
  const schedule = createSchedule();
  schedule.recordUnannounced(7, 0);
  expect(schedule.collectMissedWakeups(2_000)).toBe(1);
  schedule.recordScan(61_000, 1);
  expect([schedule.isScanDue(61_999), schedule.isScanDue(62_000)]).toEqual([true, false]);
});
