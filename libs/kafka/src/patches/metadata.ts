import { Reader, Writer } from './bytes.ts';

export interface Metadata {
  brokers: { nodeId: number; host: string; port: number; rack: string | null }[];
  controllerId: number;
  topicMetadata: {
    topic: string;
    topicErrorCode: number;
    /** Missing on brokers older than Kafka 2.8. */
    topicId?: string;
    partitionMetadata: { partitionId: number; leader: number; replicas: number[] }[];
  }[];
}

/** Encodes a Metadata v10 request that never creates a topic. An empty `topics` requests all topics. */
export function encodeMetadata(topics: string[]): Writer {
  const body = new Writer(topics.reduce((size, name) => size + Buffer.byteLength(name) + 24, 16));
  body.writeInt8(0).writeUnsignedVarint(topics.length && topics.length + 1);
  for (const name of topics) {
    body.writeInt64(0).writeInt64(0); // no id
    body.writeUnsignedVarint(Buffer.byteLength(name) + 1);
    body.writeRaw(name).writeInt8(0); // no tags
  }
  return body.writeInt32(0); // no auto-creation, no authorized operations, no tags
}

/** Decodes a Metadata v10 response into kafkajs's shape. */
export function decodeMetadata(payload: Buffer): Metadata {
  const reader = new Reader(payload);
  const readLength = (): number => reader.readUnsignedVarint() - 1;
  const readString = (): string => reader.readText(readLength());
  const readNodeIds = (): number[] => reader.readList(readLength(), () => reader.readInt32());
  const skipTags = <Fields>(fields: Fields): Fields => {
    for (let tags = reader.readUnsignedVarint(); tags > 0; tags--) {
      reader.readUnsignedVarint();
      reader.skip(reader.readUnsignedVarint());
    }
    return fields;
  };
  const readBroker = () =>
    skipTags({
      nodeId: reader.readInt32(),
      host: readString(),
      port: reader.readInt32(),
      rack: readString() || null,
    });
  const readPartition = () =>
    skipTags({
      partitionErrorCode: reader.readInt16(),
      partitionId: reader.readInt32(),
      leader: reader.readInt32(),
      leaderEpoch: reader.readInt32(),
      replicas: readNodeIds(),
      isr: readNodeIds(),
      offlineReplicas: readNodeIds(),
    });
  const readTopic = () =>
    skipTags({
      topicErrorCode: reader.readInt16(),
      topic: readString(),
      topicId: reader.readBytes(16)!.toString('base64url'),
      isInternal: reader.readBytes(1)![0] === 1,
      partitionMetadata: reader.readList(readLength(), readPartition),
      authorizedOperations: reader.readInt32(),
    });

  skipTags('response header');
  return skipTags({
    clientSideThrottleTime: reader.readInt32(),
    brokers: reader.readList(readLength(), readBroker),
    clusterId: readString(),
    controllerId: reader.readInt32(),
    topicMetadata: reader.readList(readLength(), readTopic),
  });
}
