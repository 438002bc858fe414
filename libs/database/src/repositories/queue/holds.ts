import { buildLogInsert } from './columns.ts';

const LOG_EXPIRED = buildLogInsert('expired', {
  ended_at: '@now',
  status: `'discarded'`,
  reason: `'held_too_long'`,
});

// A delivery is held from the start of the pause, or from when it arrived, was resent or was replayed, if later.
// A retry's due time is unrelated to both, so the first pass of each pause scans the whole queue for retries.
// Later passes read only the start of the index, however much is held.
export const DISCARD_HELD = {
  name: 'discard-held',
  text: /* sql */ `
    WITH pause AS (
      SELECT CASE WHEN retries_expired THEN @cutoff::bigint ELSE 9223372036854775807 END AS due_by
      FROM endpoints WHERE key = @endpoint AND paused_at <= @cutoffDate
    ), expired AS (
      DELETE FROM queue WHERE endpoint = @endpoint AND seq = ANY (ARRAY(
        SELECT seq FROM queue
        WHERE endpoint = @endpoint AND due_at > 0 AND due_at <= (SELECT due_by FROM pause)
          AND (tries > 0 OR due_at <= @cutoff)
        ORDER BY due_at LIMIT @limit FOR UPDATE SKIP LOCKED))
      RETURNING *
    ), logged AS (${LOG_EXPIRED}), marked AS (
      UPDATE endpoints SET retries_expired = true
      WHERE key = @endpoint AND paused_at <= @cutoffDate AND NOT retries_expired AND (SELECT count(*)
        FROM expired) < @limit
    )
    SELECT count(*) = @limit AS "hasMore" FROM expired`,
};

export const DISCARD_QUEUED = {
  name: 'discard-queued',
  text: /* sql */ `
    WITH expired AS (
      DELETE FROM queue WHERE endpoint = @endpoint AND seq = ANY (ARRAY(
        SELECT seq FROM queue WHERE endpoint = @endpoint ORDER BY seq LIMIT @limit FOR UPDATE SKIP LOCKED))
      RETURNING *
    ), logged AS (${LOG_EXPIRED})
    SELECT count(*) = @limit AS "hasMore" FROM expired`,
};

export const FIND_EXPIRED_HOLDS = {
  name: 'find-expired-holds',
  text: /* sql */ `
    SELECT key FROM endpoints
    WHERE contract = @contract AND paused_at <= @cutoffDate AND (NOT retries_expired OR @cutoff >= (
      SELECT due_at FROM queue WHERE endpoint = key AND due_at > 0 ORDER BY due_at LIMIT 1))`,
};

// With @onlyIfPaused, the statement does nothing once the endpoint has been resumed.
export const CANCEL_RETRY_DELAYS = {
  name: 'cancel-retry-delays',
  text: /* sql */ `
    WITH ended AS (
      UPDATE queue SET due_at = @now WHERE endpoint = @endpoint AND seq = ANY (ARRAY(
        SELECT seq FROM queue
        WHERE endpoint = @endpoint AND due_at > 0 AND due_at > @now AND tries > 0
          AND (SELECT paused_at IS NOT NULL OR NOT @onlyIfPaused FROM endpoints WHERE key = @endpoint)
        ORDER BY due_at LIMIT @limit FOR UPDATE SKIP LOCKED))
      RETURNING seq
    )
    SELECT count(*) = @limit AS "hasMore" FROM ended`,
};

export const FIND_HELD_RETRIES = {
  name: 'find-held-retries',
  text: /* sql */ `
    SELECT key FROM endpoints
    WHERE paused_at IS NOT NULL AND @now < (
      SELECT due_at FROM queue WHERE endpoint = key AND due_at > 0 ORDER BY due_at DESC LIMIT 1)`,
};
