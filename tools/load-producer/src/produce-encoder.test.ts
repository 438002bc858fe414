import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { BATCH, getMaxEncodedSize, Writer } from '#lib/kafka';
import { writeBatch } from './produce-encoder.ts';

const require = createRequire(import.meta.url);
const Decoder = require('kafkajs/src/protocol/decoder');
const decodeWithKafkaJs = require('kafkajs/src/protocol/recordBatch/v0/decoder');

const toHex = (content) => (content === null ? null : Buffer.from(content).toString('hex'));
const normalizeRecord = ({ key, value, headers }) => [
  toHex(key),
  toHex(value),
  Object.entries(headers).map(([name, content]) => [name, toHex(content)]),
];

test('kafkajs decodes any batch to the records that were written', async () => {
  const field = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.constantFrom(63, 64, 8191, 8192).map((length) => 'x'.repeat(length)),
  );
  const headers = fc.dictionary(fc.stringMatching(/^h[a-zé]*$/), field, { maxKeys: 3 });
  const record = fc.record({
    topic: fc.constant('t'),
    key: fc.option(field),
    value: fc.option(field),
    headers,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 70, size: 'max' }), async (records) => {
      const writer = new Writer(
        records.reduce((size, each) => size + getMaxEncodedSize(each), BATCH.records),
      );
      writeBatch(writer, records, 1_799_000_000_123);
      const decoded = await decodeWithKafkaJs(new Decoder(writer.toBuffer()));
      expect(decoded.records.map(normalizeRecord)).toEqual(records.map(normalizeRecord));
    }),
    { seed: 7, numRuns: 40 },
  );
});
