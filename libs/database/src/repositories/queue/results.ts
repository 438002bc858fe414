import { type Attempt, type DiscardReason, type FinalStatus, formatAttempt } from '../../attempts.ts';
import { toNumberArray, toTextArray } from '../../binary-arrays.ts';
import { buildLogInsert } from './columns.ts';
import type { QueuedDelivery } from './pages.ts';

export interface DeliveryUpdate {
  endpoint: number;
  /** As it was read before the attempt. */
  delivery: Pick<QueuedDelivery, 'seq' | 'attemptCount' | 'pendingResendCount'>;
  /** Null if the delivery is retried, at `retryAt`. */
  status: FinalStatus | null;
  retryAt: number | null;
  reason: DiscardReason | null;
  /** Null for a discarded delivery. */
  attempt: Attempt | null;
  gone: boolean;
  throttledUntil: number | null;
}

export interface RecordedResults {
  /** Deliveries that stay in the queue, as endpoint and due time. */
  requeued: [number, number][];
  /** Endpoints whose health changed. */
  changed: number[];
}

// A result applies only to the row with the attempt count that it was read with, so a late or duplicate
// result changes nothing, and health changes only for results that applied. A delivery that was resent in the
// meantime keeps the attempt in its history and stays due.
// "= ANY (ARRAY[x])" is "= x" that can't be merge-joined. Without it, a plan made while a table was empty
// may scan that table's whole index and search the results for each row.
export const RECORD_RESULTS = {
  name: 'record-results',
  text: /* sql */ `
    WITH result AS (
      SELECT * FROM unnest(
        @endpoints::bigint[], @seqs::bigint[], @attemptCounts::integer[],
        @servedResendCounts::integer[], @statuses::text[], @retryTimes::bigint[],
        @reasons::text[], @attempts::text[],
        @failureTimes::bigint[], @goneFlags::boolean[], @throttleEndTimes::bigint[]
      ) WITH ORDINALITY r (
        endpoint, seq, attempt_count, resends_served, status, retry_at, reason, attempt,
        failed_at, gone, slow_until, n)
    ), ended AS (
      DELETE FROM queue q USING result r
      WHERE q.endpoint = ANY (ARRAY[r.endpoint]) AND q.seq = r.seq AND q.attempt_count = r.attempt_count
        AND r.status IS NOT NULL AND (q.resends <= r.resends_served OR r.status = 'discarded')
      RETURNING q.endpoint, q.seq, q.created_at, q.part, q.body_bytes, q.event_id, q.type, q.tenant, q.failed_before,
        q.attempt_count + (r.attempt <> '')::integer AS attempt_count, q.attempts || r.attempt AS attempts,
        r.status, r.reason, r.failed_at, r.gone, r.slow_until, r.n
    ), logged AS (${buildLogInsert('ended', { ended_at: '@now::bigint', status: 'status', reason: 'reason' })}
    ), requeued AS (
      UPDATE queue q SET
        attempt_count = q.attempt_count + 1,
        attempts = q.attempts || r.attempt,
        resends = greatest(q.resends - r.resends_served, 0),
        tries = CASE WHEN q.resends > r.resends_served THEN 0 ELSE q.tries + 1 END,
        due_at = CASE WHEN q.resends > r.resends_served THEN @now ELSE coalesce(r.retry_at, @now) END
      FROM result r
      WHERE q.endpoint = ANY (ARRAY[r.endpoint]) AND q.seq = r.seq AND q.attempt_count = r.attempt_count
        AND r.attempt <> '' AND r.n NOT IN (SELECT n FROM ended)
      RETURNING q.endpoint, q.due_at, r.status, r.failed_at, r.gone, r.slow_until
    ), health AS (
      SELECT endpoint, coalesce(bool_or(status = 'delivered'), false) AS succeeded,
        count(*) FILTER (WHERE counts AND failed_at IS NOT NULL) AS failures, count(failed_at) AS failed_attempts,
        to_timestamp(min(failed_at) / 1000.0) AS failed_at, bool_or(gone) AS gone,
        to_timestamp(max(slow_until) / 1000.0) AS slow_until
      FROM (
        SELECT endpoint, status, NOT failed_before AS counts, failed_at, gone, slow_until FROM ended
        UNION ALL
        SELECT endpoint, status, false, failed_at, gone, slow_until FROM requeued
      ) applied GROUP BY endpoint
    ), changed AS (
      UPDATE endpoints e SET
        consecutive_failures = h.failures + CASE WHEN h.succeeded THEN 0 ELSE e.consecutive_failures END,
        failing_since = CASE WHEN h.succeeded THEN h.failed_at ELSE coalesce(e.failing_since, h.failed_at) END,
        confirmed_failing_since = CASE
          WHEN NOT h.succeeded AND e.failing_since IS NOT NULL AND h.failed_attempts > 0 THEN e.failing_since
          WHEN h.failed_attempts > 1 THEN h.failed_at
          WHEN NOT h.succeeded THEN e.confirmed_failing_since END,
        answered_gone = e.answered_gone OR h.gone,
        slowed_until = greatest(e.slowed_until, h.slow_until)
      FROM health h
      WHERE e.key = ANY (ARRAY[h.endpoint]) AND (
        h.failures > 0 OR h.gone OR h.slow_until IS NOT NULL
        OR CASE WHEN e.failing_since IS NULL THEN h.failed_at IS NOT NULL
                ELSE h.succeeded OR (h.failed_attempts > 0 AND e.confirmed_failing_since IS DISTINCT
                  FROM e.failing_since)
           END)
      RETURNING e.key
    )
    SELECT (SELECT coalesce(json_agg(ARRAY[endpoint, due_at]), '[]') FROM requeued) AS requeued,
           (SELECT coalesce(json_agg(key), '[]') FROM changed) AS changed`,
};

/** When each failed attempt began, or null where a later success of the same endpoint cancels it. */
function getUnclearedFailureTimes(results: DeliveryUpdate[]): (number | null)[] {
  const succeeded = new Set<number>();
  return results
    .toReversed()
    .map(({ endpoint, status, attempt }) => {
      if (status === 'delivered') succeeded.add(endpoint);
      return attempt && !succeeded.has(endpoint) ? attempt.startedAt : null;
    })
    .reverse();
}

export function createResultParameters(results: DeliveryUpdate[], now: number) {
  return {
    now,
    endpoints: toNumberArray(results.map((result) => result.endpoint)),
    seqs: toNumberArray(results.map((result) => result.delivery.seq)),
    attemptCounts: toNumberArray(results.map((result) => result.delivery.attemptCount)),
    servedResendCounts: toNumberArray(
      results.map((result) => Math.min(result.delivery.pendingResendCount, 1)),
    ),
    statuses: toTextArray(results.map((result) => result.status)),
    retryTimes: toNumberArray(results.map((result) => result.retryAt)),
    reasons: toTextArray(results.map((result) => result.reason)),
    attempts: toTextArray(results.map((result) => (result.attempt ? formatAttempt(result.attempt) : ''))),
    failureTimes: toNumberArray(getUnclearedFailureTimes(results)),
    goneFlags: toNumberArray(results.map((result) => result.gone)),
    throttleEndTimes: toNumberArray(results.map((result) => result.throttledUntil)),
  };
}
