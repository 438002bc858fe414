// The chaos run's only knowledge of Aviso's tables.
import { queryRows } from '#lib/local-servers';
import type { LogRow } from './audit.ts';
import { FIRST_EVENT_TYPE } from './events.ts';

// Each line of `attempts` is a JSON array whose third item is the response status.
const SELECT_LOG = `
  SELECT 'msg_' || replace(event_id::text, '-', '') AS "webhookId", status, attempt_count AS "attemptCount",
         regexp_count(attempts, '^\\[\\d+,\\d+,\\d', 1, 'n') AS "responseCount",
         regexp_count(attempts, '"code":"timeout"') AS "timeoutCount"
  FROM delivery_log WHERE endpoint = (SELECT key FROM endpoints WHERE id = $1)`;

export function readDeliveryLog(databaseUrl: string, endpointId: string): Promise<LogRow[]> {
  return queryRows<LogRow>(databaseUrl, SELECT_LOG, [endpointId]);
}

export async function isQueueEmpty(databaseUrl: string): Promise<boolean> {
  const rows = await queryRows(databaseUrl, 'SELECT WHERE EXISTS (TABLE queue) OR EXISTS (TABLE notices)');
  return rows.length === 0;
}

/** Drops the endpoint's first delivery when it is inserted into the queue, as a faulty ingest would. */
export async function plantLoss(databaseUrl: string, endpointId: string): Promise<void> {
  const [endpoint] = await queryRows<{ key: string }>(
    databaseUrl,
    'SELECT key FROM endpoints WHERE id = $1',
    [endpointId],
  );
  await queryRows(
    databaseUrl,
    `CREATE FUNCTION drop_delivery() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
     CREATE TRIGGER planted_loss BEFORE INSERT ON queue FOR EACH ROW
       WHEN (NEW.endpoint = ${endpoint!.key} AND NEW.type = '${FIRST_EVENT_TYPE}') EXECUTE FUNCTION drop_delivery()`,
  );
}
