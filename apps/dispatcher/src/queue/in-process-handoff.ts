import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { type HandoffReceiver, FanOutService, type StoredDeliveries } from '#lib/fan-out';
import { ResultWriter } from '../delivery/result-writer.ts';
import { Sender } from '../delivery/sender.ts';
import { Capacity } from '../limits/capacity.ts';
import { LeaseManager } from '../ownership/lease-manager.ts';
import { ScanSchedule } from '../ownership/scan-schedule.ts';
import { getMonotonicTime, type MonotonicTime } from '../time.ts';
import { QueueRegistry } from './queue-registry.ts';

/** Buffers deliveries that this process has just stored, if they can start immediately. This saves a fetch. */
@Injectable()
export class InProcessHandoff implements HandoffReceiver, OnModuleInit, OnApplicationShutdown {
  private readonly subscriptions = new DisposableStack();

  constructor(
    private readonly registry: QueueRegistry,
    private readonly capacity: Capacity,
    private readonly leases: LeaseManager,
    private readonly scanSchedule: ScanSchedule,
    private readonly sender: Sender,
    private readonly resultWriter: ResultWriter,
    private readonly fanOut: FanOutService,
  ) {}

  onModuleInit(): void {
    this.subscriptions.use(this.fanOut.recentBodies.enable(() => this.capacity.bodyCacheCapacityBytes));
    this.subscriptions.use(this.fanOut.subscribe(this));
  }

  onApplicationShutdown(): void {
    this.subscriptions.dispose();
  }

  /** Returns false if any of the deliveries still needs a fetch. */
  acceptDeliveries(stored: StoredDeliveries): boolean {
    const now = getMonotonicTime();
    const authorizedAt = stored.readAt as MonotonicTime;
    this.scanSchedule.recordWakeup(stored.endpoint);
    const queue = this.registry.findQueue(stored.endpoint);
    if (!queue || !this.leases.ownsEndpoint(stored.endpoint, now) || this.resultWriter.isBacklogged)
      return false;
    // A fetch that overlapped the insert, here or in a previous owner, may have sent the rows already.
    if (!queue.wasLastFetchedBetween(this.leases.lastAcquiredAt, authorizedAt)) return false;
    if (!queue.canStartImmediately(stored.count, stored.version, now)) return false;

    const hasAcceptedAll = stored.getRows().every((row) => {
      const body = this.fanOut.recentBodies.claimBody(row);
      if (!body || !queue.claimForSending(row, now)) return false;
      queue.enqueue({ row, body, authorizedAt });
      return true;
    });
    this.sender.scheduleQueue(queue);
    return hasAcceptedAll;
  }
}
