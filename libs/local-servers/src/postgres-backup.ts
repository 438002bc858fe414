import { chown, copyFile, mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withConnection } from './postgres-query.ts';
import { type LocalPostgres, type LocalPostgresOptions, startLocalPostgres } from './postgres.ts';

/** Directories that are copied empty, and files that are omitted. `ALTER SYSTEM` settings stay with the source. */
const EXCLUDED_FROM_COPY =
  /^(pg_(wal|replslot|dynshmem|notify|serial|snapshots|stat_tmp|subtrans)\/.*|postmaster\.(pid|opts)|postgresql\.auto\.conf)$/;

export interface PostgresBackup {
  /** Has the layout of a `dataDir`. */
  readonly directory: string;
  /** The source server's settings. */
  readonly settings: LocalPostgresOptions['settings'];
}

/** Copies the entries whose relative path `isIncluded` accepts. A running server may delete any of them meanwhile. */
async function copyDirectory(
  source: string,
  target: string,
  isIncluded: (relativePath: string) => boolean,
): Promise<void> {
  const { uid, gid } = await stat(source);
  async function copyEntry(path: string, isDirectory: boolean): Promise<void> {
    try {
      if (isDirectory) await mkdir(join(target, path), { recursive: true, mode: 0o700 });
      else await copyFile(join(source, path), join(target, path));
      await chown(join(target, path), uid, gid);
      if (!isDirectory) return;
      const entries = await readdir(join(source, path), { withFileTypes: true });
      await Promise.all(
        entries
          .filter((entry) => isIncluded(join(path, entry.name)))
          .map((entry) => copyEntry(join(path, entry.name), entry.isDirectory())),
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
  await copyEntry('.', true);
}

/**
 * Takes a physical backup of a running primary, as `pg_basebackup` would. It contains every transaction
 * that committed before the call, and none that began after it returned.
 */
export async function backUpPostgres(server: LocalPostgres, directory: string): Promise<PostgresBackup> {
  const source = join(server.dataDir, 'data');
  const target = join(directory, 'data');
  await mkdir(directory, { recursive: true, mode: 0o700 });
  await copyFile(join(server.dataDir, 'password'), join(directory, 'password'));
  await withConnection(server.url, async (client) => {
    // The temporary slot retains the backup's WAL until it is copied.
    await client.query(
      `SELECT pg_create_physical_replication_slot('backup_' || pg_backend_pid(), true, true)`,
    );
    const start = await client.query<{ segment: string }>(
      `SELECT pg_walfile_name(pg_backup_start('local', fast => true)) AS segment`,
    );
    await copyDirectory(source, target, (path) => !EXCLUDED_FROM_COPY.test(path));
    const stop = await client.query<{ segment: string; label: string }>(
      'SELECT pg_walfile_name(lsn) AS segment, labelfile AS label FROM pg_backup_stop(false)',
    );
    const firstSegment = start.rows[0]!.segment;
    const { segment: lastSegment, label } = stop.rows[0]!;
    await copyDirectory(
      join(source, 'pg_wal'),
      join(target, 'pg_wal'),
      (name) => name.endsWith('.history') || (name >= firstSegment && name <= lastSegment),
    );
    await writeDataFile(directory, 'backup_label', label);
  });
  return { directory, settings: server.settings };
}

/** Writes a file into the PostgreSQL data directory under `dataDir`, owned by the server's user. */
export async function writeDataFile(dataDir: string, name: string, content: string): Promise<void> {
  const { uid, gid } = await stat(join(dataDir, 'data'));
  const path = join(dataDir, 'data', name);
  await writeFile(path, content, { mode: 0o600 });
  await chown(path, uid, gid);
}

/** Starts a server on a copy of `backup` in the new `options.dataDir`. It keeps the source's password and timeline. */
export async function restorePostgres(
  backup: PostgresBackup,
  options: LocalPostgresOptions,
): Promise<LocalPostgres> {
  await mkdir(options.dataDir, { recursive: true, mode: 0o700 });
  await copyFile(join(backup.directory, 'password'), join(options.dataDir, 'password'));
  await copyDirectory(join(backup.directory, 'data'), join(options.dataDir, 'data'), () => true);
  return startLocalPostgres({ ...options, settings: { ...backup.settings, ...options.settings } });
}
