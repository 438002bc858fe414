import { retryWithBackoff, withTimeout } from '#lib/common';
import { parseBrokerAddress, SetupError } from '#lib/config';
import type { Log, Metrics } from '#lib/observability';
import { Cluster } from './cluster.ts';
import { GroupMember } from './consumer/group-member.ts';
import { GrouplessConsumer } from './consumer/groupless-consumer.ts';
import {
  getRootCause,
  isCertificateError,
  isCredentialsError,
  isRetriable,
  UnsupportedBrokerError,
} from './errors.ts';
import { iterateRecords } from './patches/stored-batch.ts';
import { DEFAULT_PRODUCE_STRATEGY } from './produce-strategy.ts';
import { Producer } from './producer.ts';
import { BACKOFF } from './timing.ts';
import { createMissingTopics } from './topic-creation.ts';
import { TopicMonitor } from './topic-monitor.ts';
import type {
  BatchHandler,
  Consumer,
  GrouplessSubscription,
  IncomingRecord,
  KafkaOptions,
  OffsetQuery,
  OutgoingRecord,
  Position,
  Subscription,
  TopicSpec,
  TopicStatus,
} from './types.ts';

const CONNECT_TIMEOUT_MS = 5000;
const REQUEST_RETRY_TIMEOUT_MS = 15_000;

/** The Kafka client that a process's services share. */
export class Kafka {
  private readonly cluster: Cluster;
  private readonly producer: Producer;
  private readonly monitor: TopicMonitor;
  private readonly closing = new AbortController();
  private monitoring: Promise<void> | undefined;

  constructor(
    private readonly options: KafkaOptions,
    private readonly log: Log,
    produceStrategy = DEFAULT_PRODUCE_STRATEGY,
  ) {
    if (options.brokers.length === 0) throw new SetupError('KAFKA_BROKERS must list at least one broker');
    for (const broker of options.brokers) {
      if (!parseBrokerAddress(broker))
        throw new SetupError(`Kafka broker address "${broker}" must be host:port or [IPv6]:port`);
    }
    this.cluster = new Cluster(options, log);
    this.producer = new Producer(this.cluster, produceStrategy, this.closing.signal);
    this.monitor = new TopicMonitor(this.cluster, log);
  }

  /** Whether any broker responded to the latest metadata request, which is repeated every 2 seconds. */
  get isConnected(): boolean {
    return this.cluster.isConnected;
  }

  /** Undefined until a broker has described the topic. Subscribed topics are described every 2 seconds. */
  getTopicStatus(topic: string): TopicStatus | undefined {
    return this.cluster.getTopicStatus(topic);
  }

  registerMetrics(metrics: Metrics): void {
    this.monitor.registerMetrics(metrics);
  }

  /**
   * For services: connects and creates `topics`, in the background if Kafka is unreachable. Throws a `SetupError` only
   * for what a retry cannot fix: rejected credentials or certificates, an unsupported broker, or a denied creation.
   */
  async start(topics: TopicSpec[]): Promise<void> {
    this.monitor.addOwnTopics(topics);
    try {
      await withTimeout(CONNECT_TIMEOUT_MS, this.cluster.refresh());
      if (!this.isConnected) throw new Error(`No broker responded within ${CONNECT_TIMEOUT_MS} ms`);
      await this.createTopics(topics);
    } catch (error) {
      if (!isRetriable(error) || isCertificateError(error)) {
        const setupError = this.isConnected ? createTopicsError(error) : this.createConnectError(error);
        await this.close();
        throw setupError;
      }
      this.monitor.logFailure(error);
    }
    this.monitoring ??= this.monitor.run(this.closing.signal);
  }

  /** For commands and tools, which cannot work without Kafka: throws a `SetupError` if it is unreachable. */
  async connect(): Promise<void> {
    try {
      await this.retryRequest(CONNECT_TIMEOUT_MS * this.options.brokers.length, () => this.cluster.refresh());
    } catch (error) {
      await this.close();
      throw this.createConnectError(error);
    }
    this.monitoring ??= this.monitor.run(this.closing.signal);
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.producer.close();
    this.cluster.close();
    await this.monitoring;
  }

  /** Creates missing topics, immediately and after any later deletion. Existing topics are not altered. */
  async ensureTopics(topics: TopicSpec[]): Promise<void> {
    this.monitor.addOwnTopics(topics);
    await this.createTopics(topics).catch((error: unknown) => Promise.reject(createTopicsError(error)));
  }

  /** Resolves once all in-sync replicas have the records. After a failure, some may have been written. */
  send(records: OutgoingRecord[], { timeoutMs }: { timeoutMs?: number } = {}): Promise<void> {
    return this.producer.send(records, timeoutMs);
  }

  /** Starts consuming in the background. Services do this through `BatchTransport`. */
  consume(subscription: Subscription | GrouplessSubscription, handler: BatchHandler): Consumer {
    const { cluster } = this;
    this.monitor.addSubscribedTopics(subscription.topics);
    if (subscription.groupId === null) return new GrouplessConsumer(cluster, subscription, handler, this.log);
    const log = this.log.child({ groupId: subscription.groupId });
    return new GroupMember({ cluster, subscription, handler, log });
  }

  /** The last stable offset of every partition of those `topics` that exist. */
  listEndOffsets(topics: string[]): Promise<Position[]> {
    return this.listOffsets(topics, 'end');
  }

  /** The offset for `query` in every partition of those `topics` that exist and may be described. */
  async listOffsets(topics: string[], query: OffsetQuery): Promise<Position[]> {
    if (topics.length === 0) return [];
    return this.retryWithMetadata(topics, async () => {
      const existing = topics.filter((topic) => this.cluster.getTopic(topic));
      return (await Promise.all(existing.map((topic) => this.cluster.listOffsets(topic, query)))).flat();
    });
  }

  /** Yields the records from `offset` up to, but excluding, `endOffset` that Kafka still has. */
  async *readRange(range: Position & { endOffset: number }): AsyncGenerator<IncomingRecord> {
    const { topic, topicId, endOffset } = range;
    for (let { offset } = range; offset < endOffset;) {
      const batches = await this.retryWithMetadata([topic], async () => {
        if (this.cluster.getTopic(topic)?.id !== topicId) return [];
        // Retention may have deleted the first part of the range.
        offset = Math.max(offset, await this.cluster.getOffset(range, 'start'));
        return this.cluster.fetchBatches({ ...range, offset });
      });
      const fetchedEndOffset = batches.at(-1)?.endOffset ?? endOffset;
      for (const record of iterateRecords(batches, offset)) {
        if (record.offset >= endOffset) return;
        yield record;
      }
      offset = fetchedEndOffset;
    }
  }

  /** Yields each position with its record, or with undefined when Kafka does not have it. Sorted positions share fetches. */
  async *read<Target extends Position>(
    positions: Target[],
  ): AsyncGenerator<[Target, IncomingRecord | undefined]> {
    let previous: Position | undefined;
    let recordIterator: Iterator<IncomingRecord, undefined> | undefined;
    let record: IncomingRecord | undefined;
    for (const position of positions) {
      const canReuseFetch =
        previous?.topicId === position.topicId &&
        previous.topic === position.topic &&
        previous.partition === position.partition &&
        previous.offset <= position.offset;
      while (canReuseFetch && record && record.offset < position.offset)
        record = recordIterator?.next().value;
      if (!canReuseFetch || record?.offset !== position.offset) {
        recordIterator = await this.fetchRecords(position);
        record = recordIterator.next().value;
      }
      previous = position;
      yield [position, record?.offset === position.offset ? record : undefined];
    }
  }

  private fetchRecords(position: Position): Promise<Iterator<IncomingRecord, undefined>> {
    return this.retryWithMetadata([position.topic], async () => {
      const batches =
        this.cluster.getTopic(position.topic)?.id === position.topicId
          ? await this.cluster.fetchBatches(position)
          : [];
      return iterateRecords(batches, position.offset);
    });
  }

  private retryRequest<Result>(timeoutMs: number, operation: () => Promise<Result>): Promise<Result> {
    return retryWithBackoff(operation, { ...BACKOFF, timeoutMs, isRetriable, signal: this.closing.signal });
  }

  private retryWithMetadata<Result>(topics: string[], operation: () => Promise<Result>): Promise<Result> {
    return this.retryRequest(REQUEST_RETRY_TIMEOUT_MS, async () => {
      await this.cluster.refresh(topics);
      return operation();
    });
  }

  private async createTopics(topics: TopicSpec[]): Promise<void> {
    let missing: TopicSpec[] | undefined;
    await this.retryWithMetadata(
      topics.map(({ name }) => name),
      async () => {
        missing ??= topics.filter(({ name }) => !this.cluster.getTopic(name));
        await createMissingTopics(this.cluster, missing);
        // A new topic's leaders are listed shortly before they serve its partitions.
        await Promise.all(missing.map(({ name }) => this.cluster.listOffsets(name, 'end')));
      },
    );
  }

  private createConnectError(error: unknown): SetupError {
    const { brokers, tls, sasl } = this.options;
    const cause = getRootCause(error);
    let problem = `is unreachable (TLS ${tls ? 'on' : 'off'}, SASL ${sasl ? 'on' : 'off'})`;
    if (isCredentialsError(cause)) problem = 'rejected the credentials';
    else if (isCertificateError(cause)) problem = 'failed the TLS certificate check';
    else if (cause instanceof UnsupportedBrokerError) problem = 'is not supported';
    return new SetupError(`Kafka at ${brokers.join(',')} ${problem}: ${cause.message}`, { cause });
  }
}

function createTopicsError(cause: unknown): SetupError {
  return new SetupError(`Aviso's Kafka topics cannot be created: ${(cause as Error).message}`, { cause });
}
