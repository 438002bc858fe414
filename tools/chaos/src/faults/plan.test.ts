import { expect, test } from '@jest/globals';
import { FAULT_NAMES, planRounds } from './plan.ts';

const planNames = (seed) => planRounds(seed, 300).flatMap((round) => round.map(({ name }) => name));

test('the seed determines the plan', () => {
  expect(planNames(1)).toEqual(planNames(1));
  expect(planNames(1)).not.toEqual(planNames(2));
});

test('a plan has the requested number of faults', () => {
  expect(planNames(1)).toHaveLength(300);
  expect(planRounds(1, 40, ['kill-database']).flat()).toHaveLength(40);
});

test.each([1, 2, 3])('the default plan has every fault at least twice with seed %i', (seed) => {
  const groups = Object.groupBy(planNames(seed), (name) => name);
  expect(FAULT_NAMES.filter((name) => !(groups[name]?.length >= 2))).toEqual([]);
});

test('a fault runs alone if its recovery is measured or it permits duplicates', () => {
  const concurrentRounds = planRounds(1, 300).filter((round) => round.length > 1);
  expect(concurrentRounds.flat().filter((fault) => fault.recoveryTargetMs || fault.mayLoseResults)).toEqual(
    [],
  );
});
