import { Injectable } from '@nestjs/common';
import { toNumberArray } from '../../binary-arrays.ts';
import { Database } from '../../database.ts';
import type { BodyRange } from '../body-ranges/body-range.repository.ts';

const READ_BODIES = {
  name: 'read-bodies',
  text: 'SELECT seq, body FROM bodies WHERE part = @partitionId AND seq = ANY (@seqs::bigint[])',
};

// The erasure's bound is read in the same snapshot as the rows, so a new tenant's rows are never seen without it.
const FIND_TENANT_BODIES = {
  name: 'find-tenant-bodies',
  text: /* sql */ `
    SELECT seq FROM bodies
    WHERE part = @partitionId AND seq > @afterSeq AND seq <= @lastSeq AND tenant = @tenant
      AND seq < (SELECT coalesce(before_seq, 9223372036854775807) FROM purges WHERE key = @purgeKey)
    ORDER BY seq LIMIT @limit`,
};

@Injectable()
export class BodyRepository {
  constructor(private readonly database: Database) {}

  /** Returns the bodies by their event's `seq`. */
  async readBodies(keys: { partitionId: number; seq: number }[]): Promise<Map<number, Buffer>> {
    const bodies = new Map<number, Buffer>();
    for (const [partitionId, group] of Map.groupBy(keys, (key) => key.partitionId)) {
      const seqs = toNumberArray(group.map((key) => key.seq));
      const rows = await this.database.hot.run<{ seq: number; body: string }>(READ_BODIES, {
        partitionId,
        seqs,
      });
      for (const { seq, body } of rows) bodies.set(seq, Buffer.from(body));
    }
    return bodies;
  }

  /** The sequence numbers in a range that the erasure `purgeKey` covers, in ascending order. */
  async findErasableSeqs(
    query: Omit<BodyRange, 'key'> & { tenant: string; purgeKey: number; limit: number },
  ): Promise<number[]> {
    return (await this.database.run<{ seq: number }>(FIND_TENANT_BODIES, query)).map(({ seq }) => seq);
  }
}
