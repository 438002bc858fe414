import { retryWithBackoff, sleep } from '#lib/common';
import { BrokerPool } from './broker-pool.ts';
import { type Cluster, NO_LEADER } from './cluster.ts';
import { createTopicError, getRootCause, isRetriable } from './errors.ts';
import { getMaxEncodedSize, type ProduceRequest, type ProduceStrategy } from './produce-strategy.ts';
import { BACKOFF, getBackoffMs } from './timing.ts';
import type { OutgoingRecord, TopicPartition } from './types.ts';

/** A partition's records that the broker has not acknowledged yet. */
interface PendingPartition extends TopicPartition {
  records: OutgoingRecord[];
  /** The records have neither key nor partition, so a retry may choose another partition. */
  isReassignable: boolean;
  error?: unknown;
}

interface Batch {
  records: OutgoingRecord[];
  bytes: number;
}

interface ProduceResponse {
  topics: { topicName: string; partitions: { partition: number; errorCode: number }[] }[];
}

const MAX_REQUEST_BYTES = 8_000_000;
const REPLICATION_TIMEOUT_MS = 2000;
const DEFAULT_SEND_TIMEOUT_MS = 8000;
const TOO_LARGE_ERRORS = ['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE'];

/**
 * Sends to each leader independently, and retries only the partitions that were not acknowledged. kafkajs's producer
 * waits for every leader, and its retry skips records whose partition moved to a broker that has already responded.
 */
export class Producer {
  private readonly pool: BrokerPool;
  private roundRobinCounter = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly strategy: ProduceStrategy,
    private readonly closing: AbortSignal,
  ) {
    this.pool = new BrokerPool(cluster.options);
  }

  /** Within one call, the records for a partition keep their order. */
  async send(records: OutgoingRecord[], timeoutMs = DEFAULT_SEND_TIMEOUT_MS): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    const pending: PendingPartition[] = [];
    const sends: Promise<void>[] = [];
    for (const [topic, topicRecords] of Map.groupBy(records, (record) => record.topic)) {
      if (this.cluster.getTopic(topic)) {
        pending.push(...this.partitionRecords(topic, topicRecords));
        continue;
      }
      const refreshAndPartition = async () => {
        await this.cluster.refresh([topic]);
        return this.partitionRecords(topic, topicRecords);
      };
      const retryOptions = { ...BACKOFF, timeoutMs, isRetriable, signal: this.closing };
      const partitioning = retryWithBackoff(refreshAndPartition, retryOptions);
      sends.push(partitioning.then((partitions) => this.sendByLeader(partitions, deadline)));
    }
    await settleAll([...sends, this.sendByLeader(pending, deadline)]);
  }

  close(): void {
    this.pool.close();
  }

  private partitionRecords(topic: string, records: OutgoingRecord[]): PendingPartition[] {
    const { leaders } = this.cluster.requireTopic(topic);
    const fallbackPartition = this.choosePartition(topic);
    const groups = Map.groupBy(records, ({ partition, key = null, partitionHint = fallbackPartition }) => {
      if (partition !== undefined) return partition;
      if (key !== null) return this.strategy.getKeyPartition(key, leaders.length);
      const preferred = partitionHint % leaders.length;
      return leaders[preferred] === NO_LEADER ? fallbackPartition : preferred;
    });
    return [...groups].map(([partition, group]) => ({
      topic,
      partition,
      records: group,
      isReassignable: group.every((record) => (record.partition ?? record.key ?? null) === null),
    }));
  }

  /** Round robin over the partitions that have a leader. */
  private choosePartition(topic: string): number {
    const leaders = this.cluster.getTopic(topic)?.leaders ?? [];
    const available = leaders.flatMap((leader, partition) => (leader === NO_LEADER ? [] : [partition]));
    return available[this.roundRobinCounter++ % available.length] ?? 0;
  }

  private sendByLeader(pending: PendingPartition[], deadline: number, failureCount = 0): Promise<void> {
    const groups = Map.groupBy(pending, (partition) => this.cluster.getLeader(partition));
    return settleAll(
      [...groups.values()].map(async (partitions) => {
        await this.sendToLeader(partitions);
        const failed = partitions.filter(({ records }) => records.length > 0);
        if (failed.length === 0) return;
        const isFinal = this.closing.aborted || performance.now() >= deadline;
        const retriable = isFinal ? [] : failed.filter(({ error }) => isRetriable(error));
        const fatal = failed.find((partition) => !retriable.includes(partition));
        if (retriable.length > 0) await sleep(getBackoffMs(failureCount), this.closing);
        // Also after the last attempt, so that the next send finds the new leader.
        const refreshing = this.cluster.refreshAfterFailure();
        if (retriable.length > 0) await refreshing;
        for (const partition of retriable) {
          partition.error = undefined;
          if (partition.isReassignable) partition.partition = this.choosePartition(partition.topic);
        }
        await this.sendByLeader(retriable, deadline, failureCount + 1);
        if (fatal) throw fatal.error;
      }),
    );
  }

  /** Sends until each partition has no records remaining, or has an error. */
  private async sendToLeader(partitions: PendingPartition[]): Promise<void> {
    let remaining = partitions;
    try {
      const address = this.cluster.getLeaderAddress(partitions[0]!);
      while (remaining.length > 0) {
        await this.sendRequest(address, remaining);
        remaining = remaining.filter(({ records, error }) => records.length > 0 && !error);
      }
    } catch (error) {
      for (const partition of remaining) partition.error = getRootCause(error);
    }
  }

  /** Sends the next batch of as many partitions as fit in one request. */
  private async sendRequest(address: string, partitions: PendingPartition[]): Promise<void> {
    const batches = new Map<string, { pending: PendingPartition; batch: Batch }>();
    let requestBytes = 0;
    for (const pending of partitions) {
      const key = `${pending.topic}/${pending.partition}`;
      // A request holds one batch for each partition.
      if (requestBytes >= MAX_REQUEST_BYTES || batches.has(key)) continue;
      const batch = this.createBatch(pending);
      batches.set(key, { pending, batch });
      requestBytes += batch.bytes;
    }
    const topicData = [...Map.groupBy(batches.values(), ({ pending }) => pending.topic)].map(
      ([topic, group]) => ({
        topic,
        partitions: group.map(({ pending, batch }) => ({
          partition: pending.partition,
          messages: batch.records,
        })),
      }),
    );
    const request: ProduceRequest = { acks: -1, timeout: REPLICATION_TIMEOUT_MS, topicData };
    const response = await this.pool.request<ProduceResponse>(address, 'Produce', request, {
      waitMs: REPLICATION_TIMEOUT_MS,
      body: this.strategy.encodeRequest?.(request),
    });
    for (const { topicName, partitions: results } of response.topics) {
      for (const { partition, errorCode } of results) {
        const { pending, batch } = batches.get(`${topicName}/${partition}`)!;
        if (errorCode === 0) {
          pending.records = pending.records.slice(batch.records.length);
          continue;
        }
        const error = createTopicError(topicName, errorCode);
        if (
          this.strategy.shrinkBatches &&
          TOO_LARGE_ERRORS.includes(error.type ?? '') &&
          batch.records.length > 1
        ) {
          this.strategy.shrinkBatches(topicName, batch.bytes);
        } else {
          pending.error = error;
        }
      }
    }
  }

  private createBatch({ topic, records }: PendingPartition): Batch {
    const maxBytes = this.strategy.getMaxBatchBytes(topic);
    let bytes = 0;
    let recordCount = 0;
    for (const record of records) {
      const size = getMaxEncodedSize(record);
      if (recordCount > 0 && bytes + size > maxBytes) break;
      bytes += size;
      recordCount++;
    }
    return { records: records.slice(0, recordCount), bytes };
  }
}

/** Waits for every send, and then throws the first error. */
async function settleAll(sends: Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(sends)) {
    if (result.status === 'rejected') throw result.reason;
  }
}
