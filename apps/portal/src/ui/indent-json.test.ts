import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { indentJson } from './indent-json.ts';

test('formats any JSON value like JSON.stringify', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 7 },
  );
});

test.each([
  ['the text of numbers', '[1.10, 9007199254740993]', '[\n  1.10,\n  9007199254740993\n]'],
  ['the order of keys', '{"z":1.10, "2":9007199254740993}', '{\n  "z": 1.10,\n  "2": 9007199254740993\n}'],
])('preserves %s', (_property, json, expected) => {
  expect(indentJson(json)).toBe(expected);
});
