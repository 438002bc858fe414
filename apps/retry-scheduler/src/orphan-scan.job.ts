import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { PurgeRepository } from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';
import { WakeupPublisher } from '#lib/wakeups';

const SCAN_INTERVAL_MS = 5 * 60_000;

/**
 * Schedules the purge of deliveries whose endpoint does not exist. The queue has no foreign key, so a batch
 * that was routed before a failover or a restore and stored after it can contain such deliveries.
 */
@Injectable()
export class OrphanScanJob extends BackgroundJob {
  constructor(
    private readonly purges: PurgeRepository,
    private readonly wakeups: WakeupPublisher,
    clock: Clock,
    log: Log,
  ) {
    super('orphan-scan', SCAN_INTERVAL_MS, clock, log);
  }

  protected async work(): Promise<void> {
    const endpointCount = await this.purges.scheduleOrphanPurges();
    if (endpointCount === 0) return;
    this.log.warn('Found queued deliveries of nonexistent endpoints; purge scheduled', { endpointCount });
    this.wakeups.checkHealth();
  }
}
