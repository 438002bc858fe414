import { formatBrokerAddress } from '#lib/config';
import type { Log } from '#lib/observability';
import { BrokerPool } from './broker-pool.ts';
import { createTopicError, ERROR_CODE, isRetriable } from './errors.ts';
import type { FetchResponse } from './patches/fetch.ts';
import { createErrorFromCode } from './patches/internals.ts';
import type { Metadata } from './patches/metadata.ts';
import type { StoredBatch } from './patches/stored-batch.ts';
import type { KafkaOptions, OffsetQuery, Position, TopicPartition, TopicStatus } from './types.ts';

export interface TopicMetadata {
  id: string;
  /** The leader's node id for each partition, or `NO_LEADER`. */
  leaders: number[];
  /** The lowest replica count among the partitions. */
  replicationFactor: number;
}

export interface FetchResult extends TopicPartition {
  errorCode: number;
  endOffset: number;
  batches: StoredBatch[];
}

interface OffsetsResponse {
  errorCode?: number;
  responses: {
    topic: string;
    partitions: { partition: number; errorCode: number; offset: string; metadata?: string | null }[];
  }[];
}

type FetchPosition = TopicPartition & { offset: number };

/** Just above a broker's default batch size limit. A larger batch is still returned when it is first in a response. */
export const PARTITION_FETCH_BYTES = 1_050_000;
export const MAX_FETCH_BYTES = 8 * 1024 * 1024;
export const NO_LEADER = -1;
const SPECIAL_TIMESTAMPS = { start: -2, end: -1 };
const READ_COMMITTED = 1;

/** Metadata and offset requests, and the cached metadata of the topics that this process uses. */
export class Cluster {
  /** Whether any broker responded to the latest metadata request. */
  isConnected = false;
  readonly pool: BrokerPool;
  private readonly topics = new Map<string, TopicMetadata>();
  private readonly watchedTopics = new Set<string>();
  private readonly statuses = new Map<string, TopicStatus>();
  /** Topics whose ACLs allow Describe but not Read, which only a fetch reveals. */
  private readonly readDeniedTopics = new Set<string>();
  private addresses = new Map<number, string>();
  private controllerId = NO_LEADER;
  private metadataAddress: string | undefined;
  private sharedRefresh: Promise<void> | undefined;

  constructor(
    readonly options: KafkaOptions,
    private readonly log: Log,
  ) {
    this.pool = new BrokerPool(options);
  }

  /** The brokers in the latest metadata, which omits those that are down. */
  get brokerCount(): number {
    return this.addresses.size;
  }

  watchTopics(names: string[]): void {
    for (const name of names) this.watchedTopics.add(name);
  }

  /** Updates the metadata of `names`, by default of every topic that was watched or described before. */
  async refresh(names: string[] = [...this.watchedTopics]): Promise<void> {
    this.watchTopics(names);
    const { brokers, controllerId, topicMetadata } = await this.requestMetadata(names);
    this.addresses = new Map(brokers.map((broker) => [broker.nodeId, formatBrokerAddress(broker)]));
    this.controllerId = controllerId;
    // An empty list of names describes every topic of the cluster.
    if (names.length === 0) return;
    for (const { topic, topicId = '', topicErrorCode, partitionMetadata } of topicMetadata) {
      const leaders: number[] = [];
      for (const { partitionId, leader } of partitionMetadata) leaders[partitionId] = leader;
      if (leaders.length > 0) {
        const replicationFactor = Math.min(...partitionMetadata.map(({ replicas }) => replicas.length));
        this.topics.set(topic, { id: topicId, leaders, replicationFactor });
        this.statuses.set(topic, 'ok');
      } else {
        this.topics.delete(topic);
        this.readDeniedTopics.delete(topic);
        const isDenied = topicErrorCode === ERROR_CODE.topicAuthorizationFailed;
        this.statuses.set(topic, isDenied ? 'unauthorized' : 'missing');
      }
    }
  }

  /** For retry loops: concurrent callers share one request, and a failure leaves the cache as it is. */
  refreshAfterFailure(): Promise<void> {
    return (this.sharedRefresh ??= this.refresh()
      .catch((err: unknown) => this.log.debug('Kafka metadata request failed', { err }))
      .finally(() => (this.sharedRefresh = undefined)));
  }

  getTopic(name: string): TopicMetadata | undefined {
    return this.topics.get(name);
  }

  requireTopic(name: string): TopicMetadata {
    const topic = this.getTopic(name);
    if (topic) return topic;
    if (this.statuses.get(name) === 'unauthorized')
      throw createTopicError(name, ERROR_CODE.topicAuthorizationFailed);
    throw new Error(`Kafka topic ${name} does not exist`);
  }

  getTopicStatus(name: string): TopicStatus | undefined {
    return this.readDeniedTopics.has(name) ? 'unauthorized' : this.statuses.get(name);
  }

  getLeader({ topic, partition }: TopicPartition): number {
    return this.getTopic(topic)?.leaders[partition] ?? NO_LEADER;
  }

  getLeaderAddress({ topic, partition }: TopicPartition): string {
    const leader = this.requireTopic(topic).leaders[partition];
    if (leader === undefined) throw new Error(`Kafka topic ${topic} has no partition ${partition}`);
    const address = this.addresses.get(leader);
    if (!address) throw new Error(`Kafka topic ${topic} has no leader for partition ${partition}`);
    return address;
  }

  getControllerAddress(): string {
    const address = this.addresses.get(this.controllerId);
    if (!address) throw new Error('The Kafka cluster has no controller');
    return address;
  }

  markReadDenied(topic: string): void {
    this.readDeniedTopics.add(topic);
  }

  /** Fetches from each read-denied topic, to detect that its ACL was granted. */
  async recheckReadDenied(): Promise<void> {
    for (const topic of this.readDeniedTopics) {
      const partition = this.requireTopic(topic).leaders.findIndex((leader) => leader !== NO_LEADER);
      if (partition < 0) continue;
      const [result] = await this.fetchPartitions([{ topic, partition, offset: 0 }]);
      if (result?.errorCode !== ERROR_CODE.topicAuthorizationFailed) this.readDeniedTopics.delete(topic);
    }
  }

  /** One partition's offset, which requires only that partition's leader. */
  async getOffset({ topic, partition }: TopicPartition, query: OffsetQuery): Promise<number> {
    const [position] = await this.listLeaderOffsets(topic, [partition], query);
    return position!.offset;
  }

  /** The offset of every partition, in partition order. Throws if any leader is unavailable. */
  async listOffsets(topic: string, query: OffsetQuery): Promise<Position[]> {
    const positions = await Promise.all(this.listOffsetsByLeader(topic, query));
    return positions.flat().sort((a, b) => a.partition - b.partition);
  }

  /** The offsets of those of `partitions` (default: all) whose leader responds. */
  async listAvailableOffsets(topic: string, query: OffsetQuery, partitions?: number[]): Promise<Position[]> {
    const results = await Promise.allSettled(this.listOffsetsByLeader(topic, query, partitions));
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }

  /** A group's offsets, without those committed for an earlier topic of the same name. */
  async getCommittedOffsets(groupId: string, names: string[]): Promise<Position[]> {
    const topics = names.flatMap((topic) => {
      const partitions = this.getTopic(topic)?.leaders.map((_, partition) => ({ partition }));
      return partitions ? [{ topic, partitions }] : [];
    });
    if (topics.length === 0) return [];
    const { coordinator, errorCode } = await this.pool.request<{
      errorCode: number;
      coordinator: { host: string; port: number };
    }>(this.metadataAddress!, 'GroupCoordinator', { groupId, coordinatorType: 0 });
    if (errorCode) throw createErrorFromCode(errorCode);
    const address = formatBrokerAddress(coordinator);
    const response = await this.pool.request<OffsetsResponse>(address, 'OffsetFetch', { groupId, topics });
    if (response.errorCode) throw createErrorFromCode(response.errorCode);
    return response.responses.flatMap(({ topic, partitions }) => {
      const failed = partitions.find((result) => result.errorCode !== 0);
      if (failed) throw createTopicError(topic, failed.errorCode);
      const topicId = this.requireTopic(topic).id;
      return partitions
        .filter(({ offset, metadata }) => Number(offset) >= 0 && (!metadata || metadata === topicId))
        .map(({ partition, offset }) => ({ topic, topicId, partition, offset: Number(offset) }));
    });
  }

  /** The batches from an offset on, or none when the offset is out of range. */
  async fetchBatches(position: FetchPosition): Promise<StoredBatch[]> {
    const [result] = await this.fetchPartitions([position]);
    if (!result || result.errorCode === ERROR_CODE.offsetOutOfRange) return [];
    if (result.errorCode) throw createTopicError(position.topic, result.errorCode);
    return result.batches;
  }

  /** Fetches partitions that share a leader. Those with neither records nor an error have no result. */
  async fetchPartitions(positions: FetchPosition[], maxWaitMs = 0, pool = this.pool): Promise<FetchResult[]> {
    const topics = [...Map.groupBy(positions, ({ topic }) => topic)].map(([topic, topicPositions]) => ({
      topic,
      partitions: topicPositions.map(({ partition, offset }) => ({
        partition,
        fetchOffset: String(offset),
        maxBytes: PARTITION_FETCH_BYTES,
      })),
    }));
    const fields = { topics, maxWaitTime: maxWaitMs, minBytes: 1, maxBytes: MAX_FETCH_BYTES, rackId: '' };
    const address = this.getLeaderAddress(positions[0]!);
    const response = await pool.request<FetchResponse>(address, 'Fetch', fields, { waitMs: maxWaitMs });
    if (response.errorCode) throw createErrorFromCode(response.errorCode);
    // A throttled response is empty whatever the partitions hold, which must not read as "no records".
    if (response.clientSideThrottleTime > 0 && response.responses.length === 0) {
      return this.fetchPartitions(positions, maxWaitMs, pool);
    }
    return response.responses.flatMap(({ topicName, partitions }) =>
      partitions.map(({ partition, errorCode, highWatermark, messages }) => ({
        topic: topicName,
        partition,
        errorCode,
        endOffset: Number(highWatermark),
        batches: messages[0]?.batches ?? [],
      })),
    );
  }

  close(): void {
    this.isConnected = false;
    this.pool.close();
  }

  /** Tries the broker that responded last, then the other known brokers, then the bootstrap list. */
  private async requestMetadata(topics: string[]): Promise<Metadata> {
    const { brokers } = this.options;
    let lastError: unknown;
    for (const address of new Set([
      this.metadataAddress ?? brokers[0]!,
      ...this.addresses.values(),
      ...brokers,
    ])) {
      try {
        const fields = { topics, allowAutoTopicCreation: false };
        const metadata = await this.pool.request<Metadata>(address, 'Metadata', fields);
        // A broker that has just started has no metadata, which must not read as deleted topics.
        if (metadata.brokers.length === 0) throw new Error(`Kafka broker ${address} has no metadata yet`);
        this.metadataAddress = address;
        this.isConnected = true;
        return metadata;
      } catch (error) {
        lastError = error;
        if (!isRetriable(error)) break;
      }
    }
    this.isConnected = false;
    throw lastError;
  }

  private listOffsetsByLeader(
    topic: string,
    query: OffsetQuery,
    partitions?: number[],
  ): Promise<Position[]>[] {
    const { leaders } = this.requireTopic(topic);
    const groups = Map.groupBy(partitions ?? leaders.keys(), (partition) => leaders[partition]);
    return [...groups.values()].map((group) => this.listLeaderOffsets(topic, group, query));
  }

  private async listLeaderOffsets(
    topic: string,
    partitions: number[],
    query: OffsetQuery,
  ): Promise<Position[]> {
    // The end is read first, so that a record appended between the two requests is not skipped.
    const ends = typeof query === 'number' ? await this.listLeaderOffsets(topic, partitions, 'end') : [];
    const timestamp = typeof query === 'number' ? Math.max(0, Math.floor(query)) : SPECIAL_TIMESTAMPS[query];
    const topicId = this.requireTopic(topic).id;
    const address = this.getLeaderAddress({ topic, partition: partitions[0]! });
    const { responses } = await this.pool.request<OffsetsResponse>(address, 'ListOffsets', {
      isolationLevel: READ_COMMITTED,
      topics: [{ topic, partitions: partitions.map((partition) => ({ partition, timestamp })) }],
    });
    return responses[0]!.partitions.map(({ partition, errorCode, offset }) => {
      if (errorCode) throw createTopicError(topic, errorCode);
      if (Number(offset) >= 0) return { topic, topicId, partition, offset: Number(offset) };
      return ends.find((end) => end.partition === partition)!;
    });
  }
}
