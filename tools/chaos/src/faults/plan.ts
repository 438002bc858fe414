import { getRandom } from '../random.ts';
import { DATABASE_FAULTS } from './database-faults.ts';
import type { Fault } from './fault.ts';
import { CONCURRENT_KAFKA_FAULTS, EXCLUSIVE_KAFKA_FAULTS } from './kafka-faults.ts';
import { CONCURRENT_SERVICE_FAULTS, EXCLUSIVE_SERVICE_FAULTS } from './service-faults.ts';

const EXCLUSIVE_FAULTS = [...EXCLUSIVE_SERVICE_FAULTS, ...EXCLUSIVE_KAFKA_FAULTS, ...DATABASE_FAULTS];
/** A concurrent round has one fault from each list. */
const CONCURRENT_FAULT_LISTS = [...CONCURRENT_SERVICE_FAULTS, CONCURRENT_KAFKA_FAULTS];
/** Exclusive faults are slow, so their list is traversed only once for this many faults. */
const FAULTS_PER_EXCLUSIVE_CYCLE = 150;

export const FAULT_NAMES = [
  ...new Set([...EXCLUSIVE_FAULTS, ...CONCURRENT_FAULT_LISTS.flat()].map((fault) => fault.name)),
];

/**
 * Returns rounds of faults that run together. Concurrent and exclusive rounds alternate, and each list is
 * traversed in shuffled order before it repeats, so even a short plan is varied.
 */
export function planRounds(seed: number, faultCount: number, faultNames = FAULT_NAMES): Fault[][] {
  const drawFault = (list: Fault[], iteration: number): Fault[] => {
    const faults = list.filter((fault) => faultNames.includes(fault.name));
    if (faults.length === 0) return [];
    const cycle = Math.floor(iteration / faults.length);
    const shuffled = faults
      .map((fault, index) => ({ fault, rank: getRandom(seed, 'plan', fault.name, index, cycle) }))
      .sort((a, b) => a.rank - b.rank);
    return [shuffled[iteration % faults.length]!.fault];
  };
  const maxExclusiveRounds = EXCLUSIVE_FAULTS.length * Math.ceil(faultCount / FAULTS_PER_EXCLUSIVE_CYCLE);
  const rounds: Fault[][] = [];
  for (let iteration = 0, remaining = faultCount; remaining > 0; iteration++) {
    const concurrent = CONCURRENT_FAULT_LISTS.flatMap((list) => drawFault(list, iteration));
    const hasExclusiveRound = iteration < maxExclusiveRounds || concurrent.length === 0;
    for (const faults of [concurrent, hasExclusiveRound ? drawFault(EXCLUSIVE_FAULTS, iteration) : []]) {
      const round = faults.slice(0, remaining);
      if (round.length > 0) rounds.push(round);
      remaining -= round.length;
    }
  }
  return rounds;
}
