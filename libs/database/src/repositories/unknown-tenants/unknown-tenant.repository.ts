import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';
import { DAY_MS } from '../../time.ts';

/** For each contract. */
export const MAX_UNKNOWN_TENANTS = 100;

const MAX_AGE_MS = 7 * DAY_MS;

export interface UnknownTenant {
  tenant: string;
  lastSeenAt: Date;
}

const UPSERT = {
  name: 'upsert-unknown-tenants',
  text: /* sql */ `
    INSERT INTO unknown_tenants (contract, tenant, last_seen_at) SELECT @contract, unnest(@tenants::text[]), @time
    ON CONFLICT (contract, tenant) DO UPDATE SET last_seen_at = excluded.last_seen_at`,
};

const TRIM = {
  name: 'trim-unknown-tenants',
  text: /* sql */ `
    DELETE FROM unknown_tenants WHERE contract = @contract AND tenant = ANY (ARRAY(
      SELECT tenant FROM unknown_tenants WHERE contract = @contract
      ORDER BY last_seen_at DESC, tenant OFFSET ${MAX_UNKNOWN_TENANTS}))`,
};

const READ = {
  name: 'read-unknown-tenants',
  text: /* sql */ `
    SELECT tenant, last_seen_at AS "lastSeenAt" FROM unknown_tenants seen
    WHERE contract = @contract AND last_seen_at > @cutoff
      AND NOT EXISTS (SELECT FROM tenants WHERE id = seen.tenant AND contract = @contract)
    ORDER BY last_seen_at DESC, tenant LIMIT ${MAX_UNKNOWN_TENANTS}`,
};

@Injectable()
export class UnknownTenantRepository {
  constructor(private readonly database: Database) {}

  /** `tenants` must be distinct. Evicts the least recently seen ids above `MAX_UNKNOWN_TENANTS`. */
  async storeTenants({
    contract,
    tenants,
    now,
  }: {
    contract: string;
    tenants: string[];
    now: number;
  }): Promise<void> {
    // Sorted, so that concurrent writers lock rows in the same order.
    await this.database.hot.run(UPSERT, { contract, tenants: tenants.toSorted(), time: new Date(now) });
    await this.database.hot.run(TRIM, { contract });
  }

  /** Most recent first, without the ids that have been created since. */
  listTenants({ contract, now }: { contract: string; now: number }): Promise<UnknownTenant[]> {
    return this.database.run(READ, { contract, cutoff: new Date(now - MAX_AGE_MS) });
  }
}
