import { zstdCompressSync } from 'node:zlib';
import kafkajs from 'kafkajs';
import { compressFrameSync } from 'lz4-napi';
import { compressSync } from 'snappy';
import { waitUntil } from '../support/wait-until.ts';
import { brokers as sharedBrokers, createUniqueName } from '../support/infrastructure.ts';

const { CompressionCodecs, CompressionTypes, Kafka, logLevel, Partitioners } = kafkajs;

export const CODECS = {
  gzip: CompressionTypes.GZIP,
  snappy: CompressionTypes.Snappy,
  lz4: CompressionTypes.LZ4,
  zstd: CompressionTypes.ZSTD,
};

const createCodec = (compress: (data: Buffer) => Buffer) => () => ({
  compress: async ({ buffer }: { buffer: Buffer }) => compress(buffer),
});
CompressionCodecs[CODECS.snappy] = createCodec(compressSync);
CompressionCodecs[CODECS.lz4] = createCodec(compressFrameSync);
CompressionCodecs[CODECS.zstd] = createCodec(zstdCompressSync);

/** An independent client: kafkajs's producer and admin, with kafkajs's own record encoder. */
export async function connectUpstream(brokers = sharedBrokers) {
  const client = new Kafka({ brokers, logLevel: logLevel.NOTHING, connectionTimeout: 10_000 });
  const options = { createPartitioner: Partitioners.DefaultPartitioner, allowAutoTopicCreation: false };
  const admin = client.admin();
  const producer = client.producer(options);
  const connections: { disconnect(): Promise<void> }[] = [admin, producer];
  await Promise.all([admin.connect(), producer.connect()]);

  return {
    admin,
    producer,
    async createTopic({ topic = createUniqueName(), partitions = 1, config = {} } = {}) {
      const configEntries = Object.entries<string>(config).map(([name, value]) => ({ name, value }));
      const topics = [{ topic, numPartitions: partitions, configEntries }];
      await waitUntil(() => admin.createTopics({ waitForLeaders: false, topics }));
      await waitUntil(() => admin.fetchTopicOffsets(topic));
      return topic;
    },
    /** Returns the new topic id once the broker reports it: until then, a send can still reach the deleted log. */
    async recreateTopic(topic: string, kafka): Promise<string> {
      const [previous] = await kafka.listEndOffsets([topic]);
      await admin.deleteTopics({ topics: [topic] });
      await this.createTopic({ topic });
      return waitUntil(async () => {
        const [current] = await kafka.listEndOffsets([topic]);
        return current.topicId !== previous.topicId && current.topicId;
      });
    },
    async createTransactionalProducer() {
      const transactional = client.producer({ ...options, transactionalId: createUniqueName() });
      connections.push(transactional);
      await waitUntil(() => transactional.connect());
      return transactional;
    },
    async getCommittedOffsets(groupId: string, topic: string) {
      const [result] = await admin.fetchOffsets({ groupId, topics: [topic] });
      return result!.partitions
        .toSorted((a, b) => a.partition - b.partition)
        .map(({ offset }) => Number(offset));
    },
    close: () => Promise.all(connections.map((connection) => connection.disconnect())),
  };
}

export type Upstream = Awaited<ReturnType<typeof connectUpstream>>;
