import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { type Contract, Contracts } from '#lib/contract';
import {
  Database,
  type Job,
  JobRepository,
  JobWorker,
  REPLAY_JOB,
  ReplayRepository,
  type ReplayState,
} from '#lib/database';
import { Log } from '#lib/observability';
import { WakeupPublisher } from '#lib/wakeups';

/** Moves the remainder of each replay back to the queue, a chunk at a time. */
@Injectable()
export class ReplayJob extends JobWorker<ReplayState> {
  constructor(
    private readonly wakeups: WakeupPublisher,
    private readonly database: Database,
    private readonly replays: ReplayRepository,
    contracts: Contracts,
    jobs: JobRepository,
    clock: Clock,
    log: Log,
  ) {
    super('replay', REPLAY_JOB, contracts, jobs, clock, log);
  }

  protected override async work(stopping: AbortSignal): Promise<void> {
    await this.replays.convertReplayRows(this.clock.now());
    await super.work(stopping);
  }

  protected async runStep(job: Job<ReplayState>, { catalog }: Contract): Promise<void> {
    const now = this.clock.now();
    await this.database.transaction((transaction) =>
      this.replays.continueReplay(transaction, { job, catalog, now }),
    );
    this.wakeups.wake(job.endpoint!, now);
  }
}
