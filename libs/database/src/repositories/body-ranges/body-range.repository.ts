import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';
import { DAY_MS } from '../../time.ts';
import { FIND_OPEN_RANGE, FIND_PARTITIONS_TO_INDEX, INDEX_NEXT_RANGE, REINDEX_RANGE } from './indexing.ts';

/** Upper bound on the time between the start of a fan-out batch and its commit or failure. */
export const BATCH_COMMIT_TIMEOUT_MS = 60_000;

/** A day's partition receives no body from this long after midnight, whatever the clock skew. */
const PARTITION_CLOSE_DELAY_MS = 3_600_000;

/** The bodies of one partition with `afterSeq < seq <= lastSeq`. */
export interface BodyRange {
  key: number;
  partitionId: number;
  afterSeq: number;
  lastSeq: number;
}

// MATERIALIZED keeps the planner from walking the primary key through every tenant's ranges.
const FIND_TENANT_RANGES = {
  name: 'find-tenant-body-ranges',
  text: /* sql */ `
    WITH matching AS MATERIALIZED (
      SELECT key, part, after_seq, last_seq FROM body_ranges WHERE tenant_hashes @> ARRAY[hashtext(@tenant)]
    )
    SELECT key, part AS "partitionId", after_seq AS "afterSeq", last_seq AS "lastSeq"
    FROM matching JOIN log_partitions ON id = part
    WHERE contract = @contract AND key > @afterKey ORDER BY key LIMIT 10000`,
};

/** A sparse index of `bodies` by tenant, for erasures. */
@Injectable()
export class BodyRangeRepository {
  constructor(private readonly database: Database) {}

  /**
   * Indexes the contract's unindexed bodies, and yields after each range. All erasures share the result, so a
   * body is read once, and once more if its range was open.
   * With `reindexOpenRanges`, the index also covers every batch that has committed since its range was read.
   */
  async *indexBodies({
    contract,
    getTime,
    reindexOpenRanges,
  }: {
    contract: string;
    getTime: () => number;
    reindexOpenRanges: boolean;
  }): AsyncGenerator<void> {
    const partitions = await this.database.run<{ partitionId: number; day: number }>(
      FIND_PARTITIONS_TO_INDEX,
      { contract },
    );
    const partitionIds = partitions.map(({ partitionId }) => partitionId);
    for (let afterKey = 0; reindexOpenRanges;) {
      const [range] = await this.database.run<BodyRange>(FIND_OPEN_RANGE, { partitionIds, afterKey });
      if (!range) break;
      await this.database.run(REINDEX_RANGE, { ...range, now: getTime() });
      afterKey = range.key;
      yield;
    }
    for (const { partitionId, day } of partitions) {
      for (let hasMore = true; hasMore;) {
        const now = getTime();
        const isClosed = now >= (day + 1) * DAY_MS + PARTITION_CLOSE_DELAY_MS;
        const openUntil = isClosed ? null : now + BATCH_COMMIT_TIMEOUT_MS;
        const [range] = await this.database.run<{ hasMore: boolean }>(INDEX_NEXT_RANGE, {
          partitionId,
          openUntil,
        });
        hasMore = range?.hasMore ?? false;
        if (range) yield;
      }
    }
  }

  /** The indexed ranges after `afterKey` that may contain bodies of the tenant, in key order. */
  async *findTenantRanges(query: {
    contract: string;
    tenant: string;
    afterKey: number;
  }): AsyncGenerator<BodyRange> {
    for (let { afterKey } = query; ;) {
      const ranges = await this.database.run<BodyRange>(FIND_TENANT_RANGES, { ...query, afterKey });
      if (ranges.length === 0) return;
      yield* ranges;
      afterKey = ranges.at(-1)!.key;
    }
  }
}
