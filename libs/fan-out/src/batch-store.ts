import { Injectable } from '@nestjs/common';
import {
  type BatchContext,
  type BatchQuery,
  Database,
  EventKeyRepository,
  LogPartitionRepository,
  type NewBatch,
  type PackedBodies,
  QueueRepository,
  RouteRepository,
  type Transaction,
} from '#lib/database';
import type { Plan } from './planner.ts';
import type { Checkpoint } from './types.ts';

export type BatchPlacement = Pick<NewBatch, 'contract' | 'partitionId' | 'firstSeq' | 'now'>;

/** The caller's transaction, if any. With `app`, events are routed to that app only. */
export type WriteScope = { transaction: Transaction; app?: string } | undefined;

/** The database reads and writes of one batch. */
@Injectable()
export class BatchStore {
  constructor(
    private readonly database: Database,
    private readonly routes: RouteRepository,
    private readonly partitions: LogPartitionRepository,
    private readonly eventKeys: EventKeyRepository,
    private readonly queue: QueueRepository,
  ) {}

  readContext(query: BatchQuery, scope: WriteScope): Promise<BatchContext> {
    return scope?.app === undefined
      ? this.routes.readBatchContext(query, scope?.transaction)
      : this.routes.readAppContext(scope.transaction, { ...query, app: scope.app });
  }

  /** Creates the day's log partition if `context` has none. */
  async getPlacement({ contract, now }: BatchQuery, context: BatchContext): Promise<BatchPlacement> {
    const partitionId = context.partitionId ?? (await this.partitions.openPartition({ contract, now }));
    return { contract, partitionId, firstSeq: context.firstSeq, now };
  }

  /** Returns undefined if there is nothing to store. `checkpoints` must be empty if `scope` is set. */
  async storePlan(
    { events, deliveries, expiredIds }: Plan,
    placement: BatchPlacement,
    checkpoints: Checkpoint[],
    scope: WriteScope,
  ): Promise<PackedBodies | undefined> {
    if (events.length + checkpoints.length === 0) return undefined;
    if (expiredIds.length > 0) {
      await this.eventKeys.deleteExpiredKeys(
        { eventIds: expiredIds, now: placement.now },
        scope?.transaction,
      );
    }
    const batch: NewBatch = {
      ...placement,
      events,
      // Grouped by endpoint, so that an endpoint's rows share pages.
      deliveries: [...deliveries.values()].flat(),
      positions: checkpoints.map(({ position }) => position),
    };
    if (!checkpoints.some(({ storeRejections }) => storeRejections))
      return this.queue.storeBatch(batch, scope?.transaction);

    // With separate commits, a failover between them could lose rejections whose position has advanced.
    return this.database.transaction(async (transaction) => {
      const bodies = await this.queue.storeBatch(batch, transaction);
      for (const { storeRejections } of checkpoints) await storeRejections?.(transaction);
      return bodies;
    });
  }
}
