import { buildQueueInsert } from './columns.ts';

/** Two CTEs that move the log rows that satisfy `condition` to the queue. `requeued` has a row for each. */
function buildRequeue(condition: string, pendingResendCount: number): string {
  const expressions = {
    due_at: '@now',
    resends: String(pendingResendCount),
    failed_before: `status IN ('rejected', 'dead')`,
  };
  return /* sql */ `
    unlogged AS (DELETE FROM delivery_log WHERE ${condition} RETURNING *),
    requeued AS (${buildQueueInsert('unlogged', expressions)} RETURNING seq)`;
}

export const RESEND_DELIVERY = {
  name: 'resend-delivery',
  text: /* sql */ `
    WITH renewed AS (
      UPDATE queue SET tries = 0, resends = resends + 1, due_at = @now WHERE endpoint = @endpoint
        AND seq = @seq RETURNING seq
    ), ${buildRequeue('endpoint = @endpoint AND seq = @seq', 1)}
    TABLE renewed UNION ALL TABLE requeued`,
};

const REPLAY_CONDITION = /* sql */ `endpoint = @endpoint AND seq = ANY (@seqs::bigint[])
  AND part = ANY (@partitionIds::integer[]) AND ended_at <= @endedUntil`;

export const REQUEUE_DELIVERIES = {
  name: 'requeue-deliveries',
  text: /* sql */ `WITH ${buildRequeue(REPLAY_CONDITION, 0)} SELECT count(*) FROM requeued`,
};
