export type JsonSchema = Record<string, unknown>;

/** Keywords of drafts 4 to 2020-12 whose value is a schema or an array of schemas. */
const SCHEMA_KEYWORDS = new Set([
  'additionalItems',
  'additionalProperties',
  'allOf',
  'anyOf',
  'contains',
  'contentSchema',
  'else',
  'if',
  'items',
  'not',
  'oneOf',
  'prefixItems',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
]);
/** Keywords whose value maps names to schemas. */
const SCHEMA_MAP_KEYWORDS = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

export const isObject = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Copies `schema`, with `transform` applied to each direct subschema that is an object. */
export function mapSubschemas(schema: JsonSchema, transform: (subschema: JsonSchema) => unknown): JsonSchema {
  const mapValue = (value: unknown) => (isObject(value) ? transform(value) : value);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (SCHEMA_KEYWORDS.has(keyword))
      return [keyword, Array.isArray(value) ? value.map(mapValue) : mapValue(value)];
    if (!SCHEMA_MAP_KEYWORDS.has(keyword) || !isObject(value)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapValue(item)]))];
  });
  return Object.fromEntries(entries) as JsonSchema;
}
