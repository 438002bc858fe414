import { expect, test } from '@jest/globals';
import { bindStatement } from './statement.ts';

const bindText = (text, parameters) => bindStatement({ name: 'example', text }, parameters);

test('a parameter that occurs twice has one position', () => {
  expect(bindText('SELECT @b, @a::text, @b', { a: 'x', b: 2, unused: 3 })).toEqual({
    text: 'SELECT $1, $2::text, $1',
    values: [2, 'x'],
  });
});

test.each([`'a@b'`, `'it''s @b'`, '"a@b"', 'x @> y', `-- it's @b\n`])('%j contains no parameter', (sql) => {
  expect(bindText(`SELECT ${sql} @a`, { a: 1 })).toEqual({ text: `SELECT ${sql} $1`, values: [1] });
});

test('the error for a missing value names the statement and the parameter', () => {
  expect(() => bindText('SELECT @a', {})).toThrow('Statement example has no value for parameter @a');
});
