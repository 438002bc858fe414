import type { Log } from '#lib/observability';
import type { Cluster } from '../cluster.ts';
import { iterateRecords } from '../patches/stored-batch.ts';
import type { Position, PositionStore, StoredPosition } from '../types.ts';
import { type LocatedOffset, OffsetLocator, UNRESOLVED_TOPIC_ID } from './offset-locator.ts';

/** Determines where to read a partition, and updates the store when its position is not valid in Kafka. */
export class PositionResolver {
  private readonly pendingLoads = new Map<string, Promise<StoredPosition[]>>();
  private readonly locator: OffsetLocator;

  constructor(
    private readonly store: PositionStore,
    private readonly cluster: Cluster,
    private readonly groupId: string,
    private readonly log: Log,
  ) {
    this.locator = new OffsetLocator(cluster);
  }

  /** Returns the stored offset, which is in range. Throws if a server is unavailable or after a concurrent change. */
  async resolveOffset({ topic, topicId, partition }: Omit<Position, 'offset'>): Promise<LocatedOffset> {
    const stored = (await this.loadPositions(topic)).find((position) => position.partition === partition);
    if (!stored || this.cluster.getTopic(topic)?.id !== topicId)
      throw new Error(`Kafka topic ${topic} was replaced`);

    const located = await this.locator.locateOffset(
      stored,
      topicId,
      this.store.getTopicStart(topic).timestamp,
    );
    const { offset, expiredCount = 0, resetReason: reason } = located;
    const next = { ...stored, topicId, offset };
    // A position that was taken over from the consumer group has no timestamp yet.
    if (next.resumeTimestamp === 0 && stored.offset > 0)
      next.resumeTimestamp = await this.readTimestamp(next);
    const isUnchanged =
      !reason &&
      topicId === stored.topicId &&
      offset === stored.offset &&
      next.resumeTimestamp === stored.resumeTimestamp;
    if (isUnchanged) return located;
    if (!(await this.store.replacePosition(stored, next, expiredCount))) {
      throw new Error(`The stored position of ${topic} partition ${partition} changed concurrently`);
    }

    const fields = { topic, partition, offset: stored.offset, continuesAt: offset };
    if (expiredCount > 0)
      this.log.warn('Kafka no longer has the next record to read', { ...fields, expiredCount });
    if (reason) {
      this.store.onReset(topic, reason);
      this.log.warn('stored Kafka offset is invalid; resuming by timestamp', { ...fields, reason });
    }
    return located;
  }

  /** The timestamp of the next record, or the real time if there is none. 0 if its batch is unreadable. */
  private async readTimestamp(position: Position): Promise<number> {
    const now = Date.now();
    const record = iterateRecords(await this.cluster.fetchBatches(position), position.offset).next().value;
    return record ? Math.max(0, Math.min(record.timestamp, now)) : now;
  }

  /** Returns a position for every partition. The partitions of an assignment share one call. */
  private loadPositions(topic: string): Promise<StoredPosition[]> {
    return this.pendingLoads.getOrInsertComputed(topic, () =>
      this.readOrCreatePositions(topic).finally(() => this.pendingLoads.delete(topic)),
    );
  }

  private async readOrCreatePositions(topic: string): Promise<StoredPosition[]> {
    await this.cluster.refresh([topic]);
    const stored = await this.store.readPositions([topic]);
    if (stored.length >= this.cluster.requireTopic(topic).leaders.length) return stored;
    await this.store.addPositions(await this.createPositions(topic, stored));
    return this.store.readPositions([topic]);
  }

  /** Needs no partition leader, so that all of a topic's positions are created in one statement. */
  private async createPositions(topic: string, stored: StoredPosition[]): Promise<StoredPosition[]> {
    const { id: topicId, leaders } = this.cluster.requireTopic(topic);
    const start = this.store.getTopicStart(topic);
    const createOffsetStart = (offset: number, resumeTimestamp: number) => ({
      topicId,
      offset,
      resumeTimestamp,
    });
    const createTimestampStart = (resumeTimestamp: number) => ({
      topicId: UNRESOLVED_TOPIC_ID,
      offset: 0,
      resumeTimestamp,
    });
    // After a restore the group's offsets are ahead of the database, so they apply only to an upgrade.
    const committed =
      start.usesGroupOffsets && stored.length === 0
        ? await this.cluster.getCommittedOffsets(this.groupId, [topic])
        : [];

    const locateStart = (partition: number) => {
      // The partition was added to the topic, or belongs to its replacement.
      if (stored.some((position) => position.topicId === topicId)) return createOffsetStart(0, 0);
      if (stored.length > 0)
        return createTimestampStart(Math.min(...stored.map((position) => position.resumeTimestamp)));
      const groupOffset = committed.find((position) => position.partition === partition)?.offset;
      if (groupOffset !== undefined) return createOffsetStart(groupOffset, 0);
      if (start.topicId !== topicId || start.offsets.length === 0)
        return createTimestampStart(start.timestamp);
      return createOffsetStart(start.offsets[partition] ?? 0, start.timestamp);
    };
    return leaders.map((_, partition) => ({ topic, partition, ...locateStart(partition) }));
  }
}
