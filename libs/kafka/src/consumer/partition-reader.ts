import { setImmediate } from 'node:timers/promises';
import { retryWithBackoff, sleep } from '#lib/common';
import type { Log } from '#lib/observability';
import type { StoredBatch } from '../patches/stored-batch.ts';
import { BACKOFF } from '../timing.ts';
import type { BatchHandler, IncomingRecord, Position, RecordBatch } from '../types.ts';

/** State shared by the readers of one assignment. */
export interface ReaderContext {
  handler: BatchHandler;
  log: Log;
  stopping: AbortSignal;
  /** The bytes of decompressed batches that the readers hold. */
  decompressedBytes: number;
  /** Called when a reader has removed batches from its queue. */
  onDequeue(): void;
  /** Set if positions are stored outside Kafka. Called when the handler finds another stored position. */
  onPositionChanged?: ((reader: PartitionReader) => void) | undefined;
}

const MAX_CALL_BYTES = 1024 * 1024;
const MAX_CALL_RECORDS = 2000;
const READ_AHEAD_BYTES = 512 * 1024;
const BLOCKED_READ_AHEAD_BYTES = 64 * 1024;
/** No further batch is decompressed while the readers hold this many decompressed bytes. */
const MAX_DECOMPRESSED_BYTES = 32 * 1024 * 1024;
const MEMORY_POLL_INTERVAL_MS = 5;
const MAX_HANDLER_BACKOFF_MS = 2000;

/** Passes one partition's records to the handler, in order, while more are being fetched. */
export class PartitionReader {
  readonly topic: string;
  readonly topicId: string;
  readonly partition: number;
  /** The next offset to fetch. */
  offset: number;
  /** Everything before this offset has been handled. */
  handledOffset: number;
  queuedBytes = 0;
  /** Set while the queue is being passed to the handler. */
  draining: Promise<void> | undefined;
  /** The partition's last known end offset. */
  endOffset = 0;
  private readonly queue: StoredBatch[] = [];
  private deferredRecords: IncomingRecord[] = [];
  private isDeferring = false;
  private isFailing = false;
  private decompressedBytes = 0;
  private suspended = false;
  /** The highest leader epoch that was seen in the partition's log. */
  private leaderEpoch: number | undefined;

  constructor(
    start: Position,
    private readonly context: ReaderContext,
  ) {
    ({ topic: this.topic, topicId: this.topicId, partition: this.partition } = start);
    this.offset = this.handledOffset = start.offset;
  }

  /** Whether the handler deferred records, or its latest call failed. */
  get isBlocked(): boolean {
    return this.isDeferring || this.isFailing;
  }

  /** While true, queued batches are still handled, but none may be enqueued until `resumeAt`. */
  get isSuspended(): boolean {
    return this.suspended;
  }

  get isFull(): boolean {
    return (
      this.suspended || this.queuedBytes >= (this.isBlocked ? BLOCKED_READ_AHEAD_BYTES : READ_AHEAD_BYTES)
    );
  }

  get lag(): number {
    return Math.max(0, this.endOffset - this.handledOffset);
  }

  enqueueBatches(batches: StoredBatch[]): void {
    for (const batch of batches) {
      batch.minOffset = this.offset;
      if (this.isBlocked) batch.detach();
      this.queue.push(batch);
      this.queuedBytes += batch.storedBytes;
      this.offset = batch.endOffset;
    }
    this.advanceLeaderEpoch(batches.at(-1)?.leaderEpoch);
    this.startDraining();
  }

  /** Returns whether `leaderEpoch` is above a known epoch, in which case the log may have been truncated. */
  advanceLeaderEpoch(leaderEpoch: number | undefined): boolean {
    if (leaderEpoch === undefined) return false;
    const previous = this.leaderEpoch ?? leaderEpoch;
    this.leaderEpoch = Math.max(previous, leaderEpoch);
    return leaderEpoch > previous;
  }

  suspend(): void {
    this.suspended = true;
  }

  /** Requires that no handler call is running. */
  resumeAt(offset: number, leaderEpoch: number | undefined): void {
    this.advanceLeaderEpoch(leaderEpoch);
    this.offset = this.handledOffset = offset;
    this.suspended = false;
  }

  private get hasPendingRecords(): boolean {
    return (
      !this.isDeferring &&
      !this.context.stopping.aborted &&
      this.queue.length + this.deferredRecords.length > 0
    );
  }

  private startDraining(): void {
    if (!this.draining && this.hasPendingRecords) this.draining = this.drainQueue();
  }

  private async drainQueue(): Promise<void> {
    do {
      const { records, endOffset } = this.dequeueRecords();
      const mustStoreOffset = this.context.onPositionChanged && endOffset > this.handledOffset;
      if (records.length > 0 || mustStoreOffset) await this.callHandlerWithRetries(records, endOffset);
      else this.handledOffset = endOffset;
      const releasesMemoryLimit =
        this.decompressedBytes >= MAX_DECOMPRESSED_BYTES && !this.queue[0]?.decompressedBytes;
      this.setDecompressedBytes(this.queue[0]?.decompressedBytes ?? 0);
      // Decompression is synchronous, so yield to the event loop between handler calls.
      if (records.length === 0 && this.hasPendingRecords) await sleep(MEMORY_POLL_INTERVAL_MS);
      else await (releasesMemoryLimit ? sleep(2 * MEMORY_POLL_INTERVAL_MS) : setImmediate());
    } while (this.hasPendingRecords);
    this.draining = undefined;
  }

  /** The records for one call, and the offset that is reached once they are handled. */
  private dequeueRecords(): { records: IncomingRecord[]; endOffset: number } {
    const records = this.deferredRecords;
    this.deferredRecords = [];
    let endOffset = records.length > 0 ? records.at(-1)!.offset + 1 : this.handledOffset;
    let bytes = 0;
    let finishedCount = 0;
    let finishedDecompressedBytes = 0;
    for (const batch of this.queue) {
      const needsDecompression = batch.isCompressed && batch.decompressedBytes === 0;
      if (
        needsDecompression &&
        (this.context.decompressedBytes >= MAX_DECOMPRESSED_BYTES || this.decompressedBytes >= MAX_CALL_BYTES)
      )
        break;
      for (
        let record;
        records.length < MAX_CALL_RECORDS && bytes < MAX_CALL_BYTES && (record = batch.next());
      ) {
        records.push(record);
        endOffset = record.offset + 1;
        // Rejecting an unreadable batch can cost as much time as a full handler call.
        bytes += record.unreadable ? MAX_CALL_BYTES : (record.value?.length ?? 0);
      }
      this.setDecompressedBytes(finishedDecompressedBytes + batch.decompressedBytes);
      if (!batch.isExhausted) break;
      endOffset = batch.endOffset;
      finishedDecompressedBytes += batch.decompressedBytes;
      this.queuedBytes -= batch.storedBytes;
      finishedCount++;
    }
    this.queue.splice(0, finishedCount);
    this.context.onDequeue();
    return { records, endOffset };
  }

  private setDecompressedBytes(bytes: number): void {
    this.context.decompressedBytes += bytes - this.decompressedBytes;
    this.decompressedBytes = bytes;
  }

  /** Retries until the handler succeeds or `stopping` is aborted. */
  private async callHandlerWithRetries(records: IncomingRecord[], endOffset: number): Promise<void> {
    const { log, stopping } = this.context;
    const { topic, partition } = this;
    let failureCount = 0;
    const onRetry = (err: unknown) => {
      // Only at powers of two, so that a long outage does not flood the log.
      if (Number.isInteger(Math.log2(++failureCount))) {
        const fields = { topic, partition, offset: this.handledOffset, failures: failureCount };
        log.error('Handling Kafka records failed; retrying', { ...fields, err });
      }
    };
    const options = { ...BACKOFF, maxDelayMs: MAX_HANDLER_BACKOFF_MS, onRetry, signal: stopping };
    await retryWithBackoff(() => this.callHandler(records, endOffset), options).catch(() => {});
  }

  private async callHandler(records: IncomingRecord[], endOffset: number): Promise<void> {
    const { topic, topicId, partition } = this;
    let consumedCount = records.length;
    let isResumed = false;
    const deferFrom: RecordBatch['deferFrom'] = (index) => {
      consumedCount = Math.min(consumedCount, index);
      return () => {
        if (isResumed) return;
        isResumed = true;
        this.isDeferring = false;
        this.startDraining();
      };
    };
    let hasPositionChanged = false;
    const seekToStoredPosition = () => void (hasPositionChanged = true);
    const range = { topic, topicId, partition, startOffset: this.handledOffset, endOffset };
    try {
      await this.context.handler({ ...range, records, deferFrom, seekToStoredPosition });
    } catch (error) {
      this.isFailing = isResumed = true;
      throw error;
    }
    this.isFailing = false;
    if (hasPositionChanged) {
      this.queue.length = this.queuedBytes = 0;
      return this.context.onPositionChanged?.(this);
    }
    this.deferredRecords = records.slice(consumedCount);
    this.isDeferring = this.deferredRecords.length > 0 && !isResumed;
    this.handledOffset = this.deferredRecords[0]?.offset ?? endOffset;
  }
}
