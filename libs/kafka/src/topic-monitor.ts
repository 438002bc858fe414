import type { Log, Metrics } from '#lib/observability';
import { type Cluster, NO_LEADER, type TopicMetadata } from './cluster.ts';
import { getRootCause } from './errors.ts';
import { waitForNextTick } from './timing.ts';
import { createMissingTopics } from './topic-creation.ts';
import type { TopicSpec, TopicStatus } from './types.ts';

const CHECK_INTERVAL_MS = 2000;

/** Keeps the metadata current, re-creates Aviso's own topics, and logs each outage and unreadable topic once. */
export class TopicMonitor {
  private readonly ownTopics = new Map<string, TopicSpec>();
  /** The status last logged for each subscribed topic. */
  private readonly subscribedTopics = new Map<string, TopicStatus>();
  private loggedFailure: string | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly log: Log,
  ) {}

  addOwnTopics(topics: TopicSpec[]): void {
    for (const topic of topics) this.ownTopics.set(topic.name, topic);
    this.cluster.watchTopics(topics.map(({ name }) => name));
  }

  addSubscribedTopics(topics: string[]): void {
    for (const topic of topics) this.subscribedTopics.getOrInsert(topic, 'ok');
    this.cluster.watchTopics(topics);
  }

  async run(signal: AbortSignal): Promise<void> {
    for (;;) {
      await waitForNextTick(CHECK_INTERVAL_MS, signal);
      if (signal.aborted) return;
      try {
        await this.cluster.refresh();
        this.logTopicStatuses();
        await createMissingTopics(this.cluster, [...this.ownTopics.values()]);
        await this.cluster.recheckReadDenied();
        if (this.loggedFailure) this.log.info('Kafka is available again');
        this.loggedFailure = undefined;
      } catch (error) {
        if (!signal.aborted) this.logFailure(error);
      }
    }
  }

  logFailure(error: unknown): void {
    const { brokers, tls, sasl } = this.cluster.options;
    const message = this.cluster.isConnected
      ? 'Kafka topics are unavailable; retrying in the background'
      : 'Kafka is unreachable; retrying in the background';
    if (message === this.loggedFailure) return;
    this.loggedFailure = message;
    this.log.warn(message, { brokers, tls: Boolean(tls), sasl: Boolean(sasl), err: getRootCause(error) });
  }

  registerMetrics(metrics: Metrics): void {
    metrics.gauge(
      'kafka_connected',
      'Whether a Kafka broker responded to the latest request (1 or 0).',
      [],
      (gauge) => gauge.set(Number(this.cluster.isConnected)),
    );
    metrics.gauge('kafka_brokers', 'Live brokers in the latest Kafka metadata.', [], (gauge) =>
      gauge.set(this.cluster.brokerCount),
    );
    const registerTopicGauge = (name: string, help: string, getValue: (topic: TopicMetadata) => number) =>
      metrics.gauge(name, help, ['topic'], (gauge) => {
        gauge.reset();
        for (const topic of new Set([...this.ownTopics.keys(), ...this.subscribedTopics.keys()])) {
          const metadata = this.cluster.getTopic(topic);
          if (metadata) gauge.set({ topic }, getValue(metadata));
        }
      });
    registerTopicGauge(
      'kafka_topic_replication_factor',
      "The lowest replica count among a topic's partitions.",
      ({ replicationFactor }) => replicationFactor,
    );
    registerTopicGauge(
      'kafka_topic_offline_partitions',
      'Partitions of a topic that have no leader.',
      ({ leaders }) => leaders.filter((leader) => leader === NO_LEADER).length,
    );
  }

  private logTopicStatuses(): void {
    for (const [topic, loggedStatus] of this.subscribedTopics) {
      const status = this.cluster.getTopicStatus(topic) ?? loggedStatus;
      if (status === loggedStatus || (status === 'missing' && this.ownTopics.has(topic))) continue;
      this.subscribedTopics.set(topic, status);
      if (status === 'ok') this.log.info('Kafka topic is readable again', { topic });
      else this.log.warn('Kafka topic cannot be read; other topics are unaffected', { topic, status });
    }
  }
}
