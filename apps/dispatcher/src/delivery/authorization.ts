import {
  type DiscardReason,
  getRevocation,
  type GrantKey,
  type GrantRepository,
  type QueuedDelivery,
  type QueuePage,
} from '#lib/database';
import type { EndpointQueue } from '../queue/endpoint-queue.ts';

/** An older prefetched delivery is fetched again, so that a pause or a rotation takes effect within 1 s. */
export const AUTHORIZATION_MAX_AGE_MS = 800;

export interface FetchResult {
  queue: EndpointQueue;
  page: QueuePage;
}

/** Returns the reason to discard a delivery, or null if it may be sent. */
export type Authorizer = (result: FetchResult, row: QueuedDelivery) => DiscardReason | null;

/** A page includes its tenant's entitlement. An app's page has many tenants, whose grants need a second query. */
export async function loadAuthorizer(
  repository: GrantRepository,
  results: FetchResult[],
): Promise<Authorizer> {
  const keys: GrantKey[] = [];
  const grantIndexes = new Map<EndpointQueue, Map<string, number>>();
  for (const { queue, page } of results) {
    const { contract, app } = queue.config;
    if (app === null) continue;
    const indexesByTenant = grantIndexes.getOrInsert(queue, new Map());
    for (const { tenant } of page.deliveries) {
      indexesByTenant.getOrInsertComputed(
        tenant,
        () => keys.push({ contract: contract.name, app, tenant }) - 1,
      );
    }
  }
  const grants = keys.length > 0 ? await repository.readGrants(keys) : [];

  return ({ queue, page }, { type, tenant }) => {
    const grantIndex = grantIndexes.get(queue)?.get(tenant);
    const grant = grantIndex === undefined ? { entitled: page.entitled, scopes: null } : grants[grantIndex]!;
    const { app, contract } = queue.config;
    return getRevocation({ app, catalog: contract.catalog }, type, grant);
  };
}
