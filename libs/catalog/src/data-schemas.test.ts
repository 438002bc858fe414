import { describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { DataSchemas } from './index.ts';

const DRAFT_4 = 'http://json-schema.org/draft-04/schema#';
const DRAFT_6 = 'http://json-schema.org/draft-06/schema#';
const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const DRAFT_2019 = 'https://json-schema.org/draft/2019-09/schema';

const createSchemas = (files = {}) =>
  new DataSchemas({ baseUrl: new URL('file:///acme.yaml'), readDocument: ({ pathname }) => files[pathname] });
const compileSchema = (schema, files = {}) => createSchemas(files).compileSchema('order', schema);

describe('a validation error', () => {
  const schema = compileSchema({
    type: 'object',
    required: ['id'],
    properties: {
      owners: { additionalProperties: { properties: { mail: { type: 'string', format: 'email' } } } },
    },
  });

  test('is null for valid data', () => {
    expect(schema.validate('{"id":1}')).toBeNull();
  });

  test('names a missing property', () => {
    expect(schema.validate('{}')).toBe("data must have required property 'id'");
  });

  test('redacts keys that the schema does not name', () => {
    expect(schema.validate('{"id":1,"owners":{"Maria":{"mail":"private"}}}')).toBe(
      'data.owners.*.mail must match format "email"',
    );
  });

  test('names the index in a draft 7 tuple', () => {
    expect(compileSchema({ $schema: DRAFT_7, items: [{ type: 'string' }] }).validate('[1]')).toBe(
      'data.0 must be string',
    );
  });
});

test.each([
  [{ $schema: DRAFT_4, minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false }, '1', '0'],
  [
    { $schema: DRAFT_4, items: { $ref: '#n' }, definitions: { n: { id: '#n', type: 'integer' } } },
    '[1]',
    '["a"]',
  ],
  [{ $schema: DRAFT_6, items: [{ const: 1 }], additionalItems: false }, '[1]', '[1,2]'],
  [{ $schema: DRAFT_7, dependencies: { a: ['b'] } }, '{"a":1,"b":1}', '{"a":1}'],
  [
    { $schema: DRAFT_2019, $recursiveAnchor: true, type: 'array', items: { $recursiveRef: '#' } },
    '[[]]',
    '[[1]]',
  ],
  [
    { $ref: '#a', $defs: { a: { $anchor: 'a', properties: { a: {} } } }, unevaluatedProperties: false },
    '{"a":1}',
    '{"b":1}',
  ],
  [{ $id: 'https://example.com/a', $ref: 'b', $defs: { b: { $id: 'b', type: 'null' } } }, 'null', '1'],
  [{ $ref: DRAFT_7 }, '{"type":"string"}', '{"type":1}'],
  [{ type: 'string', format: 'unix-time', example: 'a', 'x-internal': { $ref: 'missing.json' } }, '"a"', '1'],
  [{ properties: { id: { type: 'string' }, 'x-a': { type: 'string' } } }, '{"id":"a"}', '{"x-a":1}'],
  [{ type: 'string', enum: ['a'], nullable: true }, 'null', '"b"'],
  [{ anyOf: [{ type: 'string' }], nullable: true }, 'null', '1'],
  [{ pattern: String.raw`^a\_b$` }, '"a_b"', '"ab"'],
  [{ multipleOf: 0.01 }, '19.99', '19.991'],
  [{ multipleOf: 0.01 }, '1e400', '1e-400'],
  [{ multipleOf: 0.01 }, '-0.10000000000000000', '0.10000000000000001'],
  [{ items: { multipleOf: 3 } }, '[9007199254740993]', '[9007199254740992]'],
  [{ multipleOf: 1e-8 }, '0', '1.5e-8'],
])('%j distinguishes %s from %s', (definition, validJson, invalidJson) => {
  const schema = compileSchema(definition);
  expect([schema.validate(validJson), schema.validate(invalidJson)]).toEqual([null, expect.any(String)]);
});

test('multipleOf agrees with integer arithmetic on cents', async () => {
  const schemas = new Map([1, 5, 7, 250].map((cents) => [cents, compileSchema({ multipleOf: cents / 100 })]));
  await fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...schemas.keys()), (cents, divisor) => {
      expect(schemas.get(divisor).validate(String(cents / 100)) === null).toBe(cents % divisor === 0);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  [{ requird: ['id'] }, 'unknown keyword "requird"'],
  [{ $ref: '#/$defs/missing' }, '$ref #/$defs/missing does not resolve'],
  [{ $ref: 'https://schemas.invalid/order.json' }, 'schemas are never downloaded'],
  [{ $ref: null }, '$ref must be a string'],
  [{ $schema: 'http://json-schema.org/draft-03/schema#' }, 'use draft 4 or later'],
])('%j does not compile', (schema, message) => {
  expect(() => compileSchema(schema)).toThrow(message);
});

describe('a schema that references files', () => {
  const files = {
    '/schemas/order.json': {
      $id: 'https://example.com/order.json',
      otherToolKeyword: true,
      properties: { size: { $ref: 'common.json#/definitions/size' }, parent: { $ref: '#' } },
    },
    '/schemas/common.json': {
      $schema: DRAFT_4,
      definitions: {
        size: { items: [{ minimum: 0, exclusiveMinimum: true }], additionalItems: false },
        unused: {},
      },
    },
  };
  const schemas = createSchemas(files);
  const schema = schemas.compileSchema('order', { $ref: 'schemas/order.json' });
  const samples = [{ parent: { size: [1] } }, { parent: { size: [0] } }, { size: [1, 1] }];
  const expected = [true, false, false];

  test('resolves each path relative to the file that contains it', () => {
    expect(samples.map((sample) => schema.validate(JSON.stringify(sample)) === null)).toEqual(expected);
  });

  test('has an equivalent standalone schema', () => {
    const validate = new Ajv2020({ strict: false }).compile(schema.standalone);
    expect(samples.map((sample) => validate(sample))).toEqual(expected);
  });

  test('omits unreferenced definitions from its standalone schema', () => {
    expect(Object.keys(schema.standalone.$defs)).toEqual(['size', 'order.json']);
  });

  test('has an equivalent draft 7 export', () => {
    const definitions = schemas.exportDraft7('#/definitions/');
    const validate = new Ajv({ strict: false }).compile({
      definitions,
      $ref: `#/definitions/${schema.name}`,
    });
    expect(samples.map((sample) => validate(sample))).toEqual(expected);
  });
});
