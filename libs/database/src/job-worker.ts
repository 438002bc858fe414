import type { Clock } from '#lib/common';
import type { Contract, Contracts } from '#lib/contract';
import { BackgroundJob, type Log } from '#lib/observability';
import { type Job, type JobRepository, StaleJobStepError } from './repositories/jobs/job.repository.ts';

const POLL_INTERVAL_MS = 2000;

/** Runs the stored jobs of one type a step at a time, records their failures and applies their retention. */
export abstract class JobWorker<State> extends BackgroundJob {
  constructor(
    name: string,
    private readonly jobType: string,
    protected readonly contracts: Contracts,
    protected readonly jobs: JobRepository,
    clock: Clock,
    log: Log,
  ) {
    super(name, POLL_INTERVAL_MS, clock, log);
  }

  /** Does a bounded amount of idempotent work, and stores it with `JobRepository.saveStep`. */
  protected abstract runStep(job: Job<State>, contract: Contract): Promise<void>;

  protected async work(stopping: AbortSignal): Promise<void> {
    await this.jobs.expireJobs({ type: this.jobType, now: this.clock.now() });
    const contractNames = this.contracts.all.map(({ name }) => name);
    while (!stopping.aborted) {
      const job = await this.jobs.claimJob<State>({ type: this.jobType, contracts: contractNames });
      if (!job) return;
      await this.runStep(job, this.contracts.find(job.contract)!).catch((error: Error) =>
        this.recordFailure(job, error),
      );
      this.reportProgress();
    }
  }

  private async recordFailure(job: Job<State>, err: Error): Promise<void> {
    if (err instanceof StaleJobStepError) return;
    const fields = { err, jobId: job.id, jobType: job.type, contract: job.contract };
    this.log.warn('Job step failed', fields);
    if (await this.jobs.saveFailure({ job, error: err.message || err.name, now: this.clock.now() })) {
      this.log.error('Job failed; its step will not be retried', fields);
    }
  }
}
