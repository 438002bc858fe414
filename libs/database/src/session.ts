import pg from 'pg';
import { SetupError } from '#lib/config';
import { SQLSTATE } from './errors.ts';

export type SessionSettings = Record<string, string | number>;

/** Server defaults that an administrator may have changed, and that the driver or the SQL depends on. */
const REQUIRED_SETTINGS: SessionSettings = {
  DateStyle: 'ISO',
  default_transaction_isolation: 'read committed',
  standard_conforming_strings: 'on',
  jit: 'off',
};

/**
 * The queue's size changes faster than its statistics, and prepared plans are cached. With sequential scans,
 * sorts and the other joins disabled, the only remaining plan uses the indexes.
 */
export const HOT_PLANNER_SETTINGS: SessionSettings = {
  plan_cache_mode: 'force_generic_plan',
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  enable_memoize: 'off',
  enable_sort: 'off',
};

const CONFIGURE_SESSION = /* sql */ `
  SELECT current_setting('transaction_read_only')::boolean AS "isReadOnly", count(set_config(key, value, false))
  FROM json_each_text($1)`;

/**
 * Applies the settings by SQL, since poolers reject them as startup parameters.
 * Throws for a read-only server, which would serve stale rows.
 */
export async function configureSession(client: pg.ClientBase, settings: SessionSettings): Promise<void> {
  const { rows } = await client.query<{ isReadOnly: boolean }>(CONFIGURE_SESSION, [
    { ...REQUIRED_SETTINGS, ...settings },
  ]);
  if (!rows[0]!.isReadOnly) return;
  const error = new Error('the server is a standby, or default_transaction_read_only is on');
  throw Object.assign(error, { code: SQLSTATE.readOnlyTransaction });
}

/** A pooler in transaction mode gives two clients the same backend, or one client two backends. */
export async function assertSessionPooling(config: pg.ClientConfig): Promise<void> {
  await using clients = new AsyncDisposableStack();
  const backendIds: number[] = [];
  for (const client of [new pg.Client(config), new pg.Client(config)]) {
    // A connection error also rejects the query in progress.
    await clients
      .adopt(client, () => client.end())
      .on('error', () => {})
      .connect();
    const readBackendId = async () =>
      (await client.query<{ id: number }>('SELECT pg_backend_pid() AS id')).rows[0]!.id;
    backendIds.push(await readBackendId(), await readBackendId());
  }
  const [first, firstAgain, second, secondAgain] = backendIds;
  if (first === firstAgain && second === secondAgain && first !== second) return;
  throw new SetupError(
    'DATABASE_URL names a pooler in transaction or statement mode. Aviso needs pool_mode = session, or a direct connection.',
  );
}
