import { retryWithBackoff } from '#lib/common';
import type { Log } from '#lib/observability';
import { BACKOFF, waitForNextTick } from '../timing.ts';
import type { PositionStore } from '../types.ts';
import type { PartitionReader } from './partition-reader.ts';
import type { PositionResolver } from './position-resolver.ts';

const CHECK_INTERVAL_MS = 2000;
/** The first few failures are routine when a leader moves. */
const FAILURES_BEFORE_WARNING = 5;

export interface SynchronizerContext {
  store: PositionStore;
  resolver: PositionResolver;
  log: Log;
  stopping: AbortSignal;
  /** Called after a reader was suspended, and after it resumed at a new offset. */
  onReaderChanged(reader: PartitionReader): void;
}

/** Keeps an assignment's readers at the positions in a `PositionStore`. */
export class PositionSynchronizer {
  constructor(private readonly context: SynchronizerContext) {}

  /** Positions the readers, and checks idle ones until stopped: no write reveals that their position changed. */
  async run(readers: PartitionReader[]): Promise<void> {
    const { stopping, log } = this.context;
    for (const reader of readers) void this.seekToStored(reader);
    while (readers.length > 0) {
      await waitForNextTick(CHECK_INTERVAL_MS, stopping);
      if (stopping.aborted) return;
      await this.checkIdleReaders(readers).catch((err: unknown) =>
        log.debug('Reading stored Kafka positions failed', { err }),
      );
    }
  }

  /** After a failover, a restore, or a write by another group member. */
  handlePositionChange(reader: PartitionReader): void {
    const { topic, partition, handledOffset: offset } = reader;
    this.context.store.onReset(topic, 'position_changed');
    this.context.log.info('stored Kafka position differs; seeking to it', { topic, partition, offset });
    void this.seekToStored(reader);
  }

  /** Records that the reader has already fetched are handled first, since Kafka may have deleted them. */
  async seekToStored(reader: PartitionReader): Promise<void> {
    if (reader.isSuspended) return;
    const { resolver, log, stopping } = this.context;
    reader.suspend();
    this.context.onReaderChanged(reader);
    await reader.draining;
    const { topic, partition } = reader;
    let failureCount = 0;
    const onRetry = (err: unknown) => {
      if (++failureCount === FAILURES_BEFORE_WARNING)
        log.warn('Resolving a Kafka position failed; retrying', { topic, partition, err });
    };
    const resumeReader = async () => {
      stopping.throwIfAborted();
      const { offset, leaderEpoch } = await resolver.resolveOffset(reader);
      stopping.throwIfAborted();
      reader.resumeAt(offset, leaderEpoch);
      this.context.onReaderChanged(reader);
    };
    // It rejects only once `stopping` is aborted.
    await retryWithBackoff(resumeReader, { ...BACKOFF, onRetry, signal: stopping }).catch(() => {});
  }

  private async checkIdleReaders(readers: PartitionReader[]): Promise<void> {
    const isIdle = (reader: PartitionReader) => !reader.draining && !reader.isSuspended;
    const idleOffsets = new Map(readers.filter(isIdle).map((reader) => [reader, reader.handledOffset]));
    if (idleOffsets.size === 0) return;
    const stored = await this.context.store.readPositions([...new Set(readers.map(({ topic }) => topic))]);
    const storedByPartition = new Map(
      stored.map((position) => [`${position.topic}/${position.partition}`, position]),
    );
    for (const [reader, offset] of idleOffsets) {
      // A reader that handled records during the query cannot be compared with its result.
      if (!isIdle(reader) || reader.handledOffset !== offset || this.context.stopping.aborted) continue;
      const position = storedByPartition.get(`${reader.topic}/${reader.partition}`);
      if (position?.offset !== offset || position.topicId !== reader.topicId)
        this.handlePositionChange(reader);
    }
  }
}
