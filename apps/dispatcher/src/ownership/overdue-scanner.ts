import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock } from '#lib/common';
import { QueueRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';
import { FROM_START, SHARD_COUNT, WakeupPublisher } from '#lib/wakeups';
import { Dispatcher } from '../dispatcher.ts';
import { QueueRegistry } from '../queue/queue-registry.ts';
import { type CalendarTime, getMonotonicTime } from '../time.ts';
import { LeaseManager, type OwnershipListener } from './lease-manager.ts';
import { FAST_SCAN_INTERVAL_MS, ScanSchedule } from './scan-schedule.ts';
import { WakeupConsumer } from './wakeup-consumer.ts';

/** Finds the due deliveries of this dispatcher's shards in PostgreSQL, so that none depends on a wake-up message. */
@Injectable()
export class OverdueScanner extends BackgroundJob implements OwnershipListener, OnModuleInit {
  private readonly missedWakeups;
  private acquisitionCount = 0;
  private scannedAcquisitionCount = 0;

  constructor(
    private readonly queueRepository: QueueRepository,
    private readonly leases: LeaseManager,
    private readonly registry: QueueRegistry,
    private readonly dispatcher: Dispatcher,
    private readonly schedule: ScanSchedule,
    private readonly consumer: WakeupConsumer,
    private readonly wakeups: WakeupPublisher,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('overdue-scan', FAST_SCAN_INTERVAL_MS, clock, log);
    this.missedWakeups = metrics.counter(
      'missed_wakeups_total',
      'Endpoints with a due delivery that a scan found and no wake-up message announced.',
    );
  }

  onModuleInit(): void {
    this.leases.subscribe(this);
  }

  onShardsAcquired(): void {
    this.acquisitionCount++;
    this.run();
  }

  onEndpointAcquired(endpoint: number): void {
    this.dispatcher.scheduleFetch(endpoint, FROM_START);
  }

  protected async work(): Promise<void> {
    const now = this.clock.now();
    if (!this.consumer.isConnected || this.wakeups.isDegraded) this.schedule.enableFastMode(now);
    this.missedWakeups.inc(this.schedule.collectMissedWakeups(now));

    const { acquisitionCount } = this;
    const isAfterAcquisition = acquisitionCount > this.scannedAcquisitionCount;
    if (!isAfterAcquisition && !this.schedule.isScanDue(now)) return;
    await this.scanShards(now, isAfterAcquisition);
    this.scannedAcquisitionCount = acquisitionCount;
  }

  private async scanShards(time: CalendarTime, isAfterAcquisition: boolean): Promise<void> {
    const shards = this.leases.ownedShards;
    if (shards.length === 0) return;
    const startedAt = getMonotonicTime();
    const dueEndpoints = await this.queueRepository.findSendableEndpoints({
      time,
      shards,
      shardCount: SHARD_COUNT,
    });
    const now = getMonotonicTime();
    this.schedule.recordScan(time, now - startedAt);

    for (const { endpoint, dueAt, version } of dueEndpoints) {
      if (!this.leases.ownsEndpoint(endpoint, now)) continue;
      const queue = this.registry.findQueue(endpoint);
      const isAnnounced = queue?.wasActiveSince(startedAt) || this.dispatcher.isFetchScheduled(endpoint);
      if (!isAnnounced && !isAfterAcquisition) this.schedule.recordUnannounced(endpoint, time);
      // A resume ends a `Retry-After` wait without changing the version.
      const mayBeOutdated = queue?.configVersion !== version || queue.rateLimiter.isThrottled(time);
      this.dispatcher.scheduleFetch(endpoint, mayBeOutdated ? FROM_START : dueAt);
    }
  }
}
