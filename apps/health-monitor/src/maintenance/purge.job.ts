import { Injectable } from '@nestjs/common';
import { Clock, sleep } from '#lib/common';
import { PurgeRepository, PurgeRunner } from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';

const INTERVAL_MS = 10_000;
const MAX_SLEEP_MS = 1_000;

/** Deletes the rows of deleted endpoints and erased tenants. An interrupted pass continues at its stored cursor. */
@Injectable()
export class PurgeJob extends BackgroundJob {
  constructor(
    private readonly purges: PurgeRepository,
    private readonly runner: PurgeRunner,
    clock: Clock,
    log: Log,
  ) {
    super('purge', INTERVAL_MS, clock, log);
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted) {
      const purge = await this.purges.claimPurge(this.clock.now());
      if (!purge) return;
      let chunkStartedAt = performance.now();
      for await (const cursor of this.runner.runPass(purge, () => this.clock.now())) {
        await this.purges.saveProgress({ purge, cursor });
        this.reportProgress();
        // Other commits wait for a purge's WAL, so it is throttled to a 50% duty cycle.
        await sleep(Math.min(performance.now() - chunkStartedAt, MAX_SLEEP_MS), stopping);
        if (stopping.aborted) return this.purges.releasePurge(purge);
        chunkStartedAt = performance.now();
      }
      await this.purges.completePass({ purge, now: this.clock.now() });
    }
  }
}
