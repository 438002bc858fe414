import { createRequire } from 'node:module';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { crc32c } from '@node-rs/crc32';
import * as fc from 'fast-check';
import { compressFrameSync } from 'lz4-napi';
import { compressSync } from 'snappy';
import { Writer } from './bytes.ts';
import { MAX_BATCH_BYTES } from './codecs.ts';
import { BATCH, StoredBatch } from './stored-batch.ts';

const require = createRequire(import.meta.url);
const encodeRecord = require('kafkajs/src/protocol/recordBatch/record/v0');
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');

const TIMESTAMP = 1_799_000_000_123;
const seeded = { seed: 7, numRuns: 300 };

/** Encodes with kafkajs, independently of the decoder under test. */
async function encodeBatch(records) {
  const encoder = await RecordBatch({
    records: records.map((record, offsetDelta) => encodeRecord({ ...record, offsetDelta })),
    lastOffsetDelta: records.length - 1,
    firstTimestamp: TIMESTAMP,
    maxTimestamp: TIMESTAMP,
  });
  return encoder.buffer;
}

/** The batch with another body, attributes or offset, and a length and checksum to match. */
function alterBatch(
  batch,
  { body = batch.subarray(BATCH.records), attributes = 0, offset = 0, producer = -1 },
) {
  const bytes = Buffer.concat([batch.subarray(0, BATCH.records), body]);
  bytes.writeBigInt64BE(BigInt(offset));
  bytes.writeInt32BE(bytes.length - BATCH.lengthEnd, BATCH.length);
  bytes.writeInt16BE(attributes, BATCH.attributes);
  bytes.writeBigInt64BE(BigInt(producer), BATCH.producerId);
  bytes.writeUInt32BE(crc32c(bytes.subarray(BATCH.attributes)), BATCH.crc);
  return bytes;
}

function decodeRecords(bytes, from = 0, aborted = []) {
  return StoredBatch.split(bytes, aborted).flatMap((batch) => {
    batch.minOffset = from;
    const records = [];
    for (let record; (record = batch.next());) records.push(record);
    return records;
  });
}

const createBatch = (...values) => encodeBatch(values.map((value) => ({ topic: 't', value })));
const getValues = (records) => records.map(({ value }) => value?.toString());

function compressXerial(data) {
  const parts = [Buffer.from('82534e41505059000000000100000001', 'hex')];
  for (let start = 0; start < data.length; start += 32_768) {
    const block = compressSync(data.subarray(start, start + 32_768));
    parts.push(new Writer(4).writeInt32(block.length).toBuffer(), block);
  }
  return Buffer.concat(parts);
}

test('any records that kafkajs encodes are decoded unchanged', async () => {
  const field = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.constantFrom(63, 64, 8191, 8192).map((length) => 'x'.repeat(length)),
  );
  const headers = fc.dictionary(fc.stringMatching(/^h[a-zé]*$/), field, { maxKeys: 3 });
  const record = fc.record({ key: fc.option(field), value: fc.option(field), headers });
  const toHex = (content) => (content === null ? null : Buffer.from(content).toString('hex'));
  const normalizeRecord = ({ key, value, headers: all }) => [
    toHex(key),
    toHex(value),
    Object.entries(all).map(([name, content]) => [name, toHex(content)]),
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 70, size: 'max' }), async (records) => {
      expect(decodeRecords(await encodeBatch(records)).map(normalizeRecord)).toEqual(
        records.map(normalizeRecord),
      );
    }),
    { ...seeded, numRuns: 40 },
  );
});

test('offsets above 32 bits are exact', async () => {
  const offset = 2 ** 40 + 2 ** 31;
  expect(decodeRecords(alterBatch(await createBatch('a'), { offset }))).toMatchObject([
    { offset, timestamp: TIMESTAMP },
  ]);
});

test('records before the fetch offset are skipped', async () => {
  expect(getValues(decodeRecords(await createBatch('a', 'b'), 1))).toEqual(['b']);
});

test('a truncated final batch is omitted', async () => {
  const batches = [await createBatch('a'), alterBatch(await createBatch('b'), { offset: 1 })];
  expect(getValues(decodeRecords(Buffer.concat(batches).subarray(0, -1)))).toEqual(['a']);
});

test('the batches of an aborted transaction are skipped', async () => {
  const [data, marker] = [0x10, 0x30];
  const log = [
    ['kept before', data, 1],
    ['commit', marker, 1],
    ['aborted', data, 1],
    ['of another', data, 2],
    ['aborted too', data, 1],
    ['abort', marker, 1],
    ['kept after', data, 1],
  ];
  const bytes = await Promise.all(
    log.map(async ([value, attributes, producer], offset) =>
      alterBatch(await createBatch(value), { attributes, producer, offset }),
    ),
  );
  const records = decodeRecords(Buffer.concat(bytes), 0, [{ producerId: 1, firstOffset: 2 }]);
  expect(getValues(records)).toEqual(['kept before', 'of another', 'kept after']);
});

test('a batch with a wrong checksum is one unreadable record for its whole offset range', async () => {
  const corrupted = await createBatch('a', 'b', 'c');
  corrupted[corrupted.length - 2] ^= 1;
  expect(decodeRecords(corrupted)).toMatchObject([
    { offset: 0, endOffset: 3, unreadable: expect.stringContaining('checksum') },
  ]);
});

test('a batch with an unknown codec is unreadable', async () => {
  expect(decodeRecords(alterBatch(await createBatch('a'), { attributes: 7 }))[0].unreadable).toContain(
    'codec 7',
  );
});

test('a record with too many headers is unreadable without affecting the next', async () => {
  const headers = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [index, '']));
  const records = decodeRecords(await encodeBatch([{ value: 'a', headers }, { value: 'b' }]));
  expect(records.map((record) => record.unreadable ?? String(record.value))).toEqual([
    'The record has over 1000 headers',
    'b',
  ]);
});

describe.each([
  ['gzip', 1, (data) => gzipSync(data, { level: 1 })],
  ['raw snappy', 2, compressSync],
  ['xerial snappy', 2, compressXerial],
  ['lz4', 3, compressFrameSync],
  [
    'lz4 with checksums',
    3,
    (data) => compressFrameSync(data, { contentChecksum: true, blockChecksums: true }),
  ],
  ['zstd', 4, zstdCompressSync],
])('%s', (_name, attributes, compress) => {
  const compressBatch = (batch) =>
    alterBatch(batch, { attributes, body: compress(batch.subarray(BATCH.records)) });

  test('is decoded', async () => {
    const values = Array.from({ length: 200 }, (_, index) => String(index).repeat(300));
    expect(getValues(decodeRecords(compressBatch(await createBatch(...values))))).toEqual(values);
  });

  test('above the size limit is unreadable without affecting the next batch', async () => {
    const oversized = alterBatch(await createBatch('a', 'b'), {
      attributes,
      body: compress(Buffer.alloc(MAX_BATCH_BYTES + 1)),
    });
    const records = decodeRecords(
      Buffer.concat([oversized, alterBatch(await createBatch('c'), { offset: 2 })]),
    );
    expect(records).toMatchObject([
      { offset: 0, unreadable: 'The Kafka batch with offsets 0 to 1 is over 64 MiB once decompressed' },
      { offset: 2, value: Buffer.from('c') },
    ]);
  });

  test('corrupted at any byte yields only offsets within the batch', async () => {
    const batch = compressBatch(await createBatch('one', 'two'.repeat(50), 'three'));
    const body = batch.subarray(BATCH.records);
    await fc.assert(
      fc.property(fc.nat(body.length - 1), fc.nat(255), fc.boolean(), (index, byte, isTruncated) => {
        const corrupted = isTruncated
          ? body.subarray(0, index)
          : Buffer.from(body).fill(byte, index, index + 1);
        const offsets = decodeRecords(alterBatch(batch, { attributes, body: corrupted })).map(
          ({ offset }) => offset,
        );
        expect(offsets.length).toBeGreaterThan(0);
        expect(offsets.filter((offset) => offset < 0 || offset > 2)).toEqual([]);
      }),
      seeded,
    );
  });
});
