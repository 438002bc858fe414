import type { QueuedDelivery } from '#lib/database';
import type { WrittenBatch } from './batch-writer.ts';

/** An endpoint's deliveries that were just stored, as a read of its queue would return them. */
export interface StoredDeliveries {
  endpoint: number;
  version: number;
  /** By `performance.now()`: when the read of its authorization began. The deliveries were stored after that. */
  readAt: number;
  count: number;
  getRows(): QueuedDelivery[];
}

export interface HandoffReceiver {
  /** Returns true if it takes the deliveries, which then need no wake-up message. */
  acceptDeliveries(deliveries: StoredDeliveries): boolean;
}

/** One for each active endpoint that the batch wakes for its new deliveries only. */
export function* groupStoredDeliveries(batch: WrittenBatch): Iterable<StoredDeliveries> {
  const { events, partitionId, firstSeq, now, context, readAt } = batch;
  const versions = new Map(context.routes.map((route) => [route.endpoint, route.version]));
  for (const [endpoint, deliveries] of batch.deliveries) {
    if (batch.dueTimes.get(endpoint) !== now) continue;
    const getRows = () =>
      deliveries.map(({ event }): QueuedDelivery => {
        const { uuid, type, tenant, body, traceparent } = events[event]!;
        return {
          seq: firstSeq + event,
          createdAt: now,
          dueAt: now,
          partitionId,
          bodyBytes: body.length,
          attemptCount: 0,
          retryCount: 0,
          pendingResendCount: 0,
          eventId: uuid,
          type,
          tenant,
          traceparent,
        };
      });
    yield { endpoint, version: versions.get(endpoint)!, readAt, count: deliveries.length, getRows };
  }
}
