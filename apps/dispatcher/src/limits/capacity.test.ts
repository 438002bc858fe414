import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Capacity } from './capacity.ts';
import { EndpointQuota } from './endpoint-quota.ts';

function createQuota(capacity, { responseCount = 40, hasTimedOut = false } = {}) {
  const quota = new EndpointQuota(capacity);
  quota.setMaxConcurrency(32);
  for (let count = 0; count < responseCount; count++) quota.releaseSlot(quota.acquireSlot(0), false, 0);
  if (hasTimedOut) quota.releaseSlot(quota.acquireSlot(0), true, 0);
  return quota;
}

function createQuotas(length, capacity, history) {
  return Array.from({ length }, () => createQuota(capacity, history));
}

function acquireAllSlots(quotas, now) {
  for (const quota of quotas) while (quota.getFreeSlots(now) > 0) quota.acquireSlot(now);
}

test('endpoints that time out leave half of the slots and bytes free', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 9_000 }), (count, bodyBytes) => {
      const capacity = new Capacity(100, 100_000);
      const quotas = createQuotas(count, capacity, { hasTimedOut: true });
      acquireAllSlots(quotas, 0);
      for (const quota of quotas) quota.reserveBytes(bodyBytes, 0);
      expect(capacity.usedSlots).toBeLessThanOrEqual(50);
      expect(capacity.usedBytes).toBeLessThanOrEqual(50_000);
    }),
    { seed: 1 },
  );
});

test('endpoints that responded and then hang leave slots for new and responsive endpoints', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 90 }), fc.constantFrom(0, 1), (count, responseCount) => {
      const capacity = new Capacity(100, 100_000);
      const quotas = createQuotas(count, capacity);
      for (const now of [0, 2_000]) {
        capacity.rebalance(quotas, now);
        acquireAllSlots(quotas, now);
      }
      expect(createQuota(capacity, { responseCount }).getFreeSlots(2_000)).toBeGreaterThan(0);
    }),
    { seed: 2 },
  );
});

test.each([
  [0, 10],
  [50_000, 5],
])('with %d of 100,000 bytes cached, the queues can hold %d bodies of 10,000', (usedBytes, bodyCount) => {
  const capacity = new Capacity(100, 100_000, { usedBytes });
  const reserved = createQuotas(11, capacity).filter((quota) => quota.reserveBytes(10_000, 0));
  expect([reserved.length, capacity.usedBytes]).toEqual([bodyCount, 100_000]);
});

test.each([
  [2, 32],
  [100, 8],
])('%d responsive endpoints with maxConcurrency 32 get %d slots each', (count, slotCount) => {
  const capacity = new Capacity(1_000, 100_000);
  const quotas = createQuotas(count, capacity);
  capacity.rebalance(quotas, 0);
  acquireAllSlots(quotas, 0);
  expect(new Set(quotas.map((quota) => quota.inFlightCount))).toEqual(new Set([slotCount]));
});
