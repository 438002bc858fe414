import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK, queryRows } from '#lib/local-servers';
import { ServiceProcess, SERVICES } from '#tool/launcher';
import { runConcurrently } from './concurrency.ts';
import { ConnectionPool } from './connection-pool.ts';
import type { Infrastructure } from './infrastructure.ts';
import {
  type EventRange,
  PUBLISH_CONCURRENCY,
  type Sender,
  SETUP_CONCURRENCY,
  type TenantSpec,
} from './sender.ts';

export interface AvisoOptions {
  contract?: 'standard' | 'bdcai' | 'botzetta';
  /** Keys of a contract file that extends `contract`. */
  contractOverrides?: object;
  /** Publishes one event per HTTP request, instead of through Kafka. */
  overHttp?: boolean;
  separateProcesses?: boolean;
  settings?: Record<string, string>;
  /** Another built checkout to run instead of this one. */
  baselineDirectory?: string;
}

const EVENT_TYPES = { standard: 'order.paid', bdcai: 'message.received', botzetta: 'oportunidade.ganha' };
const UPSTREAM_PARTITION_COUNT = 6;
const PRODUCE_BATCH_BYTES = 900_000;
const TENANTS_PER_APP = 10;

/** `aviso run` with default settings, on its own database and topics. */
export class Aviso implements Sender {
  readonly name: string;
  readonly pids: number[] = [];
  readonly contractPath: string;
  readonly endpointIds: string[] = [];
  /** From spawning the processes until all were ready. */
  startupMs = 0;
  api!: ConnectionPool;

  private readonly runId = `bench${randomBytes(4).toString('hex')}`;
  private readonly topic = `${this.runId}-events`;
  private readonly contract: keyof typeof EVENT_TYPES;
  private readonly resources = new AsyncDisposableStack();

  constructor(
    private readonly infrastructure: Infrastructure,
    private readonly options: AvisoOptions,
  ) {
    this.name = options.baselineDirectory ? 'baseline' : 'Aviso';
    this.contract = options.contract ?? 'standard';
    this.contractPath = `/v1/contracts/${this.contract}`;
  }

  /** Call once. Disposal releases what it acquired, also after a failure. */
  async start(): Promise<void> {
    const { runId, contract, topic, resources, options } = this;
    const { postgresUrl, producer, directory, brokers, tls } = this.infrastructure;
    await queryRows(postgresUrl, `CREATE DATABASE ${runId}`);
    resources.defer(async () => {
      await queryRows(postgresUrl, `DROP DATABASE ${runId} WITH (FORCE)`);
    });
    await producer.ensureTopics([{ name: topic, partitions: UPSTREAM_PARTITION_COUNT, retentionMs: -1 }]);
    const contractFile = join(directory, `${runId}.yaml`);
    await writeFile(
      contractFile,
      JSON.stringify({ name: contract, extends: contract, topics: [topic], ...options.contractOverrides }),
    );

    const key = randomBytes(24).toString('hex');
    const environment = {
      ...process.env,
      DATABASE_URL: this.databaseUrl,
      KAFKA_BROKERS: brokers.join(),
      AVISO_ADMIN_KEY: key,
      AVISO_ENCRYPTION_KEY: key,
      AVISO_CONTRACTS: contractFile,
      AVISO_TOPIC_PREFIX: runId,
      AVISO_EGRESS_ALLOW: '127.0.0.0/8',
      AVISO_LOG_LEVEL: 'warn',
      NODE_EXTRA_CA_CERTS: tls.certFile,
      ...options.settings,
    };
    const serviceLists = options.separateProcesses ? SERVICES.map((service) => [service]) : [SERVICES];
    const startedAt = performance.now();
    await Promise.all(
      serviceLists.map(async (services) => {
        const checkoutDirectory = options.baselineDirectory;
        const child = await ServiceProcess.create({ services, environment, checkoutDirectory });
        resources.defer(() => child.stop());
        await child.start();
        this.pids.push(child.pid!);
        if (!services.includes('admin-api')) return;
        const origin = `http://${LOOPBACK}:${child.apiPort}`;
        this.api = resources.use(new ConnectionPool(origin, ['authorization', `Bearer ${key}`]));
      }),
    );
    this.startupMs = performance.now() - startedAt;
  }

  async executeSql(sql: string, values: unknown[]): Promise<void> {
    await queryRows(this.databaseUrl, sql, values);
  }

  registerTenants(tenants: TenantSpec[]): Promise<void> {
    return runConcurrently(tenants.length, SETUP_CONCURRENCY, async (index) => {
      const { tenant, urls, endpointFields } = tenants[index]!;
      const ownerPath = await (this.contract === 'botzetta'
        ? this.installApp(tenant)
        : this.createTenant(tenant));
      for (const url of urls) {
        const body = { url, ...endpointFields };
        const { id } = await this.api.requestJson<{ id: string }>('POST', `${ownerPath}/endpoints`, body);
        this.endpointIds.push(id);
      }
    });
  }

  /** Copies one tenant and its endpoint in SQL, which is much faster than the API. The copies get no events. */
  addIdleEndpoints(count: number): Promise<void> {
    return this.executeSql(
      `WITH template AS (SELECT * FROM endpoints LIMIT 1), added AS (
         INSERT INTO tenants (contract, id, created_at)
         SELECT contract, 'idle-' || n, now() FROM template, generate_series(1, $1) n RETURNING id)
       INSERT INTO endpoints (id, contract, tenant, url, sealed, created_at)
       SELECT 'ep_' || md5(added.id), contract, added.id, url, sealed, now() FROM template, added`,
      [count],
    );
  }

  async publishEvents(range: EventRange): Promise<void> {
    const getTenant = (eventNumber: number) =>
      this.contract === 'botzetta'
        ? range.getTenant(eventNumber) * TENANTS_PER_APP + (eventNumber % (TENANTS_PER_APP - 1))
        : range.getTenant(eventNumber);
    const generateRecord = (eventNumber: number) =>
      range.generateData(
        eventNumber,
        `{"id":"e${eventNumber}","type":"${EVENT_TYPES[this.contract]}","tenant":"${getTenant(eventNumber)}","data":`,
        '}',
      );

    if (this.options.overHttp) {
      const path = `${this.contractPath}/events`;
      return runConcurrently(range.eventCount, PUBLISH_CONCURRENCY, (index) =>
        this.api.sendRequest('POST', path, generateRecord(range.firstEvent + index)),
      );
    }
    const endEvent = range.firstEvent + range.eventCount;
    for (let eventNumber = range.firstEvent; eventNumber < endEvent;) {
      const records = [];
      for (let bytes = 0; bytes < PRODUCE_BATCH_BYTES && eventNumber < endEvent; eventNumber++) {
        const value = generateRecord(eventNumber);
        records.push({ topic: this.topic, key: String(getTenant(eventNumber)), value });
        bytes += value.length;
      }
      await this.infrastructure.producer.send(records);
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.resources.disposeAsync();
  }

  private get databaseUrl(): string {
    return new URL(this.runId, this.infrastructure.postgresUrl).href;
  }

  /** Returns the tenant's API path. */
  private async createTenant(tenant: number): Promise<string> {
    const path = `${this.contractPath}/tenants/${tenant}`;
    await this.api.requestJson('PUT', path, {});
    return path;
  }

  /** Creates an app that several tenants have installed, and returns its API path. */
  private async installApp(appNumber: number): Promise<string> {
    const path = `${this.contractPath}/apps/app-${appNumber}`;
    const scopes = ['crm:ler'];
    await this.api.requestJson('PUT', path, { sandboxTenant: '1' });
    await this.api.requestJson('PUT', `${path}/draft`, { eventTypes: [EVENT_TYPES.botzetta], scopes });
    await this.api.requestJson('POST', `${path}/versions`);
    for (let tenant = appNumber * TENANTS_PER_APP; tenant < (appNumber + 1) * TENANTS_PER_APP; tenant++) {
      await this.createTenant(tenant);
      await this.api.requestJson('PUT', `${path}/installations/${tenant}`, { scopes });
    }
    return path;
  }
}
