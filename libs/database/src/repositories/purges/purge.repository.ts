import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../database.ts';
import { BATCH_COMMIT_TIMEOUT_MS } from '../body-ranges/body-range.repository.ts';
import {
  FIND_TENANT_ENDPOINTS,
  SCHEDULE_ENDPOINTS,
  SCHEDULE_ORPHAN_PURGES,
  SCHEDULE_TENANT,
} from './scheduling.ts';

/** A purge has two passes. The second deletes what fan-out batches in flight during the deletion have stored. */
interface PurgeProgress {
  key: number;
  /** Null until the first pass is complete. */
  firstPassAt: number | null;
  /** Where the current pass continues. 0 is the start. */
  cursor: number;
}

export interface EndpointPurge extends PurgeProgress {
  endpoint: number;
}

export interface TenantErasure extends PurgeProgress {
  endpoint: null;
  contract: string;
  tenant: string;
  retainedType: string | null;
}

export type Purge = EndpointPurge | TenantErasure;

// Endpoints go first, so that an erased tenant's deliveries are deleted before their bodies.
const CLAIM = {
  name: 'claim-purge',
  text: /* sql */ `
    UPDATE purges SET claimed_until = now() + interval '30 s'
    WHERE key = (
      SELECT key FROM purges WHERE claimed_until < now() AND (first_pass_at IS NULL OR first_pass_at <= @cutoff)
      ORDER BY endpoint IS NULL, key LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING key, endpoint, contract, tenant, kept_type AS "retainedType", first_pass_at AS "firstPassAt",
      CASE WHEN first_pass_at IS NULL THEN first_pass_cursor ELSE second_pass_cursor END AS cursor`,
};

const SAVE_PROGRESS = {
  name: 'save-purge-progress',
  text: /* sql */ `
    UPDATE purges SET
      claimed_until = now() + interval '30 s',
      first_pass_cursor = CASE WHEN @isFirstPass THEN @cursor ELSE first_pass_cursor END,
      second_pass_cursor = CASE WHEN @isFirstPass THEN second_pass_cursor ELSE @cursor END
    WHERE key = @key`,
};

const RELEASE = {
  name: 'release-purge',
  text: `UPDATE purges SET claimed_until = '-infinity' WHERE key = @key`,
};

const COMPLETE_FIRST_PASS = {
  name: 'complete-first-purge-pass',
  text: `UPDATE purges SET first_pass_at = @now, claimed_until = '-infinity' WHERE key = @key
    AND first_pass_at IS NULL`,
};

const DELETE = { name: 'delete-purge', text: 'DELETE FROM purges WHERE key = @key' };

const MEASURE = {
  name: 'measure-purges',
  text: /* sql */ `
    SELECT kind, count(key), coalesce(extract(epoch FROM now() - min(created_at)), 0)::float8 AS "oldestAgeSeconds"
    FROM unnest(ARRAY['endpoint', 'tenant']) kind LEFT JOIN purges ON (endpoint IS NULL) = (kind = 'tenant')
    GROUP BY kind`,
};

@Injectable()
export class PurgeRepository {
  constructor(private readonly database: Database) {}

  /** Call it in the transaction that deletes the endpoints, and request a health check after the commit. */
  async scheduleEndpointPurge(transaction: Transaction, endpoints: number[]): Promise<void> {
    await transaction.run(SCHEDULE_ENDPOINTS, { endpoints });
  }

  /**
   * Call it in the transaction that deletes the tenant, with its row locked and before the `DELETE`, and request
   * a health check after the commit. It covers the tenant's own endpoints too.
   * Deliveries to apps of `retainedType`, which notify them of the uninstallation, are retained.
   */
  async scheduleTenantErasure(
    transaction: Transaction,
    erasure: Pick<TenantErasure, 'contract' | 'tenant' | 'retainedType'>,
  ): Promise<void> {
    const endpoints = await transaction.run<{ key: number }>(FIND_TENANT_ENDPOINTS, erasure);
    await this.scheduleEndpointPurge(
      transaction,
      endpoints.map(({ key }) => key),
    );
    await transaction.run(SCHEDULE_TENANT, erasure);
  }

  /** Schedules a purge for each nonexistent endpoint that has queued deliveries and no purge. Returns their count. */
  async scheduleOrphanPurges(): Promise<number> {
    return (await this.database.hot.run(SCHEDULE_ORPHAN_PURGES)).length;
  }

  /** Claims a purge that is due for a pass. The claim expires unless `saveProgress` renews it. */
  async claimPurge(now: number): Promise<Purge | undefined> {
    return (await this.database.run<Purge>(CLAIM, { cutoff: now - BATCH_COMMIT_TIMEOUT_MS }))[0];
  }

  async saveProgress({ purge, cursor }: { purge: Purge; cursor: number }): Promise<void> {
    await this.database.run(SAVE_PROGRESS, {
      key: purge.key,
      isFirstPass: purge.firstPassAt === null,
      cursor,
    });
  }

  /** Lets another process continue the pass without waiting for the claim to expire. */
  async releasePurge({ key }: Purge): Promise<void> {
    await this.database.run(RELEASE, { key });
  }

  async completePass({ purge, now }: { purge: Purge; now: number }): Promise<void> {
    await this.database.run(purge.firstPassAt === null ? COMPLETE_FIRST_PASS : DELETE, {
      key: purge.key,
      now,
    });
  }

  /** The number of pending purges of each kind, and the age of the oldest. */
  measurePurges(): Promise<{ kind: 'endpoint' | 'tenant'; count: number; oldestAgeSeconds: number }[]> {
    return this.database.run(MEASURE);
  }
}
