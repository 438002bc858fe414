import { Reader } from './bytes.ts';
import { type AbortedTransaction, StoredBatch } from './stored-batch.ts';

/** All fetched batches of a partition, passed through kafkajs's consumer as one message with their last offset. */
export interface FetchedBatches {
  offset: string;
  batches: StoredBatch[];
}

interface FetchedPartition {
  partition: number;
  errorCode: number;
  highWatermark: string;
  messages: FetchedBatches[];
}

export interface FetchResponse {
  clientSideThrottleTime: number;
  errorCode: number;
  responses: { topicName: string; partitions: FetchedPartition[] }[];
}

/** Decodes a Fetch v11 response into kafkajs's shape. Partitions with neither records nor an error are omitted. */
export function decodeFetch(payload: Buffer): FetchResponse {
  const reader = new Reader(payload);
  const readAborted = (): AbortedTransaction => ({
    producerId: reader.readInt64(),
    firstOffset: reader.readInt64(),
  });
  const readPartition = (): FetchedPartition[] => {
    const partition = reader.readInt32();
    const errorCode = reader.readInt16();
    // The last stable offset: the limit for a read-committed consumer.
    const highWatermark = String(reader.skip(8).readInt64());
    const aborted = reader.readList(reader.skip(8).readInt32(), readAborted);
    const bytes = reader.readBytes(reader.skip(4).readInt32() || -1);
    const batches = bytes ? StoredBatch.split(bytes, aborted) : [];
    const last = batches.at(-1);
    const messages: FetchedBatches[] = last ? [{ offset: String(last.endOffset - 1), batches }] : [];
    return last || errorCode !== 0 ? [{ partition, errorCode, highWatermark, messages }] : [];
  };
  const readTopic = () => ({
    topicName: reader.readText(reader.readInt16()),
    partitions: reader.readList(reader.readInt32(), readPartition).flat(),
  });
  return {
    clientSideThrottleTime: reader.readInt32(),
    errorCode: reader.readInt16(),
    responses: reader.readList(reader.skip(4).readInt32(), readTopic),
  };
}
