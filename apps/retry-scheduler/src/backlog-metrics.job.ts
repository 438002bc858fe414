import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { QueueRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const MEASUREMENT_INTERVAL_MS = 10_000;

/** Measures the queue. It runs outside the dispatchers, so that its gauges also rise when no dispatcher runs. */
@Injectable()
export class BacklogMetricsJob extends BackgroundJob {
  private readonly backlog;
  private readonly oldestDueAge;

  constructor(
    private readonly queue: QueueRepository,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('backlog-measurement', MEASUREMENT_INTERVAL_MS, clock, log);
    this.backlog = metrics.gauge('backlog_deliveries', 'Deliveries that are pending or held.');
    this.oldestDueAge = metrics.gauge(
      'oldest_due_delivery_age_seconds',
      'How long the oldest due delivery of an active endpoint has been due.',
    );
  }

  protected async work(): Promise<void> {
    const now = this.clock.now();
    const dueEndpoints = await this.queue.findDueEndpoints(now);
    const oldestDueAt = dueEndpoints.reduce((oldest, { dueAt }) => Math.min(oldest, dueAt), now);
    this.oldestDueAge.set((now - oldestDueAt) / 1000);
    this.backlog.set(await this.queue.measureBacklog());
  }
}
