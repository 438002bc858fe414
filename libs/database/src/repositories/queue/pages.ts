export interface PageRequest {
  endpoint: number;
  /** Rows after this position, in order of due time. An ordered endpoint returns its oldest row instead. */
  afterDueAt: number;
  afterSeq: number;
  size: number;
}

export interface QueuedDelivery {
  seq: number;
  createdAt: number;
  dueAt: number;
  partitionId: number;
  bodyBytes: number;
  attemptCount: number;
  /** Attempts since the delivery was last queued or resent. */
  retryCount: number;
  pendingResendCount: number;
  eventId: string;
  type: string;
  tenant: string;
  traceparent: string | null;
}

export interface QueuePage {
  endpoint: number;
  version: number;
  /** Of the tenant that owns the endpoint. An app's authorization differs by tenant: see `readGrants`. */
  entitled: boolean | null;
  throttledUntil: number | null;
  deliveries: QueuedDelivery[];
}

// The result is one JSON value, which the driver parses several times faster than rows and columns.
export const READ_PAGES = {
  name: 'read-queue-pages',
  text: /* sql */ `
    SELECT coalesce(json_agg(page), '[]') AS pages FROM (
      SELECT request.endpoint, e.version,
        (SELECT entitled FROM tenants WHERE id = e.tenant AND contract = e.contract) AS entitled,
        extract(epoch FROM e.slowed_until) * 1000 AS "throttledUntil",
        (SELECT coalesce(json_agg(delivery), '[]') FROM (
          SELECT seq, created_at AS "createdAt",
            due_at AS "dueAt", part AS "partitionId", body_bytes AS "bodyBytes",
                 attempt_count AS "attemptCount", tries AS "retryCount", resends AS "pendingResendCount",
                 event_id AS "eventId", type, tenant, traceparent
          FROM (
            (SELECT * FROM queue
             WHERE NOT e.ordered AND endpoint = request.endpoint AND due_at > 0
               AND (due_at, seq) > (request.due_at, request.seq) AND due_at <= @now
             ORDER BY due_at, seq LIMIT request.size)
            UNION ALL
            SELECT * FROM (SELECT * FROM queue WHERE e.ordered AND endpoint = request.endpoint
              ORDER BY seq LIMIT 1) head
            WHERE due_at <= @now
          ) due
        ) delivery) AS deliveries
      FROM unnest(@endpoints::bigint[], @afterDueAts::bigint[], @afterSeqs::bigint[], @sizes::integer[])
        request (endpoint, due_at, seq, size),
      LATERAL (
        SELECT version, contract, tenant, ordered, slowed_until FROM endpoints
        WHERE key = request.endpoint AND paused_reason IS NULL OFFSET 0
      ) e
    ) page`,
};
