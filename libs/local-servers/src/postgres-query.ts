import pg from 'pg';

/** Runs `callback` on a new connection to `url`, and closes the connection. */
export async function withConnection<Result>(
  url: string,
  callback: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(url);
  // A lost connection also rejects the current query.
  client.on('error', () => {});
  await client.connect();
  return callback(client).finally(() => client.end());
}

/** Runs one statement on a new connection to `url`. */
export function queryRows<Row extends pg.QueryResultRow>(
  url: string,
  sql: string,
  values?: unknown[],
): Promise<Row[]> {
  return withConnection(url, async (client) => (await client.query<Row>(sql, values)).rows);
}
