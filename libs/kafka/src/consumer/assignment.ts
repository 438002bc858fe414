import { setMaxListeners } from 'node:events';
import type kafkajs from 'kafkajs';
import { withTimeout } from '#lib/common';
import type { Log } from '#lib/observability';
import type { Cluster } from '../cluster.ts';
import type { FetchedBatches } from '../patches/fetch.ts';
import type { BatchHandler, Subscription, TopicPartition } from '../types.ts';
import { PartitionReader, type ReaderContext } from './partition-reader.ts';
import { PositionResolver } from './position-resolver.ts';
import { PositionSynchronizer } from './position-synchronizer.ts';

export interface ConsumerContext {
  cluster: Cluster;
  subscription: Subscription;
  handler: BatchHandler;
  log: Log;
}

/** Heartbeats are sent between fetches, so this is the longest wait. */
export const IDLE_WAIT_MS = 1000;
/** `resume` cannot interrupt a fetch, so fetches are short while a paused partition may soon have capacity. */
const BACKPRESSURE_WAIT_MS = 10;
const BLOCKED_WAIT_MS = 200;
const MAX_QUEUED_BYTES = 16 * 1024 * 1024;

const matchPartition = (expected: TopicPartition) => (candidate: TopicPartition) =>
  candidate.partition === expected.partition && candidate.topic === expected.topic;

/**
 * The partitions assigned to this member by one join. kafkajs fetches nothing from a broker until every batch of the
 * last response is handled, so batches are only queued here, and a partition is paused while its queue is full.
 */
export class Assignment {
  private readers: PartitionReader[] = [];
  private readonly pausedReaders = new Set<PartitionReader>();
  /** Has an entry for each reader whose offset is known. Null until the group has that offset. */
  private readonly committedOffsets = new Map<PartitionReader, number | null>();
  private readonly synchronizer: PositionSynchronizer | undefined;
  private readonly stopping = new AbortController();
  /** Resolves once every partition has a reader. */
  readonly opened: Promise<void>;

  constructor(
    private readonly consumer: kafkajs.Consumer,
    private readonly context: ConsumerContext,
    partitions: TopicPartition[],
  ) {
    setMaxListeners(0, this.stopping.signal);
    consumer.resume(consumer.paused());
    this.synchronizer = this.createSynchronizer();
    this.opened = this.openReaders(partitions);
  }

  get fetchWaitMs(): number {
    if (this.pausedReaders.size === 0) return IDLE_WAIT_MS;
    return this.pausedReaders.values().every((reader) => reader.isBlocked || reader.isSuspended)
      ? BLOCKED_WAIT_MS
      : BACKPRESSURE_WAIT_MS;
  }

  /** Whether a topic was re-created, which restarts its offsets. */
  get hasRecreatedTopic(): boolean {
    return this.readers.some(
      ({ topic, topicId }) => (this.context.cluster.getTopic(topic)?.id ?? topicId) !== topicId,
    );
  }

  async receiveBatch(batch: kafkajs.Batch): Promise<void> {
    await this.opened;
    const reader = this.readers.find(matchPartition(batch));
    if (!reader || reader.isSuspended || this.stopping.signal.aborted) return;
    const { batches } = batch.messages[0] as unknown as FetchedBatches;
    // kafkajs falls back to the oldest record when an offset is out of range, and lets a fetch outlive a rejoin.
    const fetchOffset = Number((batch as { fetchedOffset?: string }).fetchedOffset);
    if (this.synchronizer) {
      // A new leader may have truncated the log and appended other records at the offsets that were read.
      if (fetchOffset !== reader.offset || reader.advanceLeaderEpoch(batches[0]?.leaderEpoch))
        return void this.synchronizer.seekToStored(reader);
    } else if (fetchOffset !== reader.offset) {
      await this.resetOutOfRangeOffset(reader);
    }
    if (fetchOffset === reader.offset) {
      reader.endOffset = Number(batch.highWatermark);
      reader.enqueueBatches(batches);
    } else {
      this.seekConsumer(reader);
    }
    this.applyBackpressure();
  }

  /** A failure only means that records may be handled twice, until the next commit succeeds. */
  async commitOffsets(): Promise<void> {
    const changed = [...this.committedOffsets.keys()]
      .map((reader) => ({ reader, offset: reader.handledOffset }))
      .filter(({ reader, offset }) => offset !== this.committedOffsets.get(reader));
    if (changed.length === 0) return;
    try {
      await this.consumer.commitOffsets(
        changed.map(({ reader: { topic, topicId, partition }, offset }) => ({
          topic,
          partition,
          offset: String(offset),
          metadata: topicId,
        })),
      );
      for (const { reader, offset } of changed) this.committedOffsets.set(reader, offset);
    } catch (err) {
      this.context.log.warn('Committing Kafka offsets failed', { err });
    }
  }

  getLag(topic: string): number {
    return this.committedOffsets
      .keys()
      .reduce((lag, reader) => lag + (reader.topic === topic ? reader.lag : 0), 0);
  }

  /** A paused partition is not fetched, so its end offset needs a separate request. */
  async refreshPausedEndOffsets(): Promise<void> {
    for (const [topic, readers] of Map.groupBy(this.pausedReaders, (reader) => reader.topic)) {
      const partitions = readers.map((reader) => reader.partition);
      const endOffsets = await this.context.cluster.listAvailableOffsets(topic, 'end', partitions);
      for (const reader of readers)
        reader.endOffset = endOffsets.find(matchPartition(reader))?.offset ?? reader.endOffset;
    }
  }

  /** Starts no more handler calls, and waits up to `graceMs` for those in progress. */
  async stop(graceMs: number): Promise<void> {
    this.stopping.abort();
    for (const reader of this.readers) this.setPaused(reader, true);
    await withTimeout(graceMs, Promise.all(this.readers.flatMap((reader) => reader.draining ?? [])));
  }

  private async openReaders(partitions: TopicPartition[]): Promise<void> {
    const { cluster, subscription, handler, log } = this.context;
    await cluster.refresh(subscription.topics);
    const topics = [...new Set(partitions.map(({ topic }) => topic))];
    const { synchronizer } = this;
    const committed = synchronizer ? [] : await cluster.getCommittedOffsets(subscription.groupId, topics);
    const stopping = this.stopping.signal;
    const readerContext: ReaderContext = {
      handler,
      log,
      stopping,
      decompressedBytes: 0,
      onDequeue: () => this.applyBackpressure(),
      onPositionChanged: synchronizer && ((reader) => synchronizer.handlePositionChange(reader)),
    };
    this.readers = partitions.map((assigned) => {
      const topicId = cluster.requireTopic(assigned.topic).id;
      const offset = committed.find(matchPartition(assigned))?.offset ?? 0;
      const reader = new PartitionReader({ ...assigned, topicId, offset }, readerContext);
      if (!synchronizer) this.committedOffsets.set(reader, offset);
      return reader;
    });
    void synchronizer?.run(this.readers);
  }

  private createSynchronizer(): PositionSynchronizer | undefined {
    const { cluster, subscription, log } = this.context;
    const store = subscription.positionStore;
    if (!store) return undefined;
    const resolver = new PositionResolver(store, cluster, subscription.groupId, log);
    const onReaderChanged = (reader: PartitionReader) => {
      if (!reader.isSuspended) {
        this.committedOffsets.set(reader, null);
        this.seekConsumer(reader);
      }
      this.applyBackpressure();
    };
    return new PositionSynchronizer({
      store,
      resolver,
      log,
      stopping: this.stopping.signal,
      onReaderChanged,
    });
  }

  private seekConsumer({ topic, partition, offset }: PartitionReader): void {
    this.consumer.seek({ topic, partition, offset: String(offset) });
  }

  /** Moves a reader whose offset is out of range to the partition's oldest record. */
  private async resetOutOfRangeOffset(reader: PartitionReader): Promise<void> {
    const { cluster, log } = this.context;
    const { topic, partition, offset } = reader;
    await cluster.refresh([topic]);
    const [start, end] = await Promise.all([
      cluster.getOffset(reader, 'start'),
      cluster.getOffset(reader, 'end'),
    ]);
    if (offset >= start && offset <= end) return;
    reader.offset = start;
    if (!reader.draining && !reader.isBlocked) reader.handledOffset = reader.offset;
    const fields = { topic, partition, offset, continuesAt: reader.offset };
    if (offset > 0) log.warn('Kafka no longer has the next record to read', fields);
  }

  /** Pauses the partitions whose queue is full, and resumes the others. */
  private applyBackpressure(): void {
    if (this.stopping.signal.aborted) return;
    const queuedBytes = this.readers.reduce(
      (sum, reader) => sum + (reader.isBlocked ? 0 : reader.queuedBytes),
      0,
    );
    for (const reader of this.readers) {
      this.setPaused(reader, reader.isFull || (queuedBytes >= MAX_QUEUED_BYTES && reader.queuedBytes > 0));
    }
  }

  private setPaused(reader: PartitionReader, isPaused: boolean): void {
    if (isPaused === this.pausedReaders.has(reader)) return;
    if (isPaused) this.pausedReaders.add(reader);
    else this.pausedReaders.delete(reader);
    try {
      this.consumer[isPaused ? 'pause' : 'resume']([{ topic: reader.topic, partitions: [reader.partition] }]);
    } catch {
      // The consumer has crashed, and emits its event only after disconnecting.
    }
  }
}
