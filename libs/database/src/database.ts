import pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { withTimeout } from '#lib/common';
import type { Log } from '#lib/observability';
import { createClientConfig, createSocketTimeouts, type DatabaseSettings } from './connection-config.ts';
import { entities } from './entities/index.ts';
import { SQLSTATE } from './errors.ts';
import { migrateDatabase } from './migrate.ts';
import { configureSession, HOT_PLANNER_SETTINGS, type SessionSettings } from './session.ts';
import { bindStatement, type Statement, type StatementParameters } from './statement.ts';

/** Runs named SQL. A `bigint` is returned as a number: all of Aviso's are below 2^53. */
export interface Sql {
  run<Row extends object>(statement: Statement, parameters?: StatementParameters): Promise<Row[]>;
}

export interface Transaction extends Sql {
  /** Runs entity calls in this transaction. */
  readonly manager: EntityManager;
  /** Runs `callback` after the commit, in order of registration, and never after a rollback. */
  afterCommit(callback: () => void | Promise<void>): void;
}

const POOL_SIZE = 8;
const HOT_TIMEOUT_MS = 7_000;
const GENERAL_TIMEOUT_MS = 30_000;
const WRITE_PROBE_TIMEOUT_MS = 3_000;
/** The write probe needs no new page, so it can succeed on a full disk. */
const DISK_FULL_UNREADY_MS = 30_000;

const WRITE_PROBE = { name: 'probe-write', text: 'UPDATE instance SET only_row = true' };

function createUnpreparedSql(client: pg.Pool | pg.ClientBase): Sql {
  return {
    run: async <Row extends object>(statement: Statement, parameters?: StatementParameters) =>
      (await client.query<Row & pg.QueryResultRow>(bindStatement(statement, parameters))).rows,
  };
}

/** The connection pools. `run` plans a statement on each call, with the default planner settings. */
export class Database implements Sql {
  /** Prepared statements of the delivery path, under `HOT_PLANNER_SETTINGS`. */
  readonly hot: Sql = {
    run: async <Row extends object>(statement: Statement, parameters?: StatementParameters) => {
      const query = { name: statement.name, ...bindStatement(statement, parameters) };
      return (await this.hotPool.query<Row & pg.QueryResultRow>(query)).rows;
    },
  };
  readonly orm: DataSource;

  private readonly config: pg.ClientConfig;
  private readonly hotPool: pg.Pool;
  private readonly clients = new Set<pg.Client>();
  private diskFullAt = Number.NEGATIVE_INFINITY;
  private writeProbe: Promise<boolean> | undefined;

  constructor(settings: DatabaseSettings, log: Log) {
    this.config = createClientConfig(settings);
    const onIdleError = (err: unknown) => {
      // `close` returns before the server has closed its side, and a stopping server then reports an error.
      if (!this.hotPool.ending) log.warn('idle database connection closed', { err });
    };
    const hotConfig = this.createPoolConfig(HOT_TIMEOUT_MS, HOT_PLANNER_SETTINGS);
    this.hotPool = new pg.Pool(hotConfig).on('error', onIdleError);
    this.orm = new DataSource({
      type: 'postgres',
      driver: pg,
      entities,
      installExtensions: false,
      poolErrorHandler: onIdleError,
      extra: this.createPoolConfig(GENERAL_TIMEOUT_MS, {}),
    });
  }

  static async open(settings: DatabaseSettings, log: Log): Promise<Database> {
    const database = new Database(settings, log);
    await database.connect();
    return database;
  }

  /** Migrates the schema first. */
  async connect(): Promise<void> {
    await migrateDatabase(this.config);
    await this.orm.initialize();
  }

  run<Row extends object>(statement: Statement, parameters?: StatementParameters): Promise<Row[]> {
    const { master } = this.orm.driver as unknown as { master: pg.Pool };
    return createUnpreparedSql(master).run(statement, parameters);
  }

  /** Runs entity calls and named SQL in one transaction. Resolves after the `afterCommit` callbacks have. */
  async transaction<Result>(callback: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const commitCallbacks: Parameters<Transaction['afterCommit']>[0][] = [];
    const result = await this.orm.transaction(async (manager) => {
      const client = (await manager.queryRunner!.connect()) as pg.ClientBase;
      const transaction: Transaction = {
        ...createUnpreparedSql(client),
        manager,
        afterCommit: (commitCallback) => void commitCallbacks.push(commitCallback),
      };
      return callback(transaction);
    });
    for (const commitCallback of commitCallbacks) await commitCallback();
    return result;
  }

  /** False while the server is unreachable, read-only, full, or waiting for a synchronous standby. */
  async isWritable(): Promise<boolean> {
    if (performance.now() - this.diskFullAt < DISK_FULL_UNREADY_MS) return false;
    // Concurrent callers share one probe, so that blocked probes cannot exhaust the pool.
    this.writeProbe ??= this.hot
      .run(WRITE_PROBE)
      .then(
        () => true,
        () => false,
      )
      .finally(() => (this.writeProbe = undefined));
    return withTimeout(WRITE_PROBE_TIMEOUT_MS, this.writeProbe, false);
  }

  async close(): Promise<void> {
    await Promise.all([this.orm.isInitialized && this.orm.destroy(), this.hotPool.end()]);
  }

  private createPoolConfig(timeoutMs: number, settings: SessionSettings) {
    const onConnect = async (client: pg.ClientBase) => {
      await configureSession(client, {
        ...settings,
        statement_timeout: timeoutMs,
        idle_in_transaction_session_timeout: HOT_TIMEOUT_MS,
      });
      // Any new connection may be the first after a failover or a restore.
      await client.query('SELECT advance_sequences()');
      this.trackClient(client as pg.Client);
    };
    return { ...this.config, ...createSocketTimeouts(timeoutMs), max: POOL_SIZE, onConnect };
  }

  private trackClient(client: pg.Client): void {
    this.clients.add(client.once('end', () => this.clients.delete(client)));
    client.connection.on('errorMessage', ({ code }: pg.DatabaseError) => {
      if (code === SQLSTATE.diskFull) this.diskFullAt = performance.now();
      // The server was demoted. New connections resolve DATABASE_URL again, and reach its successor.
      if (code === SQLSTATE.readOnlyTransaction) {
        for (const { connection } of this.clients) connection.stream.destroy();
      }
    });
  }
}
