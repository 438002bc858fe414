import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';
import type { PausedReason } from '../endpoints/status.ts';

export interface Notice {
  key: number;
  id: string;
  type: 'endpoint.failing' | 'endpoint.recovered' | 'endpoint.paused' | 'endpoint.resumed';
  time: Date;
  contract: string;
  endpointId: string;
  tenant: string | null;
  app: string | null;
  reason: PausedReason | null;
}

const FIND_ANY = { name: 'find-any-notice', text: 'SELECT FROM notices LIMIT 1' };

const LOCK_CLAIMS = {
  name: 'lock-notices',
  text: `SELECT pg_advisory_xact_lock('notices'::regclass::integer, 0)`,
};

// Only one batch is claimed at a time, or a later notice could overtake an earlier one.
// The lease is longer than a produce call's retries.
const CLAIM_OLDEST = {
  name: 'claim-notices',
  text: /* sql */ `
    WITH oldest AS (
      SELECT key, claimed_until FROM notices ORDER BY key LIMIT 1000
    ), claimed AS (
      UPDATE notices SET claimed_until = now() + interval '30 s'
      WHERE key IN (SELECT key FROM oldest) AND NOT EXISTS (SELECT FROM oldest WHERE claimed_until > now())
      RETURNING *
    )
    SELECT key, id, type, time, contract, endpoint_id AS "endpointId", tenant, app, reason FROM claimed
      ORDER BY key`,
};

const RELEASE = {
  name: 'release-notices',
  text: `UPDATE notices SET claimed_until = '-infinity' WHERE key = ANY (@keys::bigint[])`,
};

const DELETE = { name: 'delete-notices', text: 'DELETE FROM notices WHERE key = ANY (@keys::bigint[])' };

/** The outbox of endpoint health notices. */
@Injectable()
export class NoticeRepository {
  constructor(private readonly database: Database) {}

  /**
   * Passes the oldest notices to `publish`, outside any transaction, and deletes them if it succeeds.
   * Returns false if the outbox is empty or another process is publishing.
   */
  async publishOldestNotices(publish: (notices: Notice[]) => Promise<void>): Promise<boolean> {
    if ((await this.database.run(FIND_ANY)).length === 0) return false;
    const notices = await this.database.transaction(async (transaction) => {
      await transaction.run(LOCK_CLAIMS);
      return transaction.run<Notice>(CLAIM_OLDEST);
    });
    if (notices.length === 0) return false;
    const keys = notices.map(({ key }) => key);
    try {
      await publish(notices);
    } catch (error) {
      await this.database.run(RELEASE, { keys });
      throw error;
    }
    await this.database.run(DELETE, { keys });
    return true;
  }
}
