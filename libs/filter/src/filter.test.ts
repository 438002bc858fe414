import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import { typeChecker } from './environment.ts';
import { createFilterEvaluator, estimateFilterCost, FilterError, evaluateFilterOnSample } from './index.ts';

const getByteCount = (data) =>
  JSON.stringify(data, (_, value) => (typeof value === 'bigint' ? 0 : value)).length;
const createInput = (data) => ({ type: 'order.paid', tenant: '88', data, bodyBytes: getByteCount(data) });
const order = createInput({
  id: 9007199254740993n,
  branch: 3,
  total: 10.5,
  note: 'Olá 😀',
  owner: null,
  paidAt: '2026-09-03T18:04:12Z',
  'x-line': '+5511',
  items: [
    { sku: 'A-1', branch: 3, tags: ['gift'] },
    { sku: 'B-2', branch: 4, tags: [] },
  ],
});

test.each([
  ['data.branch == 3', true],
  ['data.branch == 3.0', true],
  ['data.branch != 3', false],
  ['data.branch == "3"', false],
  ['data.branch in [1, 2.5, 3]', true],
  ['data.total > 10 && data.total * 2 == 21 && data.branch % 2 == 1', true],
  ['-data.total < -10', true],
  ['data.id == 9007199254740993', true],
  ['data.id == 9007199254740992', false],
  ['type.startsWith("order.") && tenant in ["88", "89"]', true],
  ['data.owner == null && !has(data.coupon)', true],
  ['data.note.contains("😀") && data["x-line"] == \'+5511\'', true],
  ['data.note.matches(r"(?i)^olá\\s")', true],
  ['data.items.exists(item, item.branch == data.branch && item.tags.exists(type, type == "gift"))', true],
  ['data.items.all(item, item.sku.endsWith("1"))', false],
  ['data.items.map(item, item.branch > 3, item.sku) == ["B-2"]', true],
  ['size(data.items.filter(item, has(item.sku))) == 2 // both\r\n', true],
  ['{"88": 3}[tenant] == data.branch', true],
  ['(data.branch > 1 ? false : true) || (1 + 2) * 3 == 7', false],
  ['timestamp(data.paidAt) > timestamp("2026-01-01T00:00:00Z")', true],
  ['timestamp("2026-09-03T15:04:12.000001-03:00") > timestamp(data.paidAt)', true],
  ['timestamp("2026-09-03T15:04:12.000000-03:00") == timestamp(data.paidAt)', true],
  ['string(timestamp("2026-09-03 15:04:12.000001-03")) == "2026-09-03T18:04:12.000001Z"', true],
  ['int(timestamp("1969-12-31T23:59:59.5Z")) == -1', true],
  ['"CAFÉ".lowerAscii() == "cafÉ" && data.note.upperAscii() == "OLá 😀"', true],
  ['size(data.note) == 5 && "a😀bc".substring(2) == "bc" && "a😀bc".substring(1, 2) == "😀"', true],
  ['"\\u0085a\\ufeff ".trim() == "a\\ufeff"', true],
  ['"😀" > "\\uffff"', true],
  ['data.items.map(item, item.branch) == [3, 4u] && data.branch in [3u]', true],
  ['{10: "a", 20: "b"}.exists(key, key + 1 == 21)', true],
  ['string(b"é") == "é"', true],
  ['data.items[1].sku.lowerAscii() == "b-2" && data.items.exists_one(item, size(item.tags) == 1)', true],
  ['has(data.owner.name) || has(data.constructor) || "toString" in data', false],
  ['data.coupon == "X" || data.branch == 3', true],
  [Array.from({ length: 80 }, (_, index) => `data.branch == ${82 - index}`).join(' || '), true],
])('%s is %s', (source, matches) => {
  expect(evaluateFilterOnSample(source, order)).toEqual({ matches, error: null });
  expect(createFilterEvaluator(source)(order)).toBe(matches ? 'match' : 'no_match');
});

test.each([
  ['data.coupon == "X"', 'No such key: coupon'],
  ['data.constructor.name == "Object"', 'No such key: constructor'],
  ['data.branch', 'neither true nor false'],
  ['data.note > 3', 'no such overload'],
  [
    'data.items.exists(item, item.branch.startsWith("3"))',
    'no such overload: startsWith on double and string',
  ],
  ['timestamp("2026-02-30T00:00:00Z") > timestamp(data.paidAt)', 'RFC 3339'],
  ['timestamp("2026-09-03T18:04:12.000") > timestamp(data.paidAt)', 'RFC 3339'],
  ['data.note.substring(6) == ""', 'out of range'],
  ['int(data.total * 1e30) > 0', 'overflow'],
  ['int("") == 0', 'decimal digits'],
  ['{"a": 1, "a": 2}["a"] == 2', 'duplicate key'],
])('%s evaluates to the error %s', (source, cause) => {
  expect(createFilterEvaluator(source)(order)).toBe('error');
  expect(evaluateFilterOnSample(source, order).error).toContain(cause);
});

test.each([
  [' ', 'empty'],
  ['data.branch = 3', 'at character 13'],
  ['branch == 3', 'branch is unknown'],
  ['tenant == 88', 'string == int'],
  ['type', 'true or false'],
  ['data.note == "\0"', 'control characters'],
  [`data.note == "${'x'.repeat(2000)}"`, 'at most 2000'],
  [`${'('.repeat(100)}true${')'.repeat(100)}`, 'maxDepth'],
  ['cel.bind(a, data.note, a + a == a)', 'bind() is not available'],
  ['data.note.matches(data.pattern)', 'quoted string'],
  ['data.note.matches("(?=a)")', 'RE2'],
  ['data.note.matches("a{900}b{900}")', 'too large'],
])('filter %# does not compile', (source, cause) => {
  expect(() => createFilterEvaluator(source)).toThrow(FilterError);
  expect(() => createFilterEvaluator(source)).toThrow(cause);
});

describe('cost', () => {
  const largeEvent = createInput({
    text: `${'a'.repeat(200_000)}!`,
    wide: Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`key${index}`, index])),
    list: Array.from({ length: 5000 }, (_, index) => index),
  });
  const nestExpression = (depth, wrap, innermost) =>
    depth === 0 ? innermost : wrap(nestExpression(depth - 1, wrap, innermost));

  test.each([10, 300, 50_000])(
    'ordinary filters are within the cost limit on a list of %d items',
    (length) => {
      const items = Array.from({ length }, (_, id) => ({
        id,
        sku: `SKU-${id}`,
        price: null,
        at: order.data.paidAt,
      }));
      const last = { sku: 'GIFT-1', coupon: 'X', price: 9.5, at: '2027-01-01T00:00:00Z' };
      const input = createInput({ items: [...items, last], ids: items.map(({ id }) => id) });
      for (const source of [
        'data.items.exists(item, item.coupon == "X" || item.price * 2 > 10)',
        'data.items.exists(item, item.sku.lowerAscii().startsWith("gift") && item.price > 5)',
        'data.items.exists(item, item.sku in ["A-1", "B-2", "C-3", "D-4", "GIFT-1"])',
        'data.items.exists(item, item.sku.matches("^GIFT-"))',
        'data.items.exists(item, timestamp(item.at) > timestamp("2026-12-31T00:00:00Z"))',
        'size(data.items.filter(item, has(item.coupon))) == 1 && size(data.items) > 1',
        `${length - 1} in data.ids && data.ids.all(id, id >= 0)`,
      ]) {
        expect({ source, ...evaluateFilterOnSample(source, input) }).toEqual({
          source,
          matches: true,
          error: null,
        });
      }
    },
  );

  test.each([100, 200_000])('ordinary filters are within the cost limit on a text of %d words', (words) => {
    const vocabulary = 'the order was shipped to São Paulo and billed, 12 units'.split(' ');
    const text = Array.from({ length: words }, (_, index) => vocabulary[index % vocabulary.length]);
    const input = createInput({ text: `${text.join(' ')} Refund` });
    for (const source of [
      'data.text.contains("urgent") || data.text.contains("cancel") || data.text.contains("Refund")',
      'data.text.lowerAscii().contains("refund")',
      'data.text.matches(r"(?i)\\b(urgent|cancel|complaint|lawyer|chargeback|refund)\\b")',
    ]) {
      expect({ source, ...evaluateFilterOnSample(source, input) }).toEqual({
        source,
        matches: true,
        error: null,
      });
    }
  });

  test('a pattern with an exponential DFA exceeds the cost limit only on long text', () => {
    const filter = createFilterEvaluator('data.text.matches("a[ab]{30}$")');
    const text = Array.from({ length: 9000 }, (_, index) => index.toString(2)).join('');
    const long = text.replaceAll('0', 'a').replaceAll('1', 'b') + 'a'.repeat(31);
    expect([filter(createInput({ text: long })), filter(createInput({ text: long.slice(-40) }))]).toEqual([
      'error',
      'match',
    ]);
  });

  test("a pattern's result does not depend on earlier events", async () => {
    const evaluate = createFilterEvaluator('data.text.matches("a[ab]{30}$")');
    const input = createInput({ text: `${'b'.repeat(500)}${'a'.repeat(31)}` });
    const randomText = fc.string({ unit: fc.constantFrom('a', 'b'), minLength: 3000, maxLength: 3000 });
    const results = (await fc.sample(randomText, { seed: 1, numRuns: 12 })).map((text) => {
      return [evaluate(input), evaluate(createInput({ text })), evaluate(createInput({ text }))];
    });
    expect(results).toEqual(results.map(() => ['match', 'error', 'error']));
  });

  test('a pattern of 30 keywords fits the limit on a small event', async () => {
    const words = await fc.sample(fc.stringMatching(/^[a-z]{6,8}$/), { seed: 1, numRuns: 30 });
    const text = `${words.map((word) => word.slice(0, -1)).join(' ')} ${words[29]}`;
    expect(
      createFilterEvaluator(`data.text.matches(r"(?i)\\b(${words.join('|')})\\b")`)(createInput({ text })),
    ).toBe('match');
  });

  test('a pattern matches the same texts as unpatched re2js', async () => {
    const atom = fc.constantFrom(
      ...String.raw`a b+ k . (?s:.) \b \B ^ $ (?m:^) (?m:$) \pL \d* [^a] (?i:K) (a|é) \n`.split(' '),
    );
    const text = fc.string({ unit: fc.constantFrom(...Array.from('abkKKé1_ \n😀')), maxLength: 6 });
    await fc.assert(
      fc.property(
        fc.array(atom, { minLength: 1, maxLength: 4 }),
        fc.array(text, { minLength: 10 }),
        (atoms, texts) => {
          const evaluate = createFilterEvaluator(`data.matches(r"${atoms.join('')}")`);
          const reference = RE2JS.compile(atoms.join(''));
          return texts.every(
            (sample) => (evaluate(createInput(sample)) === 'match') === reference.test(sample),
          );
        },
      ),
      { seed: 1, numRuns: 400 },
    );
  });

  test.each([
    ['data.branch == 3', 5],
    ['data.items.exists(item, item.size == 3)', 182],
    ['[1, 2].exists(size, data.size == size)', 16],
    ['data.a.exists(x, data.a.exists(y, data.a.exists(z, x + y == z)))', 10_000],
  ])('the estimated cost of %s is %d', (source, cost) => {
    expect(estimateFilterCost(source)).toBe(cost);
  });

  test('a pattern does not backtrack', () => {
    expect(
      evaluateFilterOnSample('data.text.matches("^(a+)+$")', createInput({ text: `${'a'.repeat(5000)}!` })),
    ).toEqual({
      matches: false,
      error: null,
    });
  });

  test.each([
    'data.list.all(a, data.list.all(b, data.list.all(c, true)))',
    'data.list.all(a, a in data.list)',
    'data.list.exists(a, data.wide.exists(key, false))',
    'data.list.exists(a, size(data.wide) == 0)',
    'data.list.exists(a, data.wide == {"a": a})',
    'data.list.exists(a, data.text in data.wide)',
    'data.list.exists(a, data.list.exists(b, b.startsWith("fails")))',
    'data.list.exists(a, data.text.upperAscii() == "")',
    'data.list.exists(a, data.text.matches("b"))',
    'data.list.exists(a, data.list.exists(b, b.missing)) || true',
    'data.list.all(a, size(data.text + data.text) > 0)',
    'data.text.contains(data.text + "b")',
    `[data.list]${'.map(l, [l, l])'.repeat(25)}.all(l, l == l)`,
    nestExpression(12, (inner) => `[1,2,3,4,5,6,7,8,9].all(n, ${inner})`, 'true'),
    `size([data.text]${'.map(s, s + s)'.repeat(25)}) == 1`,
  ])('exceeds its limit for %s', (source) => {
    expect(evaluateFilterOnSample(source, largeEvent)).toEqual({
      matches: false,
      error: 'the filter exceeds its cost limit on this event',
    });
  });

  test('the cost limit grows with the body size', () => {
    const filter = createFilterEvaluator(
      nestExpression(4, (inner) => `[1,2,3,4,5,6,7,8,9].all(n, ${inner})`, 'true'),
    );
    expect([filter(largeEvent), filter(createInput({}))]).toEqual(['match', 'error']);
  });

  test('the cost limit is reset for each event', () => {
    const filter = createFilterEvaluator('data.list.all(a, a in data.list)');
    expect([filter(largeEvent), filter(createInput({ list: [1] }))]).toEqual(['error', 'match']);
  });
});

test('an expression has the same value or failure as in cel-js', async () => {
  const literal = fc.constantFrom(
    ...'0 1 -2 1.0 2.5 1u "" "a" "Ab" true false null [] [1,"a"] {"a":1}'.split(' '),
  );
  const path = fc.constantFrom(
    ...'data.a data.b data.c data.c.a data.a[0] data.b["a"] has(data.c)'.split(' '),
  );
  const forms = [
    ...'== != < <= > >= in + - * / && ||'.split(' ').map((operator) => `X ${operator} Y`),
    ...'contains startsWith endsWith substring'.split(' ').map((name) => `X.${name}(Y)`),
    ...'size int double string bool ! -'.split(' ').map((name) => `${name}X`),
    ...'all exists exists_one filter map'.split(' ').map((name) => `X.${name}(n, n == Y)`),
    ...'X?Y:X [X,Y] X.lowerAscii() X.upperAscii() X.trim() X.size() X.map(n,n!=Y,[n])'.split(' '),
  ];
  const combine = (operand: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...forms), operand, operand)
      .map(([form, x, y]) => form.replaceAll('X', `(${x})`).replaceAll('Y', `(${y})`));
  const leaf = fc.oneof(literal, path, path);
  const value = fc.constantFrom(
    null,
    true,
    0,
    1,
    2.5,
    1n,
    '',
    'a',
    'aB ',
    [],
    [1, 'a'],
    [null],
    {},
    { a: 1 },
  );
  const reference = typeChecker.clone().registerVariable('data', 'dyn');
  let compared = 0;

  await fc.assert(
    fc.property(
      combine(fc.oneof(leaf, combine(leaf))),
      fc.record({ a: value, b: value, c: value }, { requiredKeys: [] }),
      (expression, data) => {
        if (!reference.check(expression).valid) return true;
        // cel-js converts "" to the int 0, where CEL specifies an error.
        if (expression.includes('int(') && (expression.includes('""') || Object.values(data).includes('')))
          return true;
        compared++;
        let expected = null;
        let fails = false;
        try {
          expected = reference.evaluate(expression, { data });
        } catch {
          fails = true;
        }
        const result = evaluateFilterOnSample(
          `(true ? (${expression}) : data.a) == data.expected`,
          createInput({ ...data, expected }),
        );
        return fails ? result.error !== null : result.matches || Number.isNaN(expected);
      },
    ),
    { seed: 1, numRuns: 4000 },
  );
  expect(compared).toBeGreaterThan(1000);
});

test('a filter that compiles never throws on any data', async () => {
  const token = fc.constantFrom(
    ...'data .a .all(x, x ) ( [ ] 1 "a" == in && ! - + ? : has( size( {} type'.split(' '),
  );
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 6 }), fc.jsonValue(), (tokens, data) => {
      let filter;
      try {
        filter = createFilterEvaluator(tokens.join(' '));
      } catch (error) {
        return error instanceof FilterError;
      }
      return ['match', 'no_match', 'error'].includes(filter(createInput(data)));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
