import type { Recipient } from '#lib/database';
import type { AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';

export function toRecipient({ endpoint, contract }: Omit<AuthorizedEndpoint, 'caller'>): Recipient {
  const { key, tenant, app } = endpoint;
  return { key, tenant, app, contract: contract.name, catalog: contract.catalog };
}
