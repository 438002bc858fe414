import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import { RejectionRepository } from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';

const EXPIRY_INTERVAL_MS = 600_000;
const CHUNK_ROWS = 2000;

/** Deletes rejected records after their contract's log retention. */
@Injectable()
export class RejectionExpiryJob extends BackgroundJob {
  constructor(
    private readonly contracts: Contracts,
    private readonly rejections: RejectionRepository,
    clock: Clock,
    log: Log,
  ) {
    super('rejection-expiry', EXPIRY_INTERVAL_MS, clock, log);
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    for (const { name, log } of this.contracts.all) {
      const before = this.clock.now() - log.retentionMs;
      let deletedCount = CHUNK_ROWS;
      while (deletedCount === CHUNK_ROWS && !stopping.aborted) {
        deletedCount = await this.rejections.expireRejections({ contract: name, before, limit: CHUNK_ROWS });
      }
    }
  }
}
