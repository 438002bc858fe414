import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { PurgeRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const INTERVAL_MS = 30_000;

/** Updates the gauges of pending purges. It is separate from the purge job, so that it also reports a stalled one. */
@Injectable()
export class PurgeMetricsJob extends BackgroundJob {
  private readonly pendingGauge;
  private readonly ageGauge;

  constructor(
    private readonly purges: PurgeRepository,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('purge-metrics', INTERVAL_MS, clock, log);
    this.pendingGauge = metrics.gauge(
      'pending_purges',
      'Deleted endpoints and erased tenants whose purge is incomplete.',
      ['kind'],
    );
    this.ageGauge = metrics.gauge('oldest_purge_age_seconds', 'Age of the oldest pending purge.', ['kind']);
  }

  protected async work(): Promise<void> {
    for (const { kind, count, oldestAgeSeconds } of await this.purges.measurePurges()) {
      this.pendingGauge.set({ kind }, count);
      this.ageGauge.set({ kind }, oldestAgeSeconds);
    }
  }
}
