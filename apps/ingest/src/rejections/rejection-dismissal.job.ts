import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import {
  Database,
  DISMISS_REJECTIONS_JOB,
  type Job,
  JobRepository,
  JobWorker,
  RejectionRepository,
  type RejectionSelection,
} from '#lib/database';
import { Log } from '#lib/observability';

/** Deletes the remainder of each dismissal's records, a chunk at a time. */
@Injectable()
export class RejectionDismissalJob extends JobWorker<RejectionSelection> {
  constructor(
    private readonly database: Database,
    private readonly rejections: RejectionRepository,
    contracts: Contracts,
    jobs: JobRepository,
    clock: Clock,
    log: Log,
  ) {
    super('rejection-dismissal', DISMISS_REJECTIONS_JOB, contracts, jobs, clock, log);
  }

  protected async runStep(job: Job<RejectionSelection>): Promise<void> {
    await this.database.transaction((transaction) =>
      this.rejections.dismissChunk(transaction, { job, now: this.clock.now() }),
    );
  }
}
