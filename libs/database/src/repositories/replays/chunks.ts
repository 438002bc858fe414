export const REPLAY_JOB = 'replay';

// Both the scan and the matches are bounded, so a chunk's time doesn't grow with the log.
export const READ_REPLAY_CHUNK = {
  name: 'read-replay-chunk',
  text: /* sql */ `
    WITH scanned AS MATERIALIZED (
      SELECT seq, created_at, status FROM delivery_log
      WHERE endpoint = @endpoint AND seq > @afterSeq AND part = ANY (@partitionIds::integer[])
      ORDER BY seq LIMIT @scanRows
    ), matched AS (
      SELECT seq FROM scanned WHERE status = ANY (@statuses::text[]) AND created_at BETWEEN @since AND @until
      ORDER BY seq LIMIT @matchRows
    ), grouped AS (
      SELECT type, tenant, array_agg(seq) AS seqs FROM delivery_log
      WHERE endpoint = @endpoint AND seq = ANY (ARRAY(TABLE matched)) AND part = ANY (@partitionIds)
      AND ended_at BETWEEN @endedSince AND @endedUntil
      GROUP BY type, tenant
    )
    SELECT (SELECT coalesce(json_agg(grouped), '[]') FROM grouped) AS groups,
           coalesce((SELECT max(seq) FROM matched HAVING count(*) = @matchRows),
                    (SELECT max(seq) FROM scanned HAVING count(*) = @scanRows)) AS "afterSeq"`,
};

export const CONVERT_REPLAY_ROWS = {
  name: 'convert-replay-rows',
  text: /* sql */ `
    WITH converted AS (
      DELETE FROM replays WHERE key = ANY (ARRAY(SELECT key FROM replays LIMIT 1000 FOR UPDATE SKIP LOCKED))
      RETURNING *
    )
    INSERT INTO jobs (type, contract, tenant, app, endpoint, state, created_at)
    SELECT '${REPLAY_JOB}', contract, tenant, app, endpoint,
           jsonb_build_object('selection', selection, 'afterSeq', after_seq), @createdAt
    FROM converted JOIN endpoints ON endpoints.key = converted.endpoint`,
};
