import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../database.ts';
import type { DeliveryKey } from '../../delivery-key.ts';
import { GrantRepository } from '../installations/grant.repository.ts';
import type { Recipient, RevocationReason } from '../installations/revocation.ts';
import { LogPartitionRepository } from '../log-partitions/log-partition.repository.ts';
import { QueueRepository } from '../queue/queue.repository.ts';
import { type ActivityCount, COUNT_ACTIVITY, COUNT_PENDING } from './counts.ts';
import { type DeliveryFilter, FIND_DELIVERY, LIST_DELIVERIES, type StoredDelivery } from './lists.ts';

type EndpointReference = { key: number; contract: string };

const FIND_EVENT = {
  name: 'find-delivery-event',
  text: /* sql */ `
    SELECT type, tenant FROM queue WHERE endpoint = @endpoint AND seq = @seq
    UNION ALL
    SELECT type, tenant FROM delivery_log WHERE endpoint = @endpoint AND seq = @seq`,
};

/** Deliveries of any status, across `queue` and `delivery_log`. */
@Injectable()
export class DeliveryRepository {
  constructor(
    private readonly database: Database,
    private readonly partitions: LogPartitionRepository,
    private readonly queue: QueueRepository,
    private readonly grants: GrantRepository,
  ) {}

  /** Newest first. A page that reaches `QUEUE_ROWS_PER_PAGE` can be short and still have a `nextSeq`. */
  async listDeliveries(
    { key, contract }: EndpointReference,
    filter: DeliveryFilter,
  ): Promise<{ deliveries: StoredDelivery[]; nextSeq: number | null }> {
    const {
      statuses,
      type,
      tenant,
      eventId,
      since,
      until,
      limit,
      beforeSeq = Number.MAX_SAFE_INTEGER,
    } = filter;
    const parameters = {
      endpoint: key,
      statuses,
      type,
      tenant,
      eventId,
      since,
      until,
      beforeSeq,
      limit: limit + 1,
    };
    type Row = StoredDelivery & { matches: boolean; isScanLimit: boolean };
    const rows = await this.partitions.readLog({ contract, since }, (transaction, partitionIds) =>
      transaction.run<Row>(LIST_DELIVERIES, { ...parameters, partitionIds }),
    );
    const scanLimitSeq = rows.find((row) => row.isScanLimit)?.seq ?? null;
    const matches = rows
      .filter((row) => row.matches && row.seq >= (scanLimitSeq ?? 0))
      .sort((a, b) => b.seq - a.seq);
    const deliveries = matches.slice(0, limit);
    return { deliveries, nextSeq: matches.length > limit ? deliveries.at(-1)!.seq : scanLimitSeq };
  }

  async findDelivery(
    query: DeliveryKey & { contract: string },
  ): Promise<(StoredDelivery & { body: string | null }) | undefined> {
    const rows = await this.partitions.readLog(query, (transaction, partitionIds) =>
      transaction.run<StoredDelivery & { body: string | null }>(FIND_DELIVERY, { ...query, partitionIds }),
    );
    return rows[0];
  }

  /** Counts the newest deliveries by status and by the time bucket of their creation. */
  countActivity({
    endpoint,
    since,
    bucketMs,
  }: {
    endpoint: EndpointReference;
    since: number;
    bucketMs: number;
  }): Promise<ActivityCount[]> {
    return this.partitions.readLog({ contract: endpoint.contract, since }, (transaction, partitionIds) =>
      transaction.run(COUNT_ACTIVITY, { endpoint: endpoint.key, partitionIds, since, bucketMs }),
    );
  }

  /** Counts the queued deliveries, and those that became dead at or after `deadSince`. */
  async countPending({
    endpoint,
    deadSince,
  }: {
    endpoint: EndpointReference;
    deadSince: number | null;
  }): Promise<{ queued: number; dead: number }> {
    const [row] = await this.partitions.readLog(
      { contract: endpoint.contract },
      (transaction, partitionIds) =>
        transaction.run<{ queued: number; dead: number }>(COUNT_PENDING, {
          endpoint: endpoint.key,
          partitionIds,
          deadSince,
        }),
    );
    return row!;
  }

  /**
   * Makes a delivery due at `now`, with a new retry budget, unless its authorization has been revoked.
   * After the commit, wake the endpoint from the start of its queue.
   */
  async resendDelivery(
    { recipient, seq, now }: { recipient: Recipient; seq: number; now: number },
    transaction?: Transaction,
  ): Promise<'resent' | 'not_found' | RevocationReason> {
    const key = { endpoint: recipient.key, seq };
    for (;;) {
      const events = await (transaction ?? this.database).run<{ type: string; tenant: string }>(
        FIND_EVENT,
        key,
      );
      if (events.length === 0) return 'not_found';
      const [revocation] = await this.grants.readRevocations({ recipient, events }, transaction);
      if (revocation) return revocation;
      // False means that another writer moved the delivery between queue and log during the statement.
      if (await this.queue.requeueDelivery({ ...key, now }, transaction)) return 'resent';
    }
  }
}
