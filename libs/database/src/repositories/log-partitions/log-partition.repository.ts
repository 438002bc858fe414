import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../database.ts';
import { SQLSTATE } from '../../errors.ts';
import { DAY_MS } from '../../time.ts';

interface LogScope {
  contract: string;
  /** The earliest creation time to read. */
  since?: number | undefined;
}

const OPEN_PARTITION = {
  name: 'open-log-partition',
  text: `SELECT open_log_partition(@contract, date '1970-01-01' + @day::integer) AS id`,
};

// Statistics do not describe one endpoint's event types or a sudden backlog. After a misestimate, the planner
// sorts all of the endpoint's rows, whereas an index scan stops at the end of the page.
const PREPARE_READ = {
  name: 'prepare-log-read',
  text: /* sql */ `
    SELECT set_config('enable_sort', 'off', true), set_config('enable_bitmapscan', 'off', true),
           set_config('enable_seqscan', 'off', true), set_config('max_parallel_workers_per_gather', '0', true),
           ARRAY(SELECT id FROM log_partitions
                 WHERE contract = @contract AND (@firstDay::integer IS NULL OR day - date '1970-01-01' >= @firstDay)) AS ids`,
};

const FIND_EXPIRED = {
  name: 'find-expired-partitions',
  text: /* sql */ `
    SELECT id AS "partitionId", contract, day::text FROM log_partitions JOIN log_retention USING (contract)
    WHERE (day - date '1970-01-01' + 1) * 86400000::bigint + retention_ms <= @now ORDER BY day`,
};

const LOCK_PARTITION = {
  name: 'lock-partition',
  text: 'SELECT FROM log_partitions WHERE id = @partitionId FOR UPDATE',
};

const FIND_ANY_QUEUED = {
  name: 'any-queued-in-partition',
  text: 'SELECT FROM queue WHERE part = @partitionId LIMIT 1',
};

const DELETE_PARTITION_ROW = {
  name: 'delete-partition-row',
  text: 'DELETE FROM log_partitions WHERE id = @partitionId',
};

/** The daily partitions of `bodies` and `delivery_log`. */
@Injectable()
export class LogPartitionRepository {
  constructor(private readonly database: Database) {}

  /**
   * Returns the id of the partition for a contract's new rows, and creates it on the day's first use.
   * Never cached: after a failover or a restore, an id may be missing or belong to another contract.
   */
  async openPartition({ contract, now }: { contract: string; now: number }): Promise<number> {
    const [row] = await this.database.hot.run<{ id: number }>(OPEN_PARTITION, {
      contract,
      day: Math.floor(now / DAY_MS),
    });
    return row!.id;
  }

  /**
   * Restricts the transaction to index scans, and returns the ids of the partitions that can contain deliveries
   * created at or after `since`. A delivery is logged under the day of its creation, or under a later one.
   */
  async prepareLogRead(transaction: Transaction, { contract, since }: LogScope): Promise<number[]> {
    const firstDay = since === undefined ? null : Math.floor(since / DAY_MS);
    return (await transaction.run<{ ids: number[] }>(PREPARE_READ, { contract, firstDay }))[0]!.ids;
  }

  /** Runs `read` in a new transaction, after `prepareLogRead`. */
  readLog<Result>(
    scope: LogScope,
    read: (transaction: Transaction, partitionIds: number[]) => Promise<Result>,
  ): Promise<Result> {
    return this.database.transaction(async (transaction) =>
      read(transaction, await this.prepareLogRead(transaction, scope)),
    );
  }

  /** The partitions whose day ended longer ago than their contract's retention. */
  findExpiredPartitions(now: number): Promise<{ partitionId: number; contract: string; day: string }[]> {
    return this.database.run(FIND_EXPIRED, { now });
  }

  /**
   * Drops a day's bodies and log. Returns false if a queued delivery refers to them or a lock is unavailable.
   * Every reader and writer of the log queues behind a waiting drop, hence the short lock timeout.
   */
  async dropPartition(partitionId: number): Promise<boolean> {
    try {
      return await this.database.transaction(async (transaction) => {
        await transaction.manager.query(`SET LOCAL lock_timeout = '250ms'`);
        if ((await transaction.run(LOCK_PARTITION, { partitionId })).length === 0) return true;
        // This lock blocks resends from that day, but not deliveries, while the queue is searched.
        await transaction.manager.query(`LOCK delivery_log_${partitionId} IN SHARE MODE`);
        if ((await transaction.run(FIND_ANY_QUEUED, { partitionId })).length > 0) return false;
        await transaction.run(DELETE_PARTITION_ROW, { partitionId });
        await transaction.manager.query(`DROP TABLE bodies_${partitionId}, delivery_log_${partitionId}`);
        return true;
      });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === SQLSTATE.lockNotAvailable) return false;
      throw error;
    }
  }
}
