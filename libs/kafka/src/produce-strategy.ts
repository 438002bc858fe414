import kafkajs from 'kafkajs';
import type { OutgoingRecord } from './types.ts';

/** The fields of a Produce request, in kafkajs's shape. */
export interface ProduceRequest {
  acks: number;
  timeout: number;
  topicData: { topic: string; partitions: { partition: number; messages: OutgoingRecord[] }[] }[];
}

/** The steps of a send that the load generators replace with faster ones. */
export interface ProduceStrategy {
  getKeyPartition(key: Buffer | string, partitionCount: number): number;
  getMaxBatchBytes(topic: string): number;
  /** Default: kafkajs's encoder. */
  encodeRequest?(request: ProduceRequest): Buffer;
  /** Called when a batch of several records is too large for its topic. Without it, the send fails. */
  shrinkBatches?(topic: string, rejectedBytes: number): void;
}

/** Below a broker's default `message.max.bytes`. */
export const MAX_PRODUCE_BATCH_BYTES = 1_000_000;
/** Upper bounds on the lengths, offsets and attributes that are encoded beside the content. */
const RECORD_OVERHEAD_BYTES = 32;
const HEADER_OVERHEAD_BYTES = 10;

const javaPartitioner = kafkajs.Partitioners.DefaultPartitioner();

export const DEFAULT_PRODUCE_STRATEGY: ProduceStrategy = {
  getKeyPartition(key, partitionCount) {
    // For a record with a key, kafkajs uses only the length of this list.
    const partitionMetadata = Array<kafkajs.PartitionMetadata>(partitionCount);
    return javaPartitioner({ topic: '', partitionMetadata, message: { key, value: null } });
  },
  getMaxBatchBytes: () => MAX_PRODUCE_BATCH_BYTES,
};

export function getMaxEncodedSize({ key, value, headers }: OutgoingRecord): number {
  let size = RECORD_OVERHEAD_BYTES + Buffer.byteLength(key ?? '') + Buffer.byteLength(value ?? '');
  for (const name in headers) {
    size += HEADER_OVERHEAD_BYTES + Buffer.byteLength(name) + Buffer.byteLength(headers[name] ?? '');
  }
  return size;
}
