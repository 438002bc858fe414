// Converts one schema object between dialects. The caller converts its subschemas.
import type { JsonSchema } from './subschemas.ts';

/** Rewrites the keywords of drafts 4 to 2019-09 and OpenAPI 3.0 as those of draft 2020-12. */
export function toDraft2020({ nullable, example, additionalItems, ...schema }: JsonSchema): JsonSchema {
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof schema[flag] !== 'boolean') continue;
    const isExclusive = schema[flag] && bound in schema;
    if (isExclusive) schema[flag] = schema[bound];
    delete schema[isExclusive ? bound : flag];
  }
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    if (additionalItems === undefined) delete schema.items;
    else schema.items = additionalItems;
  }
  if (example !== undefined) schema.examples ??= [example];
  return nullable === true ? allowNull(schema) : schema;
}

function allowNull(schema: JsonSchema): JsonSchema {
  const { type, enum: values } = schema;
  if (
    typeof type !== 'string' ||
    ['$ref', 'allOf', 'anyOf', 'oneOf', 'const'].some((keyword) => keyword in schema)
  ) {
    return { anyOf: [schema, { type: 'null' }] };
  }
  return {
    ...schema,
    type: [...new Set([type, 'null'])],
    ...(Array.isArray(values) && { enum: [...new Set([...(values as unknown[]), null])] }),
  };
}

/** Rewrites a draft 2020-12 tuple, which draft 7 would misread. It ignores the other newer keywords. */
export function toDraft7({ prefixItems, ...schema }: JsonSchema): JsonSchema {
  if (prefixItems === undefined) return schema;
  return { ...schema, items: prefixItems, ...('items' in schema && { additionalItems: schema.items }) };
}
