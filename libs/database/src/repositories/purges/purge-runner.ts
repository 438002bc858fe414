import { Injectable } from '@nestjs/common';
import { BodyRepository } from '../bodies/body.repository.ts';
import { type BodyRange, BodyRangeRepository } from '../body-ranges/body-range.repository.ts';
import { RouteRepository } from '../endpoints/route.repository.ts';
import { QueueRepository } from '../queue/queue.repository.ts';
import { RejectionRepository } from '../rejected-events/rejection.repository.ts';
import type { EndpointPurge, Purge, TenantErasure } from './purge.repository.ts';

const CHUNK_ROWS = 2_000;

/** Maximum number of (app endpoint, event) pairs that one statement looks up. */
const CHUNK_LOOKUPS = 20_000;

/** Deletes the rows that a purge covers, in bounded chunks. */
@Injectable()
export class PurgeRunner {
  constructor(
    private readonly queue: QueueRepository,
    private readonly bodies: BodyRepository,
    private readonly bodyRanges: BodyRangeRepository,
    private readonly routes: RouteRepository,
    private readonly rejections: RejectionRepository,
  ) {}

  /** Starts at the purge's cursor, and yields the cursor to store after each chunk. */
  runPass(purge: Purge, getTime: () => number): AsyncGenerator<number> {
    return purge.endpoint === null ? this.eraseTenant(purge, getTime) : this.purgeEndpoint(purge);
  }

  /** The endpoint's bodies remain until their day expires, since other endpoints may share them. */
  private async *purgeEndpoint({ endpoint, cursor }: EndpointPurge): AsyncGenerator<number> {
    for (let afterSeq = cursor; afterSeq < Number.MAX_SAFE_INTEGER;) {
      afterSeq = await this.queue.deleteDeliveries({ endpoint, afterSeq });
      yield afterSeq;
    }
  }

  private async *eraseTenant(erasure: TenantErasure, getTime: () => number): AsyncGenerator<number> {
    const { key: purgeKey, contract, tenant, firstPassAt } = erasure;
    let { cursor } = erasure;
    while (await this.rejections.eraseRejections({ contract, tenant, purgeKey, limit: CHUNK_ROWS }))
      yield cursor;
    // A stored cursor means that this pass has already completed its indexing.
    if (cursor === 0) {
      const reindexOpenRanges = firstPassAt !== null;
      for await (const _ of this.bodyRanges.indexBodies({ contract, getTime, reindexOpenRanges }))
        yield cursor;
    }
    const appEndpoints = await this.routes.findAppEndpoints(contract);
    for await (const range of this.bodyRanges.findTenantRanges({ contract, tenant, afterKey: cursor })) {
      for await (const _ of this.eraseRange(erasure, range, appEndpoints)) yield cursor;
      cursor = range.key;
      yield cursor;
    }
  }

  /** Erases the tenant's bodies in one range, each after its deliveries to apps, and yields after each chunk. */
  private async *eraseRange(
    { key: purgeKey, tenant, retainedType }: TenantErasure,
    range: BodyRange,
    endpoints: number[],
  ): AsyncGenerator<void> {
    const limit = Math.min(Math.ceil(CHUNK_LOOKUPS / endpoints.length), CHUNK_ROWS);
    for (let { afterSeq } = range; ;) {
      const seqs = await this.bodies.findErasableSeqs({ ...range, afterSeq, tenant, purgeKey, limit });
      if (seqs.length === 0) return;
      await this.queue.eraseEvents({ partitionId: range.partitionId, seqs, endpoints, retainedType });
      if (seqs.length < limit) return;
      afterSeq = seqs.at(-1)!;
      yield;
    }
  }
}
