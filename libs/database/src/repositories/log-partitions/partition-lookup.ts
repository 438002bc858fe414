import { DAY_MS } from '../../time.ts';

/** A subquery for the id of the log partition that takes new rows. Both arguments are SQL expressions. */
export function buildPartitionLookup(contract: string, now: string): string {
  return /* sql */ `(SELECT id FROM log_partitions
    WHERE contract = ${contract} AND day = date '1970-01-01' + (${now}::bigint / ${DAY_MS})::integer)`;
}
