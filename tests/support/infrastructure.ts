import { randomBytes } from 'node:crypto';
import pg from 'pg';

/** The broker that all system tests share. Name topics and groups with `createUniqueName`. */
export const brokers = process.env.TEST_KAFKA_BROKERS!.split(',');

const serverUrl = process.env.TEST_POSTGRES_URL!;

export interface TestDatabase {
  name: string;
  url: string;
  /** Also terminates the connections that are still open. */
  drop: () => Promise<void>;
}

/** Returns a unique name that is valid for a topic, a group or a database. */
export function createUniqueName(prefix = 'test'): string {
  return `${prefix}${randomBytes(5).toString('hex')}`;
}

async function withServerConnection<T>(action: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client(serverUrl);
  await client.connect();
  try {
    return await action(client);
  } finally {
    await client.end();
  }
}

/** Creates a database on the shared server: empty, or a copy of `template`. */
export async function createDatabase(template = 'template0'): Promise<TestDatabase> {
  const name = createUniqueName();
  await withServerConnection((client) => client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`));
  return {
    name,
    url: new URL(name, serverUrl).href,
    drop: async () => {
      await withServerConnection((client) => client.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`));
    },
  };
}

/** Returns `name` once a database of that name exists. Only the first caller of a run has to initialize it. */
export function ensureTemplateDatabase(
  name: string,
  initialize: (url: string) => Promise<void>,
): Promise<string> {
  return withServerConnection(async (client) => {
    await client.query('SELECT pg_advisory_lock(hashtext($1))', [name]);
    if ((await client.query('SELECT FROM pg_database WHERE datname = $1', [name])).rowCount === 0) {
      const draft = await createDatabase();
      await initialize(draft.url);
      await client.query(`ALTER DATABASE ${draft.name} RENAME TO ${name}`);
    }
    return name;
  });
}
