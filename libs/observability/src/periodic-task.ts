import type { Cancel, Clock } from '#lib/common';
import type { Log } from './log.ts';
import type { Metrics } from './metrics.ts';

/** The label is `job_name`, because Prometheus reserves `job` for the scrape target. */
function createJobMetrics(metrics: Metrics, name: string) {
  const labelNames = ['job_name'];
  return {
    interval: metrics
      .gauge('job_interval_seconds', 'Time between two runs of a background job.', labelNames)
      .labels(name),
    lastSuccess: metrics
      .gauge(
        'job_last_success_timestamp_seconds',
        'When a background job last completed a run or reported progress. 0 until then.',
        labelNames,
      )
      .labels(name),
    failures: metrics
      .counter('job_failures_total', 'Runs of a background job that failed.', labelNames)
      .labels(name),
  };
}

/** A background job that runs immediately and then at an interval, never concurrently with itself. */
export class PeriodicTask {
  private readonly stopping = new AbortController();
  private readonly jobMetrics;
  private running: Promise<void> | undefined;
  private isRunRequested = false;
  private cancelTimer: Cancel | undefined;

  /** `name` is stable and in kebab case: it is the `job` field of logs and the `job_name` label of metrics. */
  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly work: (stopping: AbortSignal) => Promise<unknown>,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.jobMetrics = createJobMetrics(metrics, name);
    this.jobMetrics.interval.set(intervalMs / 1000);
    this.jobMetrics.lastSuccess.set(0);
    this.jobMetrics.failures.inc(0);
  }

  /** Runs immediately, or right after the run in progress. The first call starts the interval. */
  run(): void {
    if (this.stopping.signal.aborted) return;
    this.isRunRequested = true;
    this.running ??= this.runWhileRequested();
  }

  recordSuccess(): void {
    this.jobMetrics.lastSuccess.set(this.clock.now() / 1000);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.cancelTimer?.();
    await this.running;
  }

  private async runWhileRequested(): Promise<void> {
    while (this.isRunRequested && !this.stopping.signal.aborted) {
      this.isRunRequested = false;
      this.cancelTimer?.();
      this.cancelTimer = this.clock.scheduleAt(this.clock.now() + this.intervalMs, () => this.run());
      try {
        await Promise.try(this.work, this.stopping.signal);
        this.recordSuccess();
      } catch (err) {
        this.jobMetrics.failures.inc();
        this.log.warn('Background job failed; retrying at its next interval', { job: this.name, err });
      }
    }
    this.running = undefined;
  }
}
