import { randomUUID } from 'node:crypto';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Type } from '@nestjs/common';
import pg from 'pg';
import { type RunningServices, startServices } from '#lib/bootstrap';
import { Clock } from '#lib/common';
import { type Environment, readSettings } from '#lib/config';
import { BUILT_IN_CONTRACTS } from '#lib/contract';
import { Database } from '#lib/database';
import { Kafka } from '#lib/kafka';
import { findFreePort } from '#lib/local-servers';
import { Log, Metrics, Readiness } from '#lib/observability';
import { Topics } from '#lib/wakeups';
import { loadService, SERVICE_NAMES, type ServiceName } from '../../apps/cli/src/services.ts';
import { Api, encodeBody } from './api.ts';
import { brokers, createDatabase, ensureTemplateDatabase, createUniqueName } from './infrastructure.ts';
import { type ContractSource, writeContracts } from './stack-contracts.ts';
import { waitUntil } from './wait-until.ts';

export const ADMIN_KEY = 'admin-key-of-the-tests-0123456789abcdef';
export const PUBLISH_KEY = 'publish-key-of-the-tests-0123456789abcdef';
export const ENCRYPTION_KEY = 'encryption-key-of-the-tests-0123456789abcdef';

export interface StackOptions {
  /** Default: the built-in ones. */
  contracts?: readonly ContractSource[];
  /** Default: all five. An empty list starts no process. With `separate`, a repeated name starts two replicas. */
  services?: readonly ServiceName[];
  /** Environment variables, which override the stack's defaults. */
  settings?: Environment;
  /** Runs each service in its own Nest application, so that every wake-up message passes through Kafka. */
  separate?: boolean;
}

/** An object gets a random `id` unless it has one. Text and bytes are used unchanged as the record's value. */
export type TestEvent = Record<string, unknown> | string | Buffer;

const silentLog = Log.create('silent');
const typeOverrides = new pg.TypeOverrides();
typeOverrides.setTypeParser(pg.types.builtins.INT8, Number);

/** Aviso inside the test's process, on a database and topics of its own. `TEST_LOGS=1` prints its logs. */
export class Stack {
  readonly clock = new Clock();
  readonly prefix = createUniqueName();
  readonly topics = new Topics(this.prefix);
  /** The test's own client, which stays connected across restarts. */
  readonly kafka = new Kafka({ brokers, clientId: 'test' }, silentLog);
  /** Every line logged so far, at every level. */
  readonly logs: ({ level: string; msg: string } & Record<string, unknown>)[] = [];
  /** With the admin key. Use `api.as(credential)` for another. */
  readonly api: Api;
  /** The settings of the last start, for running `aviso` as a process on the same data. */
  environment: Environment = {};

  private running: RunningServices[] = [];
  private contracts: ReturnType<typeof writeContracts> = [];
  private readonly pool: pg.Pool;

  constructor(
    private options: StackOptions,
    readonly databaseUrl: string,
    private readonly port: number,
    private readonly directory: string,
    private readonly resources: AsyncDisposableStack,
  ) {
    this.api = new Api(`http://127.0.0.1:${port}`, ADMIN_KEY);
    this.pool = new pg.Pool({ connectionString: databaseUrl, types: typeOverrides }).on('error', () => {});
    resources.defer(() => this.pool.end());
    resources.defer(() => this.kafka.close());
    resources.defer(() => this.stopServices());
  }

  /** One for each process that the stack simulates. */
  get processes(): readonly RunningServices[] {
    return this.running;
  }

  /** A provider of the first process. */
  get<Provider>(type: Type<Provider>): Provider {
    return this.running[0]!.get(type);
  }

  /** The contract's first upstream topic. */
  getTopic(contract: string): string {
    const match = this.contracts.find(({ name }) => name === contract);
    if (!match) throw new Error(`The stack has no contract named ${contract}`);
    return match.topic;
  }

  /** Produces to the contract's topic, keyed by tenant. For headers or partitions, use `kafka.send`. */
  produce(contract: string, events: TestEvent | TestEvent[]): Promise<void> {
    const topic = this.getTopic(contract);
    return this.kafka.send(
      [events]
        .flat()
        .map((event) =>
          typeof event === 'string' || Buffer.isBuffer(event)
            ? { topic, value: event }
            : { topic, key: String(event.tenant), value: encodeBody({ id: randomUUID(), ...event }) },
        ),
    );
  }

  /** Creates the tenant if necessary, and an endpoint for it. Returns the response body, with `id` and `secret`. */
  async createEndpoint(
    contract: string,
    tenant: string | number,
    fields: { url: string } & Record<string, unknown>,
  ) {
    const path = `/v1/contracts/${contract}/tenants/${encodeURIComponent(tenant)}`;
    await this.api.requestOrThrow('PUT', path, {});
    return this.api.requestOrThrow('POST', `${path}/endpoints`, fields);
  }

  /** Returns the rows, with a `bigint` as a number. */
  async runSql(text: string, values?: unknown[]) {
    return (await this.pool.query(text, values)).rows;
  }

  /** The text of `/metrics`, concatenated over all processes. */
  async readMetrics(): Promise<string> {
    return (await Promise.all(this.running.map((services) => services.get(Metrics).registry.metrics()))).join(
      '\n',
    );
  }

  /** The sum of the series that have this full name and at least these labels. */
  async readMetric(name: string, labels: Record<string, string> = {}): Promise<number> {
    return (await this.readMetrics())
      .split('\n')
      .filter((line) => line.split(/[{ ]/, 1)[0] === name)
      .filter((line) =>
        Object.entries(labels).every(([label, value]) => line.includes(`${label}="${value}"`)),
      )
      .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  /** Every record that a topic holds now, partition after partition. */
  async readRecords(topic: string) {
    const positions = (await this.kafka.listEndOffsets([topic])).flatMap((end) =>
      Array.from({ length: end.offset }, (_, offset) => ({ ...end, offset })),
    );
    return (await Array.fromAsync(this.kafka.read(positions))).flatMap(([, record]) => record ?? []);
  }

  /** The CloudEvents published so far, in order for each endpoint. */
  async readNotices() {
    return (await this.readRecords(this.topics.notices)).map(({ value }) => JSON.parse(String(value)));
  }

  /** Stops the services gracefully and keeps their data, for `restart`. */
  async stopServices(): Promise<void> {
    await Promise.all(this.running.splice(0).map((services) => services.stop()));
  }

  /** Restarts on the same data, clock and address, and waits for readiness. `changes` persist. */
  async restart(changes: StackOptions = {}): Promise<void> {
    await this.stopServices();
    this.options = { ...this.options, ...changes };
    const { contracts = BUILT_IN_CONTRACTS, services = SERVICE_NAMES, separate } = this.options;
    this.contracts = writeContracts(contracts, this.directory, this.prefix);
    const upstream = this.contracts.filter(({ isStackTopic }) => isStackTopic);
    await this.kafka.ensureTopics(
      upstream.map(({ topic }) => ({ name: topic, partitions: 2, retentionMs: -1 })),
    );

    this.environment = { ...this.getDefaultEnvironment(), ...this.options.settings };
    const settings = readSettings(this.environment);
    const log = Log.create('debug', { write: (line) => this.captureLogLine(line) });
    const loadedServices = await Promise.all(services.map(loadService));
    const groups = Map.groupBy(loadedServices, (_, index) => (separate ? index : 0));
    for (const group of groups.values()) {
      this.running.push(await startServices(settings, group, { clock: this.clock, log }));
    }
    await waitUntil(async () => {
      const unmet = (
        await Promise.all(this.running.map((services) => services.get(Readiness).findUnmetConditions()))
      ).flat();
      if (unmet.length > 0) throw new Error(`Not ready: ${unmet.join(', ')}`);
    });
  }

  /** Stops the services and drops their database. */
  stop(): Promise<void> {
    return this.resources.disposeAsync();
  }

  private getDefaultEnvironment(): Environment {
    return {
      DATABASE_URL: this.databaseUrl,
      KAFKA_BROKERS: brokers.join(),
      AVISO_ADMIN_KEY: ADMIN_KEY,
      AVISO_PUBLISH_KEY: PUBLISH_KEY,
      AVISO_ENCRYPTION_KEY: ENCRYPTION_KEY,
      AVISO_CONTRACTS: this.contracts.map(({ path }) => path).join(),
      AVISO_TOPIC_PREFIX: this.prefix,
      AVISO_EGRESS_ALLOW: '127.0.0.0/8,::1/128',
      AVISO_PORT: String(this.port),
      AVISO_METRICS_PORT: '0',
    };
  }

  private captureLogLine(line: string): void {
    this.logs.push(JSON.parse(line));
    if (process.env.TEST_LOGS) process.stderr.write(line);
  }
}

async function migrate(url: string): Promise<void> {
  const database = await Database.open({ DATABASE_URL: url, DATABASE_TLS: false }, silentLog);
  await database.close();
}

export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const resources = new AsyncDisposableStack();
  try {
    const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-stack-')));
    const database = await createDatabase(await ensureTemplateDatabase('migrated', migrate));
    resources.defer(database.drop);
    const stack = new Stack(options, database.url, await findFreePort(), directory.path, resources);
    await stack.kafka.connect();
    await stack.restart();
    return stack;
  } catch (error) {
    await resources.disposeAsync();
    throw error;
  }
}
