import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readEntries } from './event-file.ts';

const createEvent = (data) => `{"type":"a","tenant":"t","data":${data}}`;
const NON_CANONICAL_EVENT = createEvent(
  '{"zz":1, "10":2,"id":9007199254740993,"p":1.10,"e":1e400,"s":"à\u2028😀"}',
);

async function readChunks(...chunks) {
  const entries = await Array.fromAsync(
    readEntries(Readable.from(chunks.map((chunk) => Buffer.from(chunk)))),
  );
  return entries.map((entry) => [entry.line, 'json' in entry ? entry.json.toString() : `! ${entry.reason}`]);
}

test.each([
  ['LF', `${NON_CANONICAL_EVENT}\n${createEvent(2)}\n`],
  ['CRLF', `${NON_CANONICAL_EVENT}\r\n${createEvent(2)}\r\n`],
  ['no last line ending', `${NON_CANONICAL_EVENT}\n${createEvent(2)}`],
  ['byte-order marks of concatenated files', `\uFEFF${NON_CANONICAL_EVENT}\n\uFEFF${createEvent(2)}\n`],
  ['spaces and blank lines', ` ${NON_CANONICAL_EVENT}\t\n${createEvent(2)} \n\n \r\n`],
])('preserves the bytes of each event with %s', async (_, file) => {
  expect(await readChunks(file)).toEqual([
    [1, NON_CANONICAL_EVENT],
    [2, createEvent(2)],
  ]);
});

test('reads indented events and arrays', async () => {
  const indented = JSON.stringify(JSON.parse(createEvent('{"a":[1]}')), null, 2);
  expect(await readChunks(`${indented}\n[\n${createEvent(1)},\n${createEvent(2)}\n]\n[]`)).toEqual([
    [1, indented],
    [10, `\n${createEvent(1)},\n${createEvent(2)}\n`],
    [14, ''],
  ]);
});

test.each([
  ['{"type":"a","tenant":', 'unexpected end of input'],
  ['{', 'unexpected end of input'],
  [`${createEvent(1)},${createEvent(2)}`, 'not valid JSON'],
  ['{"tenant":"t","data":1}', 'type'],
  [Buffer.from(createEvent('"ñ"'), 'latin1'), 'UTF-8'],
])('reports only the line that contains %s', async (invalidLine, reason) => {
  expect(await readChunks(`${createEvent(1)}\n`, invalidLine, `\n${createEvent(3)}`)).toEqual([
    [1, createEvent(1)],
    [2, expect.stringMatching(`^! .*${reason}`)],
    [3, createEvent(3)],
  ]);
});

test('rejects a line above the size limit', async () => {
  async function* generateInfiniteLine() {
    for (const chunk = Buffer.alloc(65_536, 'x'); ;) yield chunk;
  }
  await expect(Array.fromAsync(readEntries(generateInfiniteLine()))).rejects.toThrow(
    /^line 1 .* 16777216 bytes/,
  );
});

test('returns the same events for any chunk boundary', async () => {
  const data = fc.array(fc.json({ stringUnit: 'grapheme', maxDepth: 3 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(data, fc.nat(), async (values, offset) => {
      const events = values.map(createEvent);
      const file = Buffer.from(events.join('\r\n'));
      const splitIndex = offset % file.length;
      expect(await readChunks(file.subarray(0, splitIndex), file.subarray(splitIndex))).toEqual(
        events.map((text, index) => [index + 1, text]),
      );
    }),
    { seed: 1 },
  );
});
