import { Inject, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type { Clock } from '#lib/common';
import type { Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { PeriodicTask } from './periodic-task.ts';

/** A provider whose `work` runs at an interval for as long as its service does. */
export abstract class BackgroundJob implements OnApplicationBootstrap, OnApplicationShutdown {
  @Inject(Metrics) private readonly jobMetrics!: Metrics;
  private periodicTask: PeriodicTask | undefined;

  /** `jobName` is stable and in kebab case, since logs, metrics and the runbook use it. */
  constructor(
    private readonly jobName: string,
    private readonly jobIntervalMs: number,
    protected readonly clock: Clock,
    protected readonly log: Log,
  ) {}

  /** Runs immediately, or right after the run in progress. Before bootstrap, the first run covers the call. */
  run(): void {
    this.periodicTask?.run();
  }

  onApplicationBootstrap(): void {
    const { jobName, jobIntervalMs, clock, log, jobMetrics } = this;
    const work = (stopping: AbortSignal) => this.work(stopping);
    this.periodicTask = new PeriodicTask(jobName, jobIntervalMs, work, clock, log, jobMetrics);
    this.run();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.periodicTask?.stop();
  }

  /** A run that can take minutes calls this after each chunk, so that it is not reported as stale. */
  protected reportProgress(): void {
    this.periodicTask?.recordSuccess();
  }

  protected abstract work(stopping: AbortSignal): Promise<void>;
}
