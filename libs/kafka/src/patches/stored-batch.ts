import { crc32c } from '@node-rs/crc32';
import type { IncomingRecord } from '../types.ts';
import { Reader } from './bytes.ts';
import { decompress, isTooLarge, MAX_BATCH_BYTES } from './codecs.ts';

export interface AbortedTransaction {
  producerId: number;
  firstOffset: number;
}

/** The byte offsets of a record batch's fields. The length field counts the bytes from `lengthEnd` on. */
export const BATCH = {
  length: 8,
  lengthEnd: 12,
  leaderEpoch: 12,
  format: 16,
  crc: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTimestamp: 27,
  maxTimestamp: 35,
  producerId: 43,
  count: 57,
  records: 61,
} as const;

const FORMAT = 2;
const CODEC = 0x07;
const LOG_APPEND_TIME = 0x08;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;
const MAX_HEADERS = 1000;
const NO_HEADERS: IncomingRecord['headers'] = Object.freeze(Object.create(null));

const readInt64 = (bytes: Buffer, byteOffset: number): number => new Reader(bytes, byteOffset).readInt64();

/** A record batch as the broker stores it. It is decompressed and decoded lazily. */
export class StoredBatch {
  /** The offset after its last record. */
  readonly endOffset: number;
  /** Records before this offset are skipped: a fetch returns whole batches. */
  minOffset = 0;
  readonly baseOffset: number;
  /** The epoch of the partition leader that appended it. */
  readonly leaderEpoch: number;
  isMarkerOrAborted = false;
  private readonly attributes: number;
  private reader: Reader | undefined;
  private baseTimestamp = 0;
  private remainingCount: number;

  constructor(private bytes: Buffer) {
    const isSupportedFormat = bytes[BATCH.format] === FORMAT && bytes.length >= BATCH.records;
    this.baseOffset = readInt64(bytes, 0);
    this.leaderEpoch = isSupportedFormat ? bytes.readInt32BE(BATCH.leaderEpoch) : -1;
    this.attributes = isSupportedFormat ? bytes.readInt16BE(BATCH.attributes) : 0;
    this.endOffset = this.baseOffset + (isSupportedFormat ? bytes.readInt32BE(BATCH.lastOffsetDelta) : 0) + 1;
    this.remainingCount = isSupportedFormat ? bytes.readInt32BE(BATCH.count) : 1;
  }

  /** Splits a partition's fetched bytes into batches. Transaction markers and aborted batches hold no records. */
  static split(bytes: Buffer, aborted: AbortedTransaction[]): StoredBatch[] {
    const batches: StoredBatch[] = [];
    const pendingAborts = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
    const abortedProducers = new Set<number>();
    for (let byteOffset = 0; byteOffset + BATCH.lengthEnd <= bytes.length;) {
      const end = byteOffset + BATCH.lengthEnd + bytes.readUInt32BE(byteOffset + BATCH.length);
      if (end > bytes.length) break;
      const batch = new StoredBatch(bytes.subarray(byteOffset, end));
      byteOffset = end;
      if (batch.attributes & (TRANSACTIONAL | CONTROL)) {
        while (pendingAborts.length > 0 && pendingAborts.at(-1)!.firstOffset < batch.endOffset) {
          abortedProducers.add(pendingAborts.pop()!.producerId);
        }
        const producerId = readInt64(batch.bytes, BATCH.producerId);
        batch.isMarkerOrAborted = (batch.attributes & CONTROL) !== 0 || abortedProducers.has(producerId);
        if (batch.isMarkerOrAborted) batch.remainingCount = 0;
        if (batch.attributes & CONTROL) abortedProducers.delete(producerId);
      }
      batches.push(batch);
    }
    return batches;
  }

  get storedBytes(): number {
    return this.bytes.length;
  }

  get isCompressed(): boolean {
    return (this.attributes & CODEC) !== 0;
  }

  /** The size of its decompressed records, or 0 before they are read. */
  get decompressedBytes(): number {
    return this.isCompressed ? (this.reader?.buffer.length ?? 0) : 0;
  }

  get isExhausted(): boolean {
    return this.remainingCount <= 0;
  }

  /** Copies its bytes, so that a long wait does not retain the whole response. */
  detach(): void {
    if (!this.reader) this.bytes = Buffer.from(this.bytes);
  }

  /** Never throws: a decoding error ends the batch with one `unreadable` record for the remaining offsets. */
  next(): IncomingRecord | undefined {
    try {
      while (this.remainingCount > 0) {
        const record = this.decodeRecord((this.reader ??= this.openReader()));
        this.remainingCount--;
        if (record.offset < this.minOffset) continue;
        this.minOffset = record.offset + 1;
        return record;
      }
      return undefined;
    } catch (error) {
      this.remainingCount = 0;
      const offset = Math.min(Math.max(this.minOffset, this.baseOffset), this.endOffset - 1);
      const cause = isTooLarge(error)
        ? `is over ${MAX_BATCH_BYTES / 1024 / 1024} MiB once decompressed`
        : `cannot be decoded (${(error as Error).message})`;
      const unreadable = `The Kafka batch with offsets ${offset} to ${this.endOffset - 1} ${cause}`;
      return {
        offset,
        key: null,
        value: null,
        headers: NO_HEADERS,
        timestamp: 0,
        unreadable,
        endOffset: this.endOffset,
      };
    }
  }

  private openReader(): Reader {
    const { bytes, attributes } = this;
    if (bytes[BATCH.format] !== FORMAT) throw new RangeError('the record format is older than Kafka 0.11');
    if (crc32c(bytes.subarray(BATCH.attributes)) !== bytes.readUInt32BE(BATCH.crc)) {
      throw new RangeError('checksum mismatch');
    }
    this.baseTimestamp = readInt64(
      bytes,
      attributes & LOG_APPEND_TIME ? BATCH.maxTimestamp : BATCH.firstTimestamp,
    );
    return new Reader(decompress(attributes & CODEC, bytes.subarray(BATCH.records)));
  }

  private decodeRecord(reader: Reader): IncomingRecord {
    const end = reader.readVarint() + reader.position;
    const timestampDelta = reader.skip(1).readVarint();
    const record: IncomingRecord = {
      offset: this.baseOffset + reader.readVarint(),
      key: reader.readBytes(reader.readVarint()),
      value: reader.readBytes(reader.readVarint()),
      headers: NO_HEADERS,
      timestamp: this.baseTimestamp + (this.attributes & LOG_APPEND_TIME ? 0 : timestampDelta),
    };
    if (record.offset >= this.endOffset)
      throw new RangeError(`record offset ${record.offset} is out of range`);
    const headerCount = reader.readVarint();
    if (headerCount > MAX_HEADERS) {
      record.key = record.value = null;
      record.unreadable = `The record has over ${MAX_HEADERS} headers`;
      record.endOffset = record.offset + 1;
    } else if (headerCount > 0) {
      const headers: Record<string, Buffer | undefined> = Object.create(NO_HEADERS);
      for (let index = 0; index < headerCount; index++) {
        headers[reader.readText(reader.readVarint())] = reader.readBytes(reader.readVarint()) ?? undefined;
      }
      record.headers = headers;
    }
    reader.skip(end - reader.position);
    return record;
  }
}

/** Consumes `batches`, so that each can be freed once it is decoded. */
export function* iterateRecords(
  batches: StoredBatch[],
  startOffset: number,
): Generator<IncomingRecord, undefined> {
  for (let batch; (batch = batches.shift());) {
    batch.minOffset = startOffset;
    for (let record; (record = batch.next());) yield record;
  }
}
