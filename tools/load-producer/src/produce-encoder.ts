import { crc32c } from '@node-rs/crc32';
import { BATCH, getMaxEncodedSize, type OutgoingRecord, type ProduceRequest, Writer } from '#lib/kafka';

type Field = Buffer | string | null | undefined;

const getFieldLength = (field: Field): number =>
  field === null || field === undefined ? -1 : Buffer.byteLength(field);
const getVarintSize = (value: number): number => (value < 64 ? 1 : Math.ceil((33 - Math.clz32(value)) / 7));
const getFieldSize = (length: number): number => getVarintSize(length) + Math.max(length, 0);
const getHeaderFields = ({ headers }: OutgoingRecord): Field[] =>
  headers ? Object.entries(headers).flat() : [];

function writeRecord(body: Writer, record: OutgoingRecord, index: number): void {
  const headers = getHeaderFields(record);
  const keyLength = getFieldLength(record.key);
  const valueLength = getFieldLength(record.value);
  let size = 2 + getVarintSize(index) + getFieldSize(keyLength) + getFieldSize(valueLength);
  for (const field of headers) size += getFieldSize(getFieldLength(field));
  body.writeVarint(size + getVarintSize(headers.length / 2));
  body.writeInt16(0).writeVarint(index); // attributes and timestamp delta
  body.writeVarint(keyLength).writeRaw(record.key ?? '');
  body.writeVarint(valueLength).writeRaw(record.value ?? '');
  body.writeVarint(headers.length / 2);
  for (const field of headers) body.writeVarint(getFieldLength(field)).writeRaw(field ?? '');
}

/** Writes an uncompressed batch without a producer id, so a retry may duplicate it but never drops it. */
export function writeBatch(body: Writer, records: OutgoingRecord[], timestamp: number): void {
  const start = body.position;
  body.writeInt64(0).writeInt32(0).writeInt32(-1).writeInt8(2).writeInt32(0).writeInt16(0); // length and checksum are set below
  body.writeInt32(records.length - 1);
  body
    .writeInt64(timestamp)
    .writeInt64(timestamp)
    .writeInt64(-1)
    .writeInt16(-1)
    .writeInt32(-1)
    .writeInt32(records.length);
  records.forEach((record, index) => writeRecord(body, record, index));
  body.buffer.writeInt32BE(body.position - start - BATCH.lengthEnd, start + BATCH.length);
  body.buffer.writeUInt32BE(
    crc32c(body.buffer.subarray(start + BATCH.attributes, body.position)),
    start + BATCH.crc,
  );
}

/** Encodes a Produce request, versions 3 to 7. kafkajs copies each record five times and computes CRC32C in JavaScript. */
export function encodeProduceRequest({ acks, timeout, topicData }: ProduceRequest): Buffer {
  let capacity = 16;
  for (const { topic, partitions } of topicData) {
    for (const { messages } of partitions) {
      capacity += messages.reduce((size, record) => size + getMaxEncodedSize(record), topic.length + 80);
    }
  }
  const body = new Writer(capacity)
    .writeInt16(-1)
    .writeInt16(acks)
    .writeInt32(timeout)
    .writeInt32(topicData.length);
  for (const { topic, partitions } of topicData) {
    body.writeString(topic).writeInt32(partitions.length);
    for (const { partition, messages } of partitions) {
      const start = body.writeInt32(partition).writeInt32(0).position;
      writeBatch(body, messages, Date.now());
      body.buffer.writeInt32BE(body.position - start, start - 4);
    }
  }
  return body.toBuffer();
}
