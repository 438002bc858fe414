/** The columns that `queue` and `delivery_log` have in common. */
const DELIVERY_COLUMNS =
  'endpoint, seq, created_at, part, body_bytes, attempt_count, event_id, type, tenant, attempts';

/** `source` is a FROM clause with `DELIVERY_COLUMNS`, and `expressions` has the SQL for each other column. */
function buildInsert(table: string, source: string, expressions: Record<string, string>): string {
  return /* sql */ `
    INSERT INTO ${table} (${DELIVERY_COLUMNS}, ${Object.keys(expressions).join(', ')})
    SELECT ${DELIVERY_COLUMNS}, ${Object.values(expressions).join(', ')} FROM ${source}`;
}

export function buildLogInsert(
  source: string,
  expressions: Record<'ended_at' | 'status' | 'reason', string>,
): string {
  return buildInsert('delivery_log', source, expressions);
}

export function buildQueueInsert(
  source: string,
  expressions: { due_at: string; traceparent?: string; resends?: string; failed_before?: string },
): string {
  return buildInsert('queue', source, expressions);
}
