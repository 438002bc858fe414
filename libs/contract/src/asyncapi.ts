import type { CatalogEntry, JsonSchema } from '#lib/catalog';
import type { Contract } from './contract.ts';
import { getSolePlaceholder, parseTemplate } from './template.ts';

const SCHEMA_POINTER_PREFIX = '#/components/schemas/';
const ID_TYPES = ['number', 'string'];

const createObjectSchema = (members: [string, JsonSchema][]): JsonSchema => ({
  type: 'object',
  required: members.map(([name]) => name),
  properties: Object.fromEntries(members),
});

/** Returns the schema of a rendered template. A placeholder outside `placeholderSchemas` renders as a string. */
function createTemplateSchema(template: unknown, placeholderSchemas: Map<string, JsonSchema>): JsonSchema {
  if (typeof template === 'string' && parseTemplate(template).names.length > 0) {
    return placeholderSchemas.get(getSolePlaceholder(template) ?? '') ?? { type: 'string' };
  }
  if (typeof template !== 'object' || template === null) return { const: template };
  if (JSON.isRawJSON(template)) return { const: Number(template.rawJSON) };
  if (Array.isArray(template)) return { type: 'array' };
  return createObjectSchema(
    Object.entries(template).map(([name, value]) => [name, createTemplateSchema(value, placeholderSchemas)]),
  );
}

/** If `entry` is null, the message describes the unlisted types of an open catalog. */
function createMessage(contract: Contract, key: string, entry: CatalogEntry | null) {
  const { body, headers } = contract.templates;
  const type = entry === null ? { type: 'string' } : { type: 'string', const: entry.type };
  const dataSchema = entry && contract.schemasByType.get(entry.type);
  const contextValueSchema = entry?.announcement ? {} : { type: [...ID_TYPES, 'null'] };
  const bodyPlaceholderSchemas = new Map<string, JsonSchema>([
    ['type', type],
    ['time', { type: 'string', format: 'date-time' }],
    ['unixTime', { type: 'integer' }],
    ['tenant', { type: contract.tenantIds === 'integer' ? 'integer' : 'string' }],
    ['data', dataSchema ? { $ref: SCHEMA_POINTER_PREFIX + dataSchema.name } : {}],
    ['resourceId', { type: ID_TYPES }],
    ['context', createObjectSchema((entry?.context ?? []).map((field) => [field, contextValueSchema]))],
  ]);
  const headerTemplates = Object.fromEntries([...headers, [contract.signature.header, '${signatures}']]);

  return {
    name: entry?.type ?? key,
    ...(entry?.description && { summary: entry.description }),
    ...(entry?.scope && { 'x-scope': entry.scope }),
    headers: createTemplateSchema(headerTemplates, new Map([['type', type]])),
    payload: createTemplateSchema(body, bodyPlaceholderSchemas),
    ...(entry !== null &&
      entry.example !== null && {
        examples: [{ payload: JSON.parse(contract.renderExampleBody(entry.type)) as unknown }],
      }),
  };
}

/** Describes the requests that a contract's endpoints receive, as an AsyncAPI 3 document. */
export function toAsyncApi(contract: Contract): Record<string, unknown> {
  const messages = new Map<string, unknown>();
  const { entries, open } = contract.catalog;

  for (const entry of open ? [...entries, null] : entries) {
    // A component key allows fewer characters than an event type.
    let key = entry?.type.replaceAll(/[^\w.-]/g, '_') ?? 'event';
    while (messages.has(key)) key += '_';
    messages.set(key, createMessage(contract, key, entry));
  }

  const references = [...messages.keys()].map((key) => [key, { $ref: `#/components/messages/${key}` }]);
  return {
    asyncapi: '3.0.0',
    info: { title: contract.portal.title, version: '1' },
    defaultContentType: 'application/json',
    channels: { endpoint: { address: null, messages: Object.fromEntries(references) } },
    operations: {
      deliver: {
        action: 'send',
        channel: { $ref: '#/channels/endpoint' },
        bindings: { http: { method: 'POST' } },
      },
    },
    components: {
      messages: Object.fromEntries(messages),
      schemas: contract.dataSchemas.exportDraft7(SCHEMA_POINTER_PREFIX),
    },
  };
}
