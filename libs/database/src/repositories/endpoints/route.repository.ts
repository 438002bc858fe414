import { Injectable } from '@nestjs/common';
import { toNumberArray, toTextArray, toUuidArray } from '../../binary-arrays.ts';
import { Database, type Transaction } from '../../database.ts';
import { type BatchContext, type BatchQuery, READ_APP_CONTEXT, READ_BATCH_CONTEXT } from './routes.ts';

export interface EndpointSettings {
  key: number;
  id: string;
  version: number;
  contract: string;
  app: string | null;
  url: string;
  encryptedSecrets: string;
  signing: 'hmac' | 'ed25519';
  maxConcurrency: number;
  rateLimit: number | null;
  ordered: boolean;
}

const READ_ENDPOINT_SETTINGS = {
  name: 'read-endpoint-settings',
  text: /* sql */ `
    SELECT key, id, version, contract, app, url, sealed AS "encryptedSecrets", signing,
           max_concurrency AS "maxConcurrency", rate_limit AS "rateLimit", ordered
    FROM endpoints WHERE key = ANY (@endpoints::bigint[])`,
};

const FIND_APP_ENDPOINTS = {
  name: 'find-app-endpoints',
  text: 'SELECT key FROM endpoints WHERE app IS NOT NULL AND contract = @contract',
};

/** Reads which endpoints receive an event, and how to send to them. */
@Injectable()
export class RouteRepository {
  constructor(private readonly database: Database) {}

  /** Never cached, so that an event sees each admin call that returned before it was published. */
  async readBatchContext(query: BatchQuery, transaction?: Transaction): Promise<BatchContext> {
    const { tenants, eventIds, maxRoutes } = query;
    const parameters = { ...query, tenants: toTextArray(tenants), eventIds: toUuidArray(eventIds) };
    const sql = transaction ?? this.database.hot;
    const context = (await sql.run<Omit<BatchContext, 'omittedTenants'>>(READ_BATCH_CONTEXT, parameters))[0]!;
    const excessRoute = maxRoutes === null ? undefined : context.routes[maxRoutes];
    if (!excessRoute) return { ...context, omittedTenants: [] };

    const completeCount = tenants.indexOf(excessRoute.tenant);
    if (completeCount > 0) return { ...context, omittedTenants: tenants.slice(completeCount) };
    // An event's deliveries are stored together, so one tenant's routes are the minimum.
    const firstTenantQuery = { ...query, tenants: tenants.slice(0, 1), maxRoutes: null };
    return {
      ...(await this.readBatchContext(firstTenantQuery, transaction)),
      omittedTenants: tenants.slice(1),
    };
  }

  /** Routes to `app` only, regardless of its subscriptions and of whether the tenants still exist. */
  async readAppContext(transaction: Transaction, query: BatchQuery & { app: string }): Promise<BatchContext> {
    const parameters = { ...query, tenants: toTextArray(query.tenants) };
    const [row] = await transaction.run<Pick<BatchContext, 'firstSeq' | 'partitionId' | 'routes'>>(
      READ_APP_CONTEXT,
      parameters,
    );
    return { ...row!, known: [], unknownTenants: [], erasures: [], omittedTenants: [] };
  }

  readEndpointSettings(endpoints: number[]): Promise<EndpointSettings[]> {
    return this.database.hot.run(READ_ENDPOINT_SETTINGS, { endpoints: toNumberArray(endpoints) });
  }

  /** The keys of the endpoints of all the contract's apps. */
  async findAppEndpoints(contract: string): Promise<number[]> {
    return (await this.database.run<{ key: number }>(FIND_APP_ENDPOINTS, { contract })).map(({ key }) => key);
  }
}
