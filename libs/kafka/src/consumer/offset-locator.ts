import type { Cluster } from '../cluster.ts';
import { iterateRecords } from '../patches/stored-batch.ts';
import type { PositionResetReason, StoredPosition } from '../types.ts';

/** The topic id of a position that so far has only a timestamp. */
export const UNRESOLVED_TOPIC_ID = 'unresolved';

/** A replaced topic is read again within the handler's 7-day deduplication window, less a day for the reading. */
const REPLACEMENT_LOOKBACK_MS = 6 * 86_400_000;
/** After a truncation, producers resend records that are as old as their delivery timeout (2 minutes by default). */
const TRUNCATION_LOOKBACK_MS = 5 * 60_000;
/** Limits how long a lookback delays a partition's new records. */
const MAX_LOOKBACK_OFFSETS = 10_000;
const MAX_SCANNED_RECORDS = 2000;

export interface LocatedOffset {
  offset: number;
  /** The number of offsets that Kafka deleted before they were read. */
  expiredCount?: number;
  resetReason?: PositionResetReason;
  /** Batches with a higher leader epoch may follow a truncation. Undefined if nothing was verified. */
  leaderEpoch?: number | undefined;
}

/** Finds the offset in Kafka's current log that corresponds to a stored position. */
export class OffsetLocator {
  constructor(private readonly cluster: Cluster) {}

  /** A lookback does not go before `topicStartTimestamp`: earlier records are the topic's history. */
  async locateOffset(
    stored: StoredPosition,
    topicId: string,
    topicStartTimestamp: number,
  ): Promise<LocatedOffset> {
    const { cluster } = this;
    const locateWithLookback = (timestamp: number) =>
      this.locateByTimestamp(stored, Math.max(timestamp, topicStartTimestamp));
    if (stored.topicId === UNRESOLVED_TOPIC_ID)
      return { offset: await cluster.getOffset(stored, stored.resumeTimestamp || 'start') };
    if (stored.topicId !== topicId) {
      const offset = await locateWithLookback(Date.now() - REPLACEMENT_LOOKBACK_MS);
      return { offset, resetReason: 'topic_replaced' };
    }

    const [start, end, { isReplaced, leaderEpoch }] = await Promise.all([
      cluster.getOffset(stored, 'start'),
      cluster.getOffset(stored, 'end'),
      this.verifyLastRecord(stored),
    ]);
    if (stored.offset > end || isReplaced) {
      const offset = await locateWithLookback(stored.resumeTimestamp - TRUNCATION_LOOKBACK_MS);
      const maxOffset = Math.max(start, isReplaced ? stored.lastRecordOffset! : end);
      return {
        offset: Math.min(offset, maxOffset),
        resetReason: isReplaced ? 'log_truncated' : 'offset_out_of_range',
      };
    }
    const offset = Math.max(stored.offset, start);
    return { offset, expiredCount: offset - stored.offset, leaderEpoch };
  }

  /** A record that retention or compaction removed, or that cannot be decoded, does not count as replaced. */
  private async verifyLastRecord(stored: StoredPosition) {
    const { lastRecordOffset: offset, lastRecordTimestamp } = stored;
    if (typeof offset !== 'number') return { isReplaced: false };
    const [batch] = await this.cluster.fetchBatches({ ...stored, offset });
    if (!batch) return { isReplaced: false };
    const record = iterateRecords([batch], offset).next().value;
    const isReplaced = batch.isMarkerOrAborted
      ? batch.baseOffset <= offset
      : record?.offset === offset && !record.unreadable && record.timestamp !== lastRecordTimestamp;
    return { isReplaced, leaderEpoch: batch.leaderEpoch };
  }

  /**
   * If the log has the last record that was read, the records before it were read too. Otherwise new records may
   * have older timestamps, so reading begins at `lookbackTimestamp` and deduplication drops those that were read.
   */
  private async locateByTimestamp(stored: StoredPosition, lookbackTimestamp: number): Promise<number> {
    const { resumeTimestamp, lastRecordTimestamp } = stored;
    const timestamp = Math.min(resumeTimestamp, lastRecordTimestamp ?? Infinity);
    const offset = await this.cluster.getOffset(stored, timestamp || 'start');
    if (typeof lastRecordTimestamp !== 'number' || lookbackTimestamp >= timestamp) return offset;

    const hasLastRecord = iterateRecords(await this.cluster.fetchBatches({ ...stored, offset }), offset)
      .take(MAX_SCANNED_RECORDS)
      .some((record) => record.timestamp === lastRecordTimestamp);
    if (hasLastRecord) return offset;
    return Math.max(await this.cluster.getOffset(stored, lookbackTimestamp), offset - MAX_LOOKBACK_OFFSETS);
  }
}
