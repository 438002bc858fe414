import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Admin } from 'kafkajs';
import {
  findFreePort,
  KAFKA_NODE_COUNT,
  type LocalKafkaCluster,
  LOOPBACK,
  startLocalKafkaCluster,
  TcpProxy,
  waitUntil,
} from '#lib/local-servers';
import { Log } from '#lib/observability';
import { LoadProducer } from '#tool/load-producer';
import { UPSTREAM_TOPIC } from './contract.ts';
import { formatUpstreamRecord, getEventTenant, parseEvent } from './events.ts';

const UPSTREAM_PARTITION_COUNT = 6;
const WAKEUP_TOPIC_PATTERN = /^aviso\.(deliveries|health|delay\.)/;
const INGEST_GROUP_PREFIX = 'aviso.ingest';
const ADMIN_RETRY_DELAY_MS = 250;

/** Three brokers. Aviso connects through one proxy for each, and everything else connects directly. */
export class KafkaCluster {
  private readonly client: kafkajs.Kafka;
  private readonly producer: LoadProducer;

  private constructor(
    readonly servers: LocalKafkaCluster,
    readonly proxies: TcpProxy[],
  ) {
    this.client = new kafkajs.Kafka({ brokers: servers.brokers, logLevel: kafkajs.logLevel.NOTHING });
    this.producer = new LoadProducer({ brokers: servers.brokers, clientId: 'chaos' }, Log.create('silent'));
  }

  static async start(dataDir: string, resources: AsyncDisposableStack): Promise<KafkaCluster> {
    const ports = await Promise.all(Array.from({ length: KAFKA_NODE_COUNT }, findFreePort));
    const proxies = await Promise.all(ports.map(async (port) => resources.use(await TcpProxy.start(port))));
    const getProperties = (index: number) => ({
      listeners: `PROXIED://${LOOPBACK}:${ports[index]}`,
      'advertised.listeners': `PROXIED://${LOOPBACK}:${proxies[index]!.port}`,
      'listener.security.protocol.map': 'PROXIED:PLAINTEXT',
      // Leadership moves to the preferred replica soon after a reassignment or a restart.
      'leader.imbalance.check.interval.seconds': 1,
    });
    const servers = resources.use(await startLocalKafkaCluster({ dataDir, getProperties }));
    const cluster = new KafkaCluster(servers, proxies);
    const topic = {
      topic: UPSTREAM_TOPIC,
      numPartitions: UPSTREAM_PARTITION_COUNT,
      replicationFactor: KAFKA_NODE_COUNT,
      configEntries: [{ name: 'min.insync.replicas', value: '2' }],
    };
    await cluster.retryAdmin(`${UPSTREAM_TOPIC} exists`, async (admin) => {
      await admin.createTopics({ topics: [topic], waitForLeaders: false });
      return true;
    });
    await cluster.waitUntilBalanced();
    resources.defer(() => cluster.producer.close());
    await cluster.producer.connect();
    return cluster;
  }

  get proxiedBrokers(): string[] {
    return this.proxies.map(({ port }) => `${LOOPBACK}:${port}`);
  }

  /** Without this wait, successive faults could leave a partition below `min.insync.replicas`. */
  waitUntilBalanced(): Promise<void> {
    return this.retryAdmin('every partition is in sync and on its preferred leader', async (admin) => {
      const { topics } = await admin.fetchTopicMetadata();
      return topics
        .flatMap(({ partitions }) => partitions)
        .every(({ leader, replicas, isr }) => leader === replicas[0] && isr.length === replicas.length);
    });
  }

  /** Rotates the replicas of every partition, including those of the group coordinators. */
  async rotateLeaders(): Promise<void> {
    await this.retryAdmin('the replicas are reassigned', async (admin) => {
      const { topics } = await admin.fetchTopicMetadata();
      await admin.alterPartitionReassignments({
        topics: topics.map(({ name, partitions }) => ({
          topic: name,
          partitionAssignment: partitions.map(({ partitionId, replicas }) => ({
            partition: partitionId,
            replicas: [...replicas.slice(1), replicas[0]!],
          })),
        })),
      });
      return true;
    });
    await this.waitUntilBalanced();
  }

  deleteWakeupTopics(): Promise<void> {
    return this.retryAdmin('the wake-up topics are deleted', async (admin) => {
      const topics = (await admin.listTopics()).filter((topic) => WAKEUP_TOPIC_PATTERN.test(topic));
      await admin.deleteTopics({ topics });
      return topics.length > 0;
    });
  }

  /** Deletes the consumer groups of ingest with their offsets. Kafka requires them to have no members. */
  deleteIngestGroups(): Promise<void> {
    return this.retryAdmin(`the groups ${INGEST_GROUP_PREFIX}* are deleted`, async (admin) => {
      const { groups } = await admin.listGroups();
      const groupIds = groups
        .map(({ groupId }) => groupId)
        .filter((id) => id.startsWith(INGEST_GROUP_PREFIX));
      await admin.deleteGroups(groupIds);
      return groupIds.length > 0;
    });
  }

  /** Returns the events that the upstream topic contains. */
  async readUpstreamEvents(): Promise<Set<number>> {
    const events = new Set<number>();
    for (const end of await this.producer.listEndOffsets([UPSTREAM_TOPIC])) {
      for await (const { value } of this.producer.readRange({ ...end, offset: 0, endOffset: end.offset }))
        events.add(parseEvent(String(value)));
    }
    return events;
  }

  publishEvents(events: number[]): Promise<void> {
    return this.producer.send(
      events.map((event) => ({
        topic: UPSTREAM_TOPIC,
        key: String(getEventTenant(event)),
        value: formatUpstreamRecord(event),
      })),
    );
  }

  /** Calls `attempt` until it returns true. Each call has a new client, since brokers and topics come and go. */
  private async retryAdmin(condition: string, attempt: (admin: Admin) => Promise<boolean>): Promise<void> {
    let lastError = 'none';
    await waitUntil(condition, async () => {
      const admin = this.client.admin({ retry: { retries: 1 } });
      try {
        await admin.connect();
        if (await attempt(admin)) return true;
      } catch (error) {
        lastError = String(error);
      } finally {
        await admin.disconnect();
      }
      return sleep(ADMIN_RETRY_DELAY_MS, false);
    }).catch((error: Error) => {
      throw new Error(`${error.message} (last error: ${lastError})`);
    });
  }
}
