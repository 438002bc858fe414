import { randomBytes } from 'node:crypto';
import { backUpPostgres, writeDataFile } from './postgres-backup.ts';
import { queryRows, withConnection } from './postgres-query.ts';
import { type LocalPostgres, startLocalPostgres } from './postgres.ts';
import { waitUntil } from './wait.ts';

export interface LocalStandbyOptions {
  dataDir: string;
  /** Default: false. */
  synchronous?: boolean;
}

export interface LocalStandby extends LocalPostgres {
  /** Sets whether commits on the primary wait for this standby. */
  setSynchronous(synchronous: boolean): Promise<void>;
  /** Resolves when the standby has replayed everything that the primary had written at the call. */
  waitForReplay(): Promise<void>;
  /** Makes the standby lag: it has every commit from before the call, and receives none after it returns. */
  pauseReplication(): Promise<void>;
  resumeReplication(): Promise<void>;
  /** Resolves when the server accepts writes. The former primary is not stopped. */
  promote(): Promise<void>;
}

async function alterSystem(server: LocalPostgres, setting: string, value: string): Promise<void> {
  await withConnection(server.url, async (client) => {
    await client.query(`ALTER SYSTEM SET ${setting} = ${client.escapeLiteral(value)}`);
    await client.query('SELECT pg_reload_conf()');
  });
}

function waitForRow(
  condition: string,
  server: LocalPostgres,
  sql: string,
  values?: unknown[],
): Promise<void> {
  return withConnection(server.url, (client) =>
    waitUntil(condition, async () => (await client.query(sql, values)).rows.length > 0),
  );
}

/** Starts a streaming standby of `primary`, with the same password, and resolves when it has caught up. */
export async function startLocalStandby(
  primary: LocalPostgres,
  { dataDir, synchronous = false }: LocalStandbyOptions,
): Promise<LocalStandby> {
  const name = `standby_${randomBytes(4).toString('hex')}`;
  const connectionInfo = `${primary.url}?application_name=${name}`;
  await queryRows(primary.url, 'SELECT pg_create_physical_replication_slot($1, true)', [name]);
  await backUpPostgres(primary, dataDir);
  await writeDataFile(dataDir, 'standby.signal', '');
  await writeDataFile(
    dataDir,
    'postgresql.auto.conf',
    `primary_conninfo = '${connectionInfo}'\nprimary_slot_name = '${name}'\nwal_retrieve_retry_interval = 200\n`,
  );
  const server = await startLocalPostgres({ dataDir, settings: primary.settings });

  async function waitForReplay(): Promise<void> {
    // Commits and flushes a WAL record, so that asynchronous commits before it are streamed too.
    await queryRows(primary.url, `SELECT pg_logical_emit_message(true, 'local', '')`);
    const [position] = await queryRows(primary.url, 'SELECT pg_current_wal_flush_lsn() AS lsn');
    const sql = 'SELECT WHERE pg_last_wal_replay_lsn() >= $1';
    await waitForRow('the standby has replayed the WAL', server, sql, [position!['lsn']]);
  }

  const standby = Object.assign(server, {
    waitForReplay,
    async setSynchronous(isSynchronous: boolean) {
      await alterSystem(primary, 'synchronous_standby_names', isSynchronous ? name : '');
      const state = isSynchronous ? 'sync' : 'async';
      const sql = 'SELECT FROM pg_stat_replication WHERE application_name = $1 AND sync_state = $2';
      await waitForRow(`the standby's sync_state is ${state}`, primary, sql, [name, state]);
      await waitForReplay();
    },
    async pauseReplication() {
      await waitForReplay();
      await alterSystem(server, 'primary_conninfo', '');
      const sql = 'SELECT WHERE NOT EXISTS (TABLE pg_stat_wal_receiver)';
      await waitForRow('the WAL receiver has stopped', server, sql);
    },
    async resumeReplication() {
      await alterSystem(server, 'primary_conninfo', connectionInfo);
      await waitForReplay();
    },
    async promote() {
      await queryRows(server.url, 'SELECT pg_promote(wait => false)');
      await waitForRow('the standby is promoted', server, 'SELECT WHERE NOT pg_is_in_recovery()');
    },
  });
  try {
    await standby.setSynchronous(synchronous);
  } catch (error) {
    await server.stop();
    throw error;
  }
  return standby;
}
