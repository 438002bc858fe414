export interface DueEndpoint {
  endpoint: number;
  /** The due time of the endpoint's earliest due delivery. */
  dueAt: number;
  version: number;
}

// A loose index scan: it reads one row for each endpoint, so its cost does not depend on the backlog's length.
export const EARLIEST_DUE_ROWS = /* sql */ `
  earliest AS (
    SELECT 0::bigint AS endpoint, NULL::bigint AS due_at
    UNION ALL
    SELECT next.* FROM earliest, LATERAL (
      SELECT endpoint, due_at FROM queue WHERE endpoint > earliest.endpoint AND due_at > 0
      ORDER BY endpoint, due_at LIMIT 1
    ) next
  )`;

export const FIND_DUE_ENDPOINTS = {
  name: 'find-due-endpoints',
  text: /* sql */ `
    WITH RECURSIVE ${EARLIEST_DUE_ROWS}
    SELECT endpoint, due_at AS "dueAt" FROM earliest
    WHERE due_at <= @time AND (SELECT paused_reason IS NULL FROM endpoints WHERE key = earliest.endpoint)`,
};

export const FIND_SENDABLE_ENDPOINTS = {
  name: 'find-sendable-endpoints',
  text: /* sql */ `
    WITH RECURSIVE ${EARLIEST_DUE_ROWS}
    SELECT endpoint, due_at AS "dueAt", e.version FROM earliest, LATERAL (
      SELECT version, ordered FROM endpoints WHERE key = earliest.endpoint AND paused_reason IS NULL OFFSET 0
    ) e
    WHERE due_at <= @time AND endpoint % @shardCount = ANY (@shards::bigint[])
      AND (NOT e.ordered OR (SELECT due_at FROM queue WHERE endpoint = earliest.endpoint
        ORDER BY seq LIMIT 1) <= @time)`,
};

export const FIND_QUEUED_ENDPOINTS = {
  name: 'find-queued-endpoints',
  text: /* sql */ `
    SELECT key FROM endpoints
    WHERE contract = @contract AND (SELECT seq FROM queue WHERE endpoint = key ORDER BY seq LIMIT 1) IS NOT NULL`,
};
