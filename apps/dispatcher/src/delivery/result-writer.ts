import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Clock, retryWithBackoff } from '#lib/common';
import { type DeliveryUpdate, QueueRepository } from '#lib/database';
import { Log } from '#lib/observability';
import { WakeupPublisher } from '#lib/wakeups';
import type { EndpointQueue } from '../queue/endpoint-queue.ts';

/** Maximum time to buffer results before a batch write. An ordered endpoint's result is written immediately. */
const LINGER_MS = 100;
const BATCH_SIZE = 2_048;
/** Fetching stops at this many unwritten results, which bounds the duplicates after a crash. */
const MAX_PENDING_RESULTS = 4 * BATCH_SIZE;
const ERROR_BACKOFF_MS = 250;

export interface DeliveryResult extends DeliveryUpdate {
  queue: EndpointQueue;
}

export interface ResultListener {
  onResultsWritten(results: DeliveryResult[]): void;
}

/** Writes results in batches, retrying on errors, and then publishes the retries and the health changes. */
@Injectable()
export class ResultWriter implements OnApplicationShutdown {
  private readonly listeners: ResultListener[] = [];
  private readonly pendingResults: DeliveryResult[] = [];
  private isUrgent = false;
  private lingerTimer: NodeJS.Timeout | undefined;
  private currentWrite: Promise<void> | undefined;
  private readonly stopController = new AbortController();

  constructor(
    private readonly queueRepository: QueueRepository,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  get isBacklogged(): boolean {
    return this.pendingResults.length >= MAX_PENDING_RESULTS;
  }

  subscribe(listener: ResultListener): void {
    this.listeners.push(listener);
  }

  addResult(result: DeliveryResult): void {
    this.pendingResults.push(result);
    if (!this.isUrgent && (result.queue.config.ordered || this.pendingResults.length >= BATCH_SIZE)) {
      this.isUrgent = true;
      clearTimeout(this.lingerTimer);
      this.lingerTimer = undefined;
    }
    this.scheduleWrite();
  }

  /** Results are pending here only if the leases expired first. Their deliveries are sent again, as after a crash. */
  async onApplicationShutdown(): Promise<void> {
    this.stopController.abort();
    clearTimeout(this.lingerTimer);
    await this.currentWrite;
  }

  private scheduleWrite(): void {
    if (
      this.lingerTimer ||
      this.currentWrite ||
      this.stopController.signal.aborted ||
      this.pendingResults.length === 0
    )
      return;
    this.lingerTimer = setTimeout(() => this.startWrite(), this.isUrgent ? 0 : LINGER_MS);
  }

  private startWrite(): void {
    this.lingerTimer = undefined;
    this.currentWrite = this.writeBatch().then(() => {
      this.currentWrite = undefined;
      this.scheduleWrite();
    });
  }

  private async writeBatch(): Promise<void> {
    const results = this.pendingResults.splice(0, BATCH_SIZE);
    this.isUrgent = this.pendingResults.length > 0;
    const writeResults = async () => {
      const { requeued, changed } = await this.queueRepository.recordResults({
        results,
        now: this.clock.now(),
      });
      for (const listener of this.listeners) listener.onResultsWritten(results);
      for (const [endpoint, dueAt] of requeued) this.wakeups.wake(endpoint, dueAt);
      if (changed.length > 0) this.wakeups.checkHealth(changed);
    };
    const resultCount = results.length;
    await retryWithBackoff(writeResults, {
      initialDelayMs: ERROR_BACKOFF_MS,
      signal: this.stopController.signal,
      onRetry: (err) => this.log.warn('Writing delivery results failed; retrying', { err, resultCount }),
    }).catch((err: unknown) =>
      this.log.warn('Delivery results not written before shutdown', { err, resultCount }),
    );
  }
}
