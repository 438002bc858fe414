import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Log } from '#lib/observability';
import { DueTimes, WakeupPublisher, type WakeupReceiver } from '#lib/wakeups';
import { type DeliveryResult, type ResultListener, ResultWriter } from './delivery/result-writer.ts';
import { Sender } from './delivery/sender.ts';
import { LeaseManager } from './ownership/lease-manager.ts';
import { ScanSchedule } from './ownership/scan-schedule.ts';
import { Prefetcher } from './queue/prefetcher.ts';
import { type FetchListener, QueueRegistry } from './queue/queue-registry.ts';
import { type CalendarTime, getMonotonicTime } from './time.ts';

const REBALANCE_INTERVAL_MS = 100;
const EVICTION_INTERVAL_MS = 30_000;
const ERROR_BACKOFF_MS = 250;

/**
 * The fetch loop. A wake-up rewinds an `EndpointQueue`, the `Prefetcher` fills its buffer, the `Sender` sends
 * the requests, and the `ResultWriter` stores the results. Wake-ups and written results are applied to the
 * queues only between two fetches, since the snapshot of a fetch in progress may predate them.
 */
@Injectable()
export class Dispatcher
  implements WakeupReceiver, FetchListener, ResultListener, OnModuleInit, OnApplicationShutdown
{
  private readonly resources = new DisposableStack();
  private readonly pendingWakeups = new DueTimes();
  private readonly writtenResults: DeliveryResult[][] = [];
  private isIterationRequested = false;
  private isStopped = false;
  private fetchLoop: Promise<void> | undefined;
  private rebalanceTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly registry: QueueRegistry,
    private readonly leases: LeaseManager,
    private readonly scanSchedule: ScanSchedule,
    private readonly prefetcher: Prefetcher,
    private readonly sender: Sender,
    private readonly resultWriter: ResultWriter,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.registry.subscribe(this);
    this.resultWriter.subscribe(this);
    this.resources.use(this.wakeups.subscribe(this));
    this.resources.use(
      setInterval(() => this.registry.evictIdleQueues(getMonotonicTime()), EVICTION_INTERVAL_MS).unref(),
    );
  }

  /** Runs after `LeaseManager.beforeApplicationShutdown`, which waits for the requests in flight. */
  async onApplicationShutdown(): Promise<void> {
    this.isStopped = true;
    this.resources.dispose();
    await this.fetchLoop;
    clearTimeout(this.rebalanceTimer);
    for (const queue of this.registry.activeQueues) this.registry.haltQueue(queue);
  }

  /** Returns false for an endpoint that it does not own. The next owner scans when it acquires the lease. */
  acceptWakeup(endpoint: number, dueAt: CalendarTime): boolean {
    this.scanSchedule.recordWakeup(endpoint);
    if (!this.leases.ownsEndpoint(endpoint, getMonotonicTime())) return false;
    // The producer's clock is ahead of this one, so an immediate fetch would miss the rows.
    if (dueAt > this.clock.now()) this.wakeups.wake(endpoint, dueAt);
    else this.scheduleFetch(endpoint, dueAt);
    return true;
  }

  scheduleFetch(endpoint: number, dueAt: CalendarTime): void {
    this.pendingWakeups.add(endpoint, dueAt);
    this.requestIteration();
  }

  isFetchScheduled(endpoint: number): boolean {
    return this.pendingWakeups.has(endpoint);
  }

  onFetchNeeded(): void {
    this.requestIteration();
  }

  onResultsWritten(results: DeliveryResult[]): void {
    this.writtenResults.push(results);
    this.requestIteration();
  }

  private requestIteration(): void {
    this.isIterationRequested = true;
    if (!this.isStopped) this.fetchLoop ??= this.runFetchLoop();
  }

  private async runFetchLoop(): Promise<void> {
    while (this.isIterationRequested && !this.isStopped) {
      // One fetch serves all wake-ups and responses of this event-loop iteration.
      await setImmediate();
      this.applyPendingUpdates();
      this.isIterationRequested = false;
      try {
        const hasFetched = !this.resultWriter.isBacklogged && (await this.prefetcher.fetchBatch());
        if (hasFetched && this.registry.fetchCandidates.size > 0) this.isIterationRequested = true;
      } catch (err) {
        this.log.warn('Fetching deliveries failed; retrying', { err });
        await sleep(ERROR_BACKOFF_MS);
        this.isIterationRequested = true;
      }
      if (this.registry.activeQueues.size > 0) {
        this.rebalanceTimer ??= setTimeout(() => this.rebalanceQueues(), REBALANCE_INTERVAL_MS).unref();
      }
    }
    this.fetchLoop = undefined;
  }

  private applyPendingUpdates(): void {
    const now = getMonotonicTime();
    for (const results of this.writtenResults.splice(0)) {
      for (const { queue, delivery } of results) {
        if (queue.settleClaim(delivery.seq)) this.registry.rescheduleQueue(queue, now);
      }
    }
    for (const [endpoint, dueAt] of this.pendingWakeups) {
      const queue = this.registry.getOrCreateQueue(endpoint);
      queue.wake(dueAt);
      this.registry.rescheduleQueue(queue, now);
    }
    this.pendingWakeups.clear();
  }

  /** Recomputes the fair shares, and reschedules the queues for which no response or wake-up is expected. */
  private rebalanceQueues(): void {
    const { activeQueues } = this.registry;
    this.registry.rebalanceCapacity(getMonotonicTime());
    for (const queue of activeQueues) this.sender.scheduleQueue(queue);
    if (activeQueues.size > 0) this.rebalanceTimer!.refresh();
    else this.rebalanceTimer = undefined;
  }
}
