/** The maximum count, so that a query's time does not grow with a backlog. */
export const COUNT_CAP = 10_000;

// A loose index scan of queue_due from one overdue endpoint to the next, and stops when the page is full.
export const FIND_BACKLOGS = {
  name: 'find-backlogs',
  text: /* sql */ `
    WITH RECURSIVE overdue AS (
      SELECT @before::bigint AS endpoint
      UNION ALL
      SELECT next.endpoint FROM overdue, LATERAL (
        SELECT endpoint FROM queue WHERE endpoint < overdue.endpoint AND due_at > 0 AND due_at <= @dueBy
        ORDER BY endpoint DESC, due_at DESC LIMIT 1
      ) next
    )
    SELECT endpoint,
      (SELECT min(due_at) FROM queue WHERE endpoint = overdue.endpoint AND due_at > 0) AS "oldestDueAt",
      (SELECT count(*) FROM (SELECT FROM queue
        WHERE endpoint = overdue.endpoint LIMIT ${COUNT_CAP}) capped) AS queued
    FROM overdue WHERE endpoint < @before AND (SELECT contract = @contract FROM endpoints
      WHERE key = overdue.endpoint)
    LIMIT @limit`,
};

export const MEASURE_BACKLOG = {
  name: 'measure-backlog',
  text: /* sql */ `
    SELECT CASE WHEN count(*) < @limit THEN count(*)
                ELSE greatest(count(*), pg_stat_get_live_tuples('queue'::regclass)) END AS deliveries
    FROM (SELECT FROM queue WHERE endpoint > 0 LIMIT @limit) counted`,
};

export const COUNT_QUEUED = {
  name: 'count-queued-of-contract',
  text: /* sql */ `
    SELECT count(*) FROM (
      SELECT FROM endpoints, LATERAL (SELECT FROM queue WHERE endpoint = key ORDER BY seq LIMIT @limit) queued
      WHERE contract = @contract LIMIT @limit) capped`,
};
