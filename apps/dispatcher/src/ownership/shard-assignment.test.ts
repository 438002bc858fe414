import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { SHARD_COUNT } from '#lib/wakeups';
import { assignShards } from './shard-assignment.ts';

async function checkAssignments(check) {
  const members = fc.uniqueArray(fc.uuid(), { minLength: 1, maxLength: 20, size: 'max' });
  const assignAll = (ids) => ids.map((id, index) => [...assignShards(id, ids.toSpliced(index, 1))]);
  await fc.assert(fc.property(members.map(assignAll), check), { seed: 1 });
}

test('each shard is assigned to exactly one dispatcher', async () => {
  await checkAssignments((assignments) => {
    expect(assignments.flat().toSorted((a, b) => a - b)).toEqual([...Array(SHARD_COUNT).keys()]);
  });
});

test("dispatchers' shard counts differ by at most 1", async () => {
  await checkAssignments((assignments) => {
    const counts = assignments.map((shards) => shards.length);
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
  });
});
