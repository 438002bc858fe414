import { createHmac, randomBytes } from 'node:crypto';
import { runConcurrently } from './concurrency.ts';
import { ConnectionPool } from './connection-pool.ts';
import type { EventRange, Sender, TenantSpec } from './sender.ts';

/** The upper bound for any sender: it signs and POSTs, without queueing or storing. */
export class BareLoop implements Sender {
  readonly name = 'bare loop';
  readonly pids = [process.pid];

  private readonly key = randomBytes(32);
  private readonly pathsByTenant = new Map<number, string[]>();
  private pool: ConnectionPool | undefined;

  constructor(
    private readonly concurrency: number,
    private readonly ca: string,
  ) {}

  async registerTenants(tenants: TenantSpec[]): Promise<void> {
    this.pool = new ConnectionPool(new URL(tenants[0]!.urls[0]!).origin, [], this.ca);
    for (const { tenant, urls } of tenants) {
      const paths = urls.map((url) => new URL(url).pathname);
      this.pathsByTenant.set(tenant, paths);
    }
  }

  publishEvents(range: EventRange): Promise<void> {
    return runConcurrently(range.eventCount, this.concurrency, async (index) => {
      const eventNumber = range.firstEvent + index;
      const body = range.generateData(eventNumber, '{"type":"bench","data":', '}');
      for (const path of this.pathsByTenant.get(range.getTenant(eventNumber))!) {
        const [id, timestamp] = [`msg_${eventNumber}`, String(Math.floor(Date.now() / 1000))];
        const signature = createHmac('sha256', this.key)
          .update(`${id}.${timestamp}.`)
          .update(body)
          .digest('base64');
        const headers = [
          'webhook-id',
          id,
          'webhook-timestamp',
          timestamp,
          'webhook-signature',
          `v1,${signature}`,
        ];
        await this.pool!.sendRequest('POST', path, body, headers);
      }
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.pool?.[Symbol.asyncDispose]();
  }
}
