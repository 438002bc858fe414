export const RETRY_REJECTIONS_JOB = 'retry_rejections';

export const DISMISS_REJECTIONS_JOB = 'dismiss_rejections';

/** A rejected record is selected if it satisfies every field that is set. */
export interface RejectionFilter {
  type?: string | undefined;
  tenant?: string | undefined;
  id?: string | undefined;
  code?: string | undefined;
  topic?: string | undefined;
  /** Inclusive bounds on the time of the rejection. */
  since?: number | undefined;
  until?: number | undefined;
}

/** A filter over the rows with keys in (afterKey, lastKey]. It is also the state of the jobs that act on them. */
export interface RejectionSelection extends RejectionFilter {
  keys?: number[];
  afterKey: number;
  lastKey: number;
}

export const SCAN_ROWS = 50_000;

export const STEP_ROWS = 2_000;

/** The condition under which the row `r` satisfies the `RejectionFilter` in the jsonb expression `filter`. */
function buildFilterSql(filter: string): string {
  const rejectedAt = 'floor(extract(epoch FROM r.rejected_at) * 1000)';
  const columns = { type: 'type', tenant: 'tenant', id: 'source_id', code: 'code', topic: 'topic' };
  return [
    ...Object.entries(columns).map(([field, column]) => [field, `r.${column} = ${filter} ->> '${field}'`]),
    ['since', `${rejectedAt} >= (${filter} ->> 'since')::bigint`],
    ['until', `${rejectedAt} <= (${filter} ->> 'until')::bigint`],
  ]
    .map(([field, condition]) => `(${filter} -> '${field}' IS NULL OR ${condition})`)
    .join(' AND ');
}

/** Scans a bounded number of rows, and returns the matching keys and the key at which a limit stopped it. */
function buildScan(order: 'ASC' | 'DESC') {
  const last = order === 'ASC' ? 'max' : 'min';
  return {
    name: `scan-rejections-${order}`,
    text: /* sql */ `
      WITH scanned AS MATERIALIZED (
        SELECT key, ${buildFilterSql('@filter::jsonb')} AS matches FROM rejected_events r
        WHERE contract = @contract AND key > @afterKey AND key <= @lastKey
          AND (@keys::bigint[] IS NULL OR key = ANY (@keys))
        ORDER BY key ${order} LIMIT ${SCAN_ROWS}
      ), matched AS (
        SELECT key FROM scanned WHERE matches ORDER BY key ${order} LIMIT @limit
      )
      SELECT (SELECT coalesce(json_agg(key ORDER BY key ${order}), '[]') FROM matched) AS keys,
             coalesce((SELECT ${last}(key) FROM matched HAVING count(*) = @limit),
                      (SELECT ${last}(key) FROM scanned HAVING count(*) = ${SCAN_ROWS})) AS "stopKey"`,
  };
}

export const SCAN_OLDEST_FIRST = buildScan('ASC');

export const SCAN_NEWEST_FIRST = buildScan('DESC');

export const FIND_LAST_KEY = {
  name: 'find-last-rejection-key',
  text: 'SELECT coalesce(max(key), 0) AS key FROM rejected_events',
};

export const FIND_KEYS = {
  name: 'find-rejection-keys',
  text: /* sql */ `
    SELECT key FROM unnest(@topics::text[], @partitions::integer[], @offsets::bigint[])
      requested (topic, partition, "offset")
    JOIN rejected_events USING (topic, partition, "offset")`,
};

export const FIND_PENDING_RETRIES = {
  name: 'find-pending-retries',
  text: /* sql */ `
    SELECT key FROM rejected_events r
    WHERE key = ANY (@keys::bigint[]) AND EXISTS (
      SELECT FROM jobs j
      WHERE j.status = 'running' AND j.type = '${RETRY_REJECTIONS_JOB}' AND j.contract = r.contract
        AND r.key > (state ->> 'afterKey')::bigint AND r.key <= (state ->> 'lastKey')::bigint
        AND coalesce(state -> 'keys' @> to_jsonb(r.key), true) AND ${buildFilterSql('state')})`,
};

export const CONVERT_RETRY_FLAGS = {
  name: 'convert-retry-flags',
  text: /* sql */ `
    WITH flagged AS (
      UPDATE rejected_events SET retry_requested = false
      WHERE key = ANY (ARRAY(
        SELECT key FROM rejected_events WHERE retry_requested
          ORDER BY key LIMIT ${STEP_ROWS} FOR UPDATE SKIP LOCKED))
      RETURNING contract, key
    )
    INSERT INTO jobs (type, contract, state, created_at)
    SELECT '${RETRY_REJECTIONS_JOB}', contract,
           jsonb_build_object('keys', jsonb_agg(key), 'afterKey', min(key) - 1, 'lastKey', max(key)), @createdAt
    FROM flagged GROUP BY contract`,
};
