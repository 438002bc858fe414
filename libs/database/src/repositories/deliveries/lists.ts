import type { DiscardReason, FinalStatus } from '../../attempts.ts';

/** Only the primary key orders the queue, so a filter reads its rows. One page reads at most this many. */
export const QUEUE_ROWS_PER_PAGE = 20_000;

export interface StoredDelivery {
  seq: number;
  partitionId: number;
  eventId: string;
  type: string;
  tenant: string;
  status: FinalStatus | 'queued';
  reason: DiscardReason | null;
  attemptCount: number;
  /** In a list, only the last one. */
  attempts: string;
  createdAt: number;
  dueAt: number | null;
  endedAt: number | null;
}

export interface DeliveryFilter {
  /** With `until`, it bounds the time of creation. Both are inclusive. */
  since?: number | undefined;
  until?: number | undefined;
  statuses?: StoredDelivery['status'][] | undefined;
  type?: string | undefined;
  tenant?: string | undefined;
  /** As a UUID. */
  eventId?: string | undefined;
  beforeSeq?: number | undefined;
  limit: number;
}

const SHARED_COLUMNS = /* sql */ `seq, part AS "partitionId", event_id AS "eventId", type, tenant, attempt_count AS "attemptCount",
  created_at AS "createdAt"`;

const QUEUE_COLUMNS = /* sql */ `${SHARED_COLUMNS}, 'queued' AS status, NULL AS reason,
  due_at AS "dueAt", NULL::bigint AS "endedAt"`;

const LOG_COLUMNS = /* sql */ `${SHARED_COLUMNS}, status, reason, NULL::bigint AS "dueAt", ended_at AS "endedAt"`;

const LAST_ATTEMPT = /* sql */ `split_part(attempts, E'\\n', -2) AS attempts`;

const MATCHES = /* sql */ `
  (@type::text IS NULL OR type = @type) AND (@tenant::text IS NULL OR tenant = @tenant)
  AND (@eventId::uuid IS NULL OR event_id = @eventId)
  AND (@since::bigint IS NULL OR created_at >= @since)
  AND (@until::bigint IS NULL OR created_at <= @until)`;

// One statement, so that a delivery that completes concurrently is seen exactly once. It is planned with its values,
// which removes the conditions of unset filters. The hashes are columns of delivery_log_newest.
export const LIST_DELIVERIES = {
  name: 'list-deliveries',
  text: /* sql */ `
    (SELECT ${QUEUE_COLUMNS}, ${LAST_ATTEMPT},
       ${MATCHES} AS matches, position = ${QUEUE_ROWS_PER_PAGE} AS "isScanLimit"
     FROM (SELECT *, row_number() OVER (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING) AS position FROM queue
           WHERE endpoint = @endpoint AND seq < @beforeSeq
             AND (@statuses::text[] IS NULL OR 'queued' = ANY (@statuses))
           ORDER BY seq DESC LIMIT ${QUEUE_ROWS_PER_PAGE}) newest
     WHERE ${MATCHES} OR position = ${QUEUE_ROWS_PER_PAGE}
     ORDER BY seq DESC LIMIT @limit)
    UNION ALL
    (SELECT ${LOG_COLUMNS}, ${LAST_ATTEMPT}, true, false FROM delivery_log
     WHERE endpoint = @endpoint AND part = ANY (@partitionIds::integer[]) AND seq < @beforeSeq AND ${MATCHES}
       AND CASE WHEN @statuses IS NULL THEN true
         WHEN cardinality(@statuses) = 1 THEN status = @statuses[1] ELSE status = ANY (@statuses) END
       AND (@type IS NULL OR hashtext(type) = hashtext(@type))
       AND (@tenant IS NULL OR hashtext(tenant) = hashtext(@tenant))
       AND (@eventId IS NULL OR uuid_hash(event_id) = uuid_hash(@eventId))
     ORDER BY seq DESC LIMIT @limit)`,
};

export const FIND_DELIVERY = {
  name: 'find-delivery',
  text: /* sql */ `
    SELECT delivery.*, (SELECT body FROM bodies WHERE seq = @seq AND part = delivery."partitionId") AS body FROM (
      SELECT ${QUEUE_COLUMNS}, attempts FROM queue WHERE endpoint = @endpoint AND seq = @seq
      UNION ALL
      SELECT ${LOG_COLUMNS}, attempts FROM delivery_log WHERE endpoint = @endpoint AND seq = @seq
        AND part = ANY (@partitionIds::integer[])
    ) delivery`,
};
