import { randomUUID } from 'node:crypto';
import { runConcurrently } from './concurrency.ts';
import { ConnectionPool } from './connection-pool.ts';
import {
  type EventRange,
  PUBLISH_CONCURRENCY,
  type Sender,
  SETUP_CONCURRENCY,
  type TenantSpec,
} from './sender.ts';

export interface OutpostOptions {
  url: string;
  key: string;
  pid: number | undefined;
}

/** A running Outpost, driven through its HTTP API. It must allow the topic `bench`. */
export class Outpost implements Sender {
  readonly name = 'Outpost';
  readonly pids: number[];

  private readonly api: ConnectionPool;
  private readonly runId = randomUUID().slice(0, 8);
  private readonly tenantPaths: string[] = [];

  constructor({ url, key, pid }: OutpostOptions) {
    this.api = new ConnectionPool(new URL(url).origin, ['authorization', `Bearer ${key}`]);
    this.pids = pid ? [pid] : [];
  }

  registerTenants(tenants: TenantSpec[]): Promise<void> {
    return runConcurrently(tenants.length, SETUP_CONCURRENCY, async (index) => {
      const { tenant, urls } = tenants[index]!;
      const path = `/api/v1/tenants/${this.runId}-${tenant}`;
      await this.api.requestJson('PUT', path, {});
      this.tenantPaths.push(path);
      for (const url of urls) {
        await this.api.requestJson('POST', `${path}/destinations`, {
          type: 'webhook',
          topics: ['*'],
          config: { url },
        });
      }
    });
  }

  publishEvents(range: EventRange): Promise<void> {
    return runConcurrently(range.eventCount, PUBLISH_CONCURRENCY, (index) => {
      const eventNumber = range.firstEvent + index;
      const prefix = `{"tenant_id":"${this.runId}-${range.getTenant(eventNumber)}","topic":"bench","data":`;
      return this.api.sendRequest('POST', '/api/v1/publish', range.generateData(eventNumber, prefix, '}'));
    });
  }

  /** Deletes the tenants, so that their retries do not affect the next scenario. */
  async [Symbol.asyncDispose](): Promise<void> {
    await runConcurrently(this.tenantPaths.length, SETUP_CONCURRENCY, (index) =>
      this.api.sendRequest('DELETE', this.tenantPaths[index]!),
    );
    await this.api[Symbol.asyncDispose]();
  }
}
