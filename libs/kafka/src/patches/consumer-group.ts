/** Overrides on the `ConsumerGroup` of one kafkajs consumer, each with its reason. */
import { sleep } from '#lib/common';
import type { Cluster } from '../cluster.ts';
import { getRootCause } from '../errors.ts';

interface TopicPartitions<Partition> {
  topic: string;
  partitions: Partition[];
}

export interface ConsumerGroup {
  memberId: string | null;
  fetch: (nodeId: string) => Promise<unknown[]>;
  recoverFromFetch: (error: unknown) => Promise<void>;
  cluster: {
    brokerPool: {
      brokers: Record<string, { connectionPool: { pool: { requestQueue: { throttledUntil: number } }[] } }>;
    };
    refreshMetadata(): Promise<void>;
    findTopicPartitionMetadata: (topic: string) => unknown[];
    fetchTopicsOffset: (
      topics: TopicPartitions<{ partition: number }>[],
    ) => Promise<TopicPartitions<{ partition: number; offset: string }>[]>;
  };
}

export interface GroupOverrides {
  cluster: Cluster;
  previousMemberId: string | undefined;
  getMaxWaitMs(this: void): number;
}

const LEADER_ERRORS = new Set([
  'KafkaJSConnectionError',
  'KafkaJSConnectionClosedError',
  'KafkaJSBrokerNotFound',
  'KafkaJSLockTimeout',
  'LEADER_NOT_AVAILABLE',
  'NOT_LEADER_FOR_PARTITION',
  'FENCED_LEADER_EPOCH',
  'UNKNOWN_LEADER_EPOCH',
  'REPLICA_NOT_AVAILABLE',
  'KAFKA_STORAGE_ERROR',
]);
const FETCH_RETRY_DELAY_MS = 200;
/** At least 30 s of retries, longer than a controller takes to replace a dead leader. Then the consumer restarts. */
const MAX_FETCH_FAILURES = 150;
/** kafkajs sends Fetch requests on the second connection to each broker. */
const FETCH_CONNECTION_INDEX = 1;

function isLeaderError(error: unknown): boolean {
  const { name, type } = getRootCause(error);
  return LEADER_ERRORS.has(type ?? name);
}

export function overrideConsumerGroup(group: ConsumerGroup, overrides: GroupOverrides): void {
  const { cluster, previousMemberId, getMaxWaitMs } = overrides;

  // A consumer that joins with a new member id makes the group wait for the session of the one that it replaces.
  group.memberId ??= previousMemberId ?? null;

  // `resume` cannot interrupt a fetch, and a short wait costs CPU when idle, so each fetch chooses its own wait.
  Object.defineProperty(group, 'maxWaitTime', { get: getMaxWaitMs });

  // A topic without Read permission fails every fetch that includes it, so it is treated as having no partitions.
  const findPartitions = group.cluster.findTopicPartitionMetadata.bind(group.cluster);
  group.cluster.findTopicPartitionMetadata = (topic) =>
    cluster.getTopicStatus(topic) === 'unauthorized' ? [] : findPartitions(topic);

  // kafkajs fetches nothing until it has a start offset for every partition, including those without a leader.
  // It skips a partition that is omitted here, and requests its offset again before the next fetch.
  group.cluster.fetchTopicsOffset = (topics) =>
    Promise.all(
      topics.map(async ({ topic, partitions }) => {
        const indexes = partitions.map(({ partition }) => partition);
        if (indexes.some((partition) => cluster.getTopic(topic)?.leaders[partition] === undefined)) {
          await cluster.refresh([topic]);
        }
        const starts = cluster.getTopic(topic)
          ? await cluster.listAvailableOffsets(topic, 'start', indexes)
          : [];
        return {
          topic,
          partitions: starts.map(({ partition, offset }) => ({ partition, offset: String(offset) })),
        };
      }),
    );

  isolateFetchFailures(group, overrides);
}

/** kafkajs stops the fetches from all brokers when one is unreachable, and rebalances the group when a leader moves. */
function isolateFetchFailures(group: ConsumerGroup, { cluster, getMaxWaitMs }: GroupOverrides): void {
  const fetchBatches = group.fetch.bind(group);
  const recoverFromFetch = group.recoverFromFetch.bind(group);
  const failureCounts = new Map<string, number>();

  group.recoverFromFetch = async (error) => {
    const { deniedTopic } = error as { deniedTopic?: string };
    if (deniedTopic) return cluster.markReadDenied(deniedTopic);
    if (isLeaderError(error)) throw error;
    return recoverFromFetch(error);
  };

  group.fetch = async (nodeId) => {
    // Heartbeats are sent between fetches, so a fetch that waited out a quota throttle would end the session.
    const connection = group.cluster.brokerPool.brokers[nodeId]?.connectionPool.pool[FETCH_CONNECTION_INDEX];
    const throttleMs = (connection?.requestQueue.throttledUntil ?? 0) - Date.now();
    if (throttleMs > 0) {
      await sleep(Math.min(throttleMs, getMaxWaitMs()));
      return [];
    }
    try {
      const batches = await fetchBatches(nodeId);
      failureCounts.delete(nodeId);
      return batches;
    } catch (error) {
      const failureCount = (failureCounts.get(nodeId) ?? 0) + 1;
      failureCounts.set(nodeId, failureCount);
      if (!isLeaderError(error) || failureCount > MAX_FETCH_FAILURES) throw error;
      await sleep(FETCH_RETRY_DELAY_MS);
      // Missed heartbeats detect an outage of the whole cluster.
      await group.cluster.refreshMetadata().catch(() => {});
      return [];
    }
  };
}
