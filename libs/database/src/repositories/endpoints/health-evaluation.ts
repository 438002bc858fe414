import type { PausedReason } from './status.ts';

export interface PauseRules {
  contract: string;
  maxConsecutiveFailures: number | null;
  maxFailingForMs: number | null;
}

export interface HealthChange {
  id: string;
  contract: string;
  /** Null if only a notice of failing or recovery was written. */
  pausedReason: PausedReason | null;
}

// A locked row is being written by a dispatcher, which sends a health message afterwards, or by another replica.
// A row that changed since the snapshot is evaluated again when it is locked, so each change yields one notice.
export const EVALUATE_HEALTH = {
  name: 'evaluate-health',
  text: /* sql */ `
    WITH evaluated AS (
      SELECT key, decision.*
      FROM endpoints
      JOIN json_to_recordset(@rules) rules (contract text, "maxConsecutiveFailures" bigint, "maxFailingForMs" bigint)
        ON rules.contract COLLATE "C" = endpoints.contract,
      LATERAL (SELECT
        CASE WHEN answered_gone THEN 'gone'
             WHEN consecutive_failures >= "maxConsecutiveFailures"
               OR (confirmed_failing_since = failing_since
                   AND failing_since + "maxFailingForMs" * interval '1 ms' <= @time) THEN 'failures' END AS pause,
        failing_since IS NOT NULL AND NOT failing_noticed
          AND coalesce(failing_noticed_at <= @time::timestamptz - interval '1 h', true) AS failing,
        failing_since IS NULL AND failing_noticed AS recovered
      ) decision
      WHERE (@endpoints::bigint[] IS NULL OR key = ANY (@endpoints)) AND paused_reason IS NULL
        AND (failing_since IS NOT NULL OR failing_noticed OR answered_gone OR consecutive_failures > 0)
        AND (pause IS NOT NULL OR failing OR recovered)
      LIMIT 1000 FOR NO KEY UPDATE OF endpoints SKIP LOCKED
    ), changed AS (
      UPDATE endpoints SET
        paused_reason = pause,
        paused_at = CASE WHEN pause IS NOT NULL THEN @time END,
        failing_noticed = (failing_noticed OR failing) AND NOT recovered,
        failing_noticed_at = CASE WHEN failing THEN @time ELSE failing_noticed_at END
      FROM evaluated WHERE endpoints.key = evaluated.key
      RETURNING id, contract, tenant, app, pause, failing, recovered
    ), noticed AS (
      INSERT INTO notices (type, time, contract, endpoint_id, tenant, app, reason)
      SELECT type, @time, contract, id, tenant, app, reason
      FROM changed, LATERAL (VALUES
        (1, 'endpoint.failing', NULL, failing),
        (2, 'endpoint.recovered', NULL, recovered),
        (3, 'endpoint.paused', pause, pause IS NOT NULL)
      ) notice (position, type, reason, applies)
      WHERE applies ORDER BY position
    )
    SELECT id, contract, pause AS "pausedReason" FROM changed`,
};
