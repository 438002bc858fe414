import { expect, test } from '@jest/globals';
import { Catalog, matchesTypes } from './index.ts';

const entries = [
  { type: 'order.paid', scope: 'orders:read' },
  { type: 'order.line.added', scope: 'orders:read' },
  { type: 'ping', scope: null },
];

test.each([
  [null, 'order.paid', true],
  [[], 'order.paid', false],
  [['*'], 'ping', true],
  [['ping', 'order.paid'], 'order.paid', true],
  [['order'], 'order.paid', false],
  [['order.*'], 'order.line.added', true],
  [['order.*'], 'order', false],
  [['order.*'], 'orders.paid', false],
])('whether %j matches %s is %s', (patterns, type, expected) => {
  expect(matchesTypes(patterns, type)).toBe(expected);
});

test('a catalog lists the distinct scopes of its entries', () => {
  const catalog = new Catalog(entries, false);
  expect(catalog.scopes).toEqual(['orders:read']);
});

test("a type has its entry's scope, or null", () => {
  const catalog = new Catalog(entries, false);
  expect(['order.paid', 'ping', 'other'].map((type) => catalog.getScope(type))).toEqual([
    'orders:read',
    null,
    null,
  ]);
});

test('a closed catalog requires each pattern to match an entry', () => {
  const closed = new Catalog(entries, false);
  expect(closed.validatePatterns(['*', 'ping', 'order.line.*'])).toBeNull();
  expect(closed.validatePatterns(['ping', 'order.payed'])).toBe(
    '"order.payed" matches no event type in the catalog',
  );
});

test('an open catalog requires only valid pattern syntax', () => {
  const open = new Catalog([], true);
  expect(open.validatePatterns(['anything.*', 'else'])).toBeNull();
  for (const pattern of ['', 'a*', '*.paid', 'a b', 'a\0'])
    expect(open.validatePatterns([pattern])).toMatch('neither');
});
