import type { DataGenerator } from './events.ts';

/** Consecutively numbered events. */
export interface EventRange {
  firstEvent: number;
  eventCount: number;
  getTenant(eventNumber: number): number;
  generateData: DataGenerator;
}

export interface TenantSpec {
  tenant: number;
  urls: string[];
  /** Aviso's optional fields, applied to each endpoint. */
  endpointFields: object | undefined;
}

/** A webhook sender under test, set up for one scenario. */
export interface Sender extends AsyncDisposable {
  readonly name: string;
  /** Its own processes, excluding the database and the broker. */
  readonly pids: number[];
  start?(): Promise<void>;
  registerTenants(tenants: TenantSpec[]): Promise<void>;
  /** Resolves when the events are acknowledged. */
  publishEvents(range: EventRange): Promise<void>;
}

/** Concurrent HTTP requests when publishing one event per request. */
export const PUBLISH_CONCURRENCY = 64;
export const SETUP_CONCURRENCY = 16;
