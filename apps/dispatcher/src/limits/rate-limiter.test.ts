import { expect, test } from '@jest/globals';
import { RateLimiter } from './rate-limiter.ts';

function createLimiter(requestsPerSecond) {
  const limiter = new RateLimiter();
  limiter.setRate(requestsPerSecond, 0);
  return limiter;
}

test('the first request waits one interval after the acquisition', () => {
  expect(createLimiter(4).getDelayMs(100, 0)).toBe(150);
});

test('a new rate applies to the interval in progress', () => {
  const limiter = createLimiter(0.001);
  limiter.recordStart(1_000_000);
  limiter.setRate(100, 0);
  expect(limiter.nextStartAt).toBe(1_000_010);
});

test.each([
  [260, 500],
  [261, 511],
])('at 4 requests a second, a start at %d ms allows the next at %d ms', (startedAt, nextStartAt) => {
  const limiter = createLimiter(4);
  limiter.recordStart(startedAt);
  expect(limiter.nextStartAt).toBe(nextStartAt);
});

test('an earlier Retry-After does not shorten a later one', () => {
  const limiter = createLimiter(null);
  limiter.extendThrottle(9_000);
  limiter.extendThrottle(5_000);
  expect(limiter.getDelayMs(0, 1_000)).toBe(8_000);
});
