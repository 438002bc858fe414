import pg from 'pg';
import { DataSource } from 'typeorm';
import { SetupError } from '#lib/config';
import { migrations } from './migrations/index.ts';
import { assertSessionPooling, configureSession } from './session.ts';

const MIGRATION_LOCK = 0x617669736f;
const UNTRUSTED_CERTIFICATE_CODE = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;

function toSetupError(error: NodeJS.ErrnoException): SetupError {
  if (error instanceof SetupError) return error;
  const cause = UNTRUSTED_CERTIFICATE_CODE.test(error.code ?? '')
    ? 'its certificate is from a CA that is not trusted. Set DATABASE_CA_FILE to that CA.'
    : error.message || error.code;
  return new SetupError(`Cannot use the PostgreSQL server of DATABASE_URL: ${cause}`);
}

/** Checks that the server is usable, and applies the pending migrations in one transaction. */
export async function migrateDatabase(config: pg.ClientConfig): Promise<void> {
  const onConnect = (client: pg.ClientBase) =>
    configureSession(client, { statement_timeout: 0, lock_timeout: 0 });
  const source = new DataSource({
    type: 'postgres',
    driver: pg,
    extra: { ...config, onConnect },
    migrations,
  });
  try {
    await assertSessionPooling(config);
    await source.initialize();
  } catch (error) {
    throw toSetupError(error as Error);
  }
  try {
    const lock = source.createQueryRunner();
    const [{ encoding, schema }] = await lock.query(
      `SELECT current_setting('server_encoding') AS encoding, current_schema() AS schema`,
    );
    if (encoding !== 'UTF8')
      throw new SetupError(`The database's encoding must be UTF8, but is ${encoding}.`);
    if (schema === null) throw new SetupError('No schema in the search_path of DATABASE_URL exists.');
    // Serializes processes that start together. Closing the connection releases the lock.
    await lock.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK]);
    await source.runMigrations({ transaction: 'all' });
  } finally {
    await source.destroy();
  }
}
