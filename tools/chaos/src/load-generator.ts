import { setTimeout as sleep } from 'node:timers/promises';
import { isHttpEvent } from './events.ts';

const PUBLISH_INTERVAL_MS = 250;
const RETRY_DELAY_MS = 200;
const MAX_BATCH_EVENTS = 1000;

type Transport = 'kafka' | 'http';
/** Resolves when the events are acknowledged. */
type PublishBatch = (events: number[]) => Promise<unknown>;

/** Publishes events at a constant rate over Kafka and HTTP, and retries each batch until it is acknowledged. */
export class LoadGenerator implements AsyncDisposable {
  private readonly startedAt = performance.now();
  private readonly publishLoops: Promise<unknown>;
  /** For each transport, the first event that is not acknowledged. */
  private readonly cursors = { kafka: 0, http: 0 };
  private readonly pendingBatches: Partial<Record<Transport, Promise<unknown>>> = {};
  private eventLimit = Infinity;
  private isHttpSuspended = false;
  private isDisposed = false;

  constructor(
    private readonly publishers: Record<Transport, PublishBatch>,
    private readonly eventsPerSecond: number,
  ) {
    this.publishLoops = Promise.all([this.runPublishLoop('kafka'), this.runPublishLoop('http')]);
  }

  /** The first event that is not due yet. */
  get nextEvent(): number {
    const elapsedSeconds = (performance.now() - this.startedAt) / 1000;
    return Math.min(Math.ceil(elapsedSeconds * this.eventsPerSecond), this.eventLimit);
  }

  get isFullyAcknowledged(): boolean {
    return Math.min(this.cursors.kafka, this.cursors.http) >= this.eventLimit;
  }

  /** Generates no events beyond those that are due, and returns the event count. */
  stopGenerating(): number {
    return (this.eventLimit = this.nextEvent);
  }

  /** Runs `callback` with no HTTP publish in flight, passing the first event not acknowledged over HTTP. */
  async withHttpSuspended<Result>(callback: (httpCursor: number) => Promise<Result>): Promise<Result> {
    this.isHttpSuspended = true;
    try {
      await this.pendingBatches.http;
      return await callback(this.cursors.http);
    } finally {
      this.isHttpSuspended = false;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isDisposed = true;
    await this.publishLoops;
  }

  private async runPublishLoop(transport: Transport): Promise<void> {
    while (this.cursors[transport] < this.eventLimit && !this.isDisposed) {
      if (transport === 'http' && this.isHttpSuspended) await sleep(PUBLISH_INTERVAL_MS);
      else await sleep(await (this.pendingBatches[transport] = this.publishNextBatch(transport)));
    }
  }

  /** Returns the delay before the next batch, in milliseconds. */
  private async publishNextBatch(transport: Transport): Promise<number> {
    const start = this.cursors[transport];
    const length = Math.min(this.nextEvent - start, MAX_BATCH_EVENTS);
    const events = Array.from({ length }, (_, index) => start + index).filter(
      (event) => isHttpEvent(event) === (transport === 'http'),
    );
    try {
      if (events.length > 0) await this.publishers[transport](events);
    } catch {
      return RETRY_DELAY_MS;
    }
    this.cursors[transport] += length;
    return length < MAX_BATCH_EVENTS ? PUBLISH_INTERVAL_MS : 0;
  }
}
