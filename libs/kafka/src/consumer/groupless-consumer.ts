import { setMaxListeners } from 'node:events';
import { sleep, withTimeout } from '#lib/common';
import type { Log } from '#lib/observability';
import { BrokerPool } from '../broker-pool.ts';
import { type Cluster, NO_LEADER } from '../cluster.ts';
import { createTopicError, ERROR_CODE } from '../errors.ts';
import { getBackoffMs, waitForNextTick } from '../timing.ts';
import type { BatchHandler, Consumer, GrouplessSubscription, TopicPartition } from '../types.ts';
import { PartitionReader, type ReaderContext } from './partition-reader.ts';

interface PartitionState extends TopicPartition {
  topicId: string;
  /** Where reading begins. Records in a partition created after the consumer started are all new. */
  startFrom: 'start' | 'end';
  /** Undefined until the leader has returned the offset for `startFrom`. */
  reader?: PartitionReader;
}

const RECONCILE_INTERVAL_MS = 1000;
const DEFAULT_FETCH_WAIT_MS = 1000;
/** While a reader's queue is full, fetches are short so that its partition soon rejoins them. */
const BACKPRESSURE_WAIT_MS = 20;
const HANDLER_GRACE_MS = 4000;

/** Reads every partition of its topics from the end, with one fetch loop for each leader. It commits nothing. */
export class GrouplessConsumer implements Consumer {
  /** Long polls would block other requests on the cluster's connections. */
  private readonly pool: BrokerPool;
  private readonly stopping = new AbortController();
  private readonly readerContext: ReaderContext;
  private readonly running: Promise<void>;
  private readonly activeLeaders = new Set<number>();
  private readonly partitionsByTopic = new Map<string, PartitionState[]>();
  private hasMetadata = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly subscription: GrouplessSubscription,
    handler: BatchHandler,
    private readonly log: Log,
  ) {
    this.pool = new BrokerPool(cluster.options);
    const stopping = this.stopping.signal;
    setMaxListeners(0, stopping);
    this.readerContext = { handler, log, stopping, decompressedBytes: 0, onDequeue: () => {} };
    this.running = this.run();
  }

  /** True while Kafka is reachable and every partition that has a leader is being read. */
  get ready(): boolean {
    if (!this.hasMetadata || !this.cluster.isConnected || this.stopping.signal.aborted) return false;
    return this.partitions.every((state) => state.reader || this.getLeader(state) === NO_LEADER);
  }

  async stop(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    this.stopping.abort();
    this.pool.close();
    const handlerCalls = this.partitions.flatMap(({ reader }) => reader?.draining ?? []);
    await withTimeout(HANDLER_GRACE_MS, Promise.all([this.running, ...handlerCalls]));
    this.reportAssignment([]);
  }

  private get partitions(): PartitionState[] {
    return [...this.partitionsByTopic.values()].flat();
  }

  private getLeader(state: PartitionState): number {
    return this.cluster.getTopicStatus(state.topic) === 'ok' ? this.cluster.getLeader(state) : NO_LEADER;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    const { topics, onLag } = this.subscription;
    while (!signal.aborted) {
      // After the first response, `Kafka` refreshes these topics periodically. It also logs an outage.
      if (
        this.hasMetadata ||
        (await this.cluster.refresh(topics).then(
          () => true,
          () => false,
        ))
      )
        this.reconcile();
      for (const [topic, states] of this.partitionsByTopic) {
        onLag?.(
          topic,
          states.reduce((lag, { reader }) => lag + (reader?.lag ?? 0), 0),
        );
      }
      await waitForNextTick(RECONCILE_INTERVAL_MS, signal);
    }
  }

  /** Aligns the partitions with the cached metadata, and starts a fetch loop for each leader that has none. */
  private reconcile(): void {
    const startFrom = this.hasMetadata ? 'start' : 'end';
    this.hasMetadata = true;
    for (const topic of this.subscription.topics) {
      const { id: topicId = '', leaders = [] } = this.cluster.getTopic(topic) ?? {};
      const previous = this.partitionsByTopic.get(topic) ?? [];
      const states = leaders.map((_, partition): PartitionState =>
        previous[partition]?.topicId === topicId
          ? previous[partition]
          : { topic, topicId, partition, startFrom },
      );
      this.partitionsByTopic.set(topic, states);
    }
    for (const state of this.partitions) {
      const leader = this.getLeader(state);
      if (leader === NO_LEADER || this.activeLeaders.has(leader)) continue;
      this.activeLeaders.add(leader);
      void this.runFetchLoop(leader);
    }
  }

  private async runFetchLoop(leader: number): Promise<void> {
    const { signal } = this.stopping;
    let failureCount = 0;
    while (!signal.aborted) {
      const states = this.partitions.filter((state) => this.getLeader(state) === leader);
      if (states.length === 0) break;
      try {
        await this.openReaders(states.filter(({ reader }) => !reader));
        await this.fetchRecords(states.filter((state) => this.getLeader(state) === leader));
        failureCount = 0;
      } catch (err) {
        // The first few failures are routine when a leader moves.
        if (++failureCount === 5) this.log.warn('Kafka fetch failed; retrying', { leader, err });
        await sleep(getBackoffMs(failureCount), signal);
        if (!signal.aborted) await this.cluster.refreshAfterFailure();
        this.reconcile();
      }
    }
    this.activeLeaders.delete(leader);
  }

  /** A partition whose offset request fails stays unopened, and does not hold up the leader's others. */
  private async openReaders(states: PartitionState[]): Promise<void> {
    if (states.length === 0) return;
    const results = await Promise.allSettled(
      states.map(async (state) => {
        const offset = await this.cluster.getOffset(state, state.startFrom);
        state.reader ??= new PartitionReader({ ...state, offset }, this.readerContext);
      }),
    );
    if (this.stopping.signal.aborted || results.every(({ status }) => status === 'rejected')) return;
    const opened = this.partitions.filter(({ reader }) => reader);
    this.reportAssignment(opened.map(({ topic, partition }) => ({ topic, partition })));
  }

  private async fetchRecords(states: PartitionState[]): Promise<void> {
    const positions = states.flatMap(({ topic, partition, reader }) =>
      reader && !reader.isFull ? [{ topic, partition, offset: reader.offset, reader }] : [],
    );
    const { maxWaitMs = DEFAULT_FETCH_WAIT_MS } = this.subscription;
    const waitMs = states.some(({ reader }) => reader?.isFull) ? BACKPRESSURE_WAIT_MS : maxWaitMs;
    if (positions.length === 0) return sleep(waitMs, this.stopping.signal);
    let error: Error | undefined;
    for (const result of await this.cluster.fetchPartitions(positions, waitMs, this.pool)) {
      const { topic, partition, errorCode } = result;
      const { reader, offset } = positions.find(
        (position) => position.partition === partition && position.topic === topic,
      )!;
      const state = this.partitionsByTopic.get(topic)?.[partition];
      // The topic was re-created, or a new leader's loop has already read these records.
      if (state?.reader !== reader || reader.offset !== offset) continue;
      if (errorCode === 0) {
        reader.endOffset = result.endOffset;
        reader.enqueueBatches(result.batches);
        continue;
      }
      if (errorCode === ERROR_CODE.offsetOutOfRange)
        Object.assign(state, { reader: undefined, startFrom: 'end' });
      if (errorCode === ERROR_CODE.topicAuthorizationFailed) this.cluster.markReadDenied(topic);
      error = createTopicError(topic, errorCode);
    }
    if (error) throw error;
  }

  private reportAssignment(partitions: TopicPartition[]): void {
    try {
      this.subscription.onAssignment?.(partitions);
    } catch (err) {
      this.log.error('Kafka onAssignment callback failed', { err });
    }
  }
}
