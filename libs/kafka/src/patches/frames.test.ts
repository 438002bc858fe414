import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Writer } from './bytes.ts';
import { FrameReader } from './frames.ts';

function readFrames(stream: Buffer, readSizes: number[]) {
  const frames: string[] = [];
  const reader = new FrameReader((frame) => frames.push(frame.toString('utf8', 4)));
  for (let offset = 0, readCount = 0; offset < stream.length; readCount++) {
    const length = stream
      .subarray(offset, offset + readSizes[readCount % readSizes.length])
      .copy(reader.getReadBuffer());
    offset += length;
    reader.handleRead(length);
  }
  return frames;
}

test('frames do not depend on the boundaries of socket reads', async () => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 40_000 }));
  await fc.assert(
    fc.property(fc.array(sizes), fc.array(sizes, { minLength: 1 }), (lengths, readSizes) => {
      const frames = lengths.map((length, index) => `<${index}${'.'.repeat(length)}>`);
      const stream = frames.map((frame) =>
        new Writer(frame.length + 4).writeInt32(frame.length).writeRaw(frame).toBuffer(),
      );
      expect(readFrames(Buffer.concat(stream), readSizes)).toEqual(frames);
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('an HTTP response is rejected at its first bytes', () => {
  expect(() => readFrames(Buffer.from('HTTP/1.1 400 Bad Request'), [100])).toThrow(
    'not in the Kafka protocol',
  );
});
