export { Catalog, type CatalogEntry, matchesTypes } from './catalog.ts';
export { type DataSchema, DataSchemas } from './data-schemas.ts';
export type { SchemaSource } from './schema-bundler.ts';
export type { JsonSchema } from './subschemas.ts';
