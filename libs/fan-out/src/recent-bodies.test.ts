import { expect, test } from '@jest/globals';
import { PackedBodies, SEQ_BLOCK } from '#lib/database';
import { RecentBodies } from './recent-bodies.ts';

const packBodies = (...bodies) => new PackedBodies(bodies.map((body) => Buffer.from(body)));

function createCache(capacityBytes) {
  const cache = new RecentBodies();
  cache.enable(() => capacityBytes);
  cache.addBatch(SEQ_BLOCK, packBodies('first', 'second'), ['a', 'b'], 2);
  return cache;
}

test('returns a body for a matching seq and event id', () => {
  expect(String(createCache(100).claimBody({ seq: SEQ_BLOCK + 1, eventId: 'b' }))).toBe('second');
});

test('returns no body for another event with the same seq', () => {
  expect(createCache(100).claimBody({ seq: SEQ_BLOCK + 1, eventId: 'c' })).toBeUndefined();
});

test('releases the capacity of a batch whose seq is reused', () => {
  const cache = createCache(50);
  cache.addBatch(SEQ_BLOCK, packBodies('third'), ['c'], 1);
  expect(String(cache.claimBody({ seq: SEQ_BLOCK, eventId: 'c' }))).toBe('third');
});
