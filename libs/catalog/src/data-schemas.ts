import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { DataValidationCxt } from 'ajv/dist/types/index.js';
import formats from 'ajv-formats';
import { toDraft7 } from './dialects.ts';
import { EXACT_MULTIPLE_OF, parseWithNumberSources } from './multiple-of.ts';
import { type Definition, DEFINITION_PREFIX, SchemaBundler, type SchemaSource } from './schema-bundler.ts';
import { type JsonSchema, mapSubschemas } from './subschemas.ts';

export interface DataSchema {
  /** Its key in the result of `exportDraft7`. */
  name: string;
  /** The schema as written or, if it references files, a self-contained draft 2020-12 equivalent. */
  standalone: JsonSchema;
  /** Returns the validation error of the JSON text of an event's `data`, or null. */
  validate(json: string): string | null;
}

const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema';

/** Unicode mode rejects escapes such as `\_` and `\@`, which other languages' schemas contain. */
function compileRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

function createAjv(): Ajv2020 {
  // `strict: false` ignores unknown formats and accepts 1e400. The bundler reports unknown keywords.
  const ajv = new Ajv2020({
    strict: false,
    logger: false,
    inlineRefs: false,
    code: { regExp: Object.assign(compileRegExp, { code: 'compileRegExp' }), optimize: false },
  });
  return formats.default(ajv).removeKeyword('multipleOf').addKeyword(EXACT_MULTIPLE_OF) as Ajv2020;
}

const metaValidator = createAjv();

/** Ajv includes the meta-schemas, so a reference to one needs no file. */
function readDocument(source: SchemaSource, url: URL): unknown {
  if (url.protocol === 'file:') return source.readDocument(url);
  const metaSchema = (metaValidator.schemas[url.href] ?? new Ajv().schemas[url.href])?.schema;
  if (metaSchema !== undefined) return metaSchema;
  throw new Error(`$ref ${url.href} is not a file, and schemas are never downloaded; use a relative path`);
}

/** Returns `root` and every definition that it references, directly or not. */
function collectReachable(root: Definition): Set<Definition> {
  const reachable = new Set([root]);
  for (const { references } of reachable) for (const reference of references) reachable.add(reference);
  return reachable;
}

function createStandaloneSchema(root: Definition, reachable: Definition[]): JsonSchema {
  // A schema that is only a `$ref` is replaced by its target, so that its properties are at the top level.
  const isAlias = Object.keys(root.schema).join() === '$ref';
  const { schema } = isAlias ? [...root.references][0]! : root;
  const referenced = new Set(
    reachable.flatMap((item) => (isAlias && item === root ? [] : [...item.references])),
  );
  return {
    $schema: DRAFT_2020,
    ...(typeof schema === 'boolean' ? { allOf: [schema] } : schema),
    ...(referenced.size > 0 && {
      $defs: Object.fromEntries([...referenced].map((item) => [item.name, item.schema])),
    }),
  };
}

/** The `data` schemas of one contract, in JSON Schema drafts 4 to 2020-12 or OpenAPI 3. */
export class DataSchemas {
  readonly #bundler: SchemaBundler;
  readonly #definitions: Record<string, Definition['schema']> = Object.create(null) as Record<
    string,
    JsonSchema
  >;
  readonly #schemaTexts = new Map<Definition, string>();
  #ajv: Ajv2020 | undefined;

  constructor(source: SchemaSource) {
    this.#bundler = new SchemaBundler(
      { baseUrl: source.baseUrl, readDocument: (url) => readDocument(source, url) },
      Object.keys(metaValidator.RULES.keywords),
    );
  }

  /** Throws if `schema`, or a file that it references, is invalid. */
  compileSchema(name: string, schema: JsonSchema): DataSchema {
    const added = this.#bundler.addSchema(name, schema);
    const root = added[0]!;
    for (const definition of added) {
      if (!metaValidator.validateSchema(definition.schema)) {
        const dataVar = definition === root ? 'schema' : definition.name;
        throw new Error(metaValidator.errorsText(metaValidator.errors?.slice(0, 1), { dataVar }));
      }
      this.#definitions[definition.name] = definition.schema;
      this.#schemaTexts.set(definition, JSON.stringify(definition.schema));
    }
    // Ajv resolves pointers in the live object, and compiles each definition once for all event types.
    this.#ajv ??= createAjv().addSchema({ $defs: this.#definitions }, 'contract') as Ajv2020;
    const validate = this.#ajv.getSchema(`contract${DEFINITION_PREFIX}${root.name}`)!;

    const reachable = [...collectReachable(root)];
    const texts = reachable.map((definition) => this.#schemaTexts.get(definition)!);
    const hasMultipleOf = texts.some((text) => text.includes('"multipleOf"'));
    // A key that the schema does not name can be personal data, such as an email address.
    const redactKey = (key: string) =>
      /^\d{1,4}$/.test(key) || texts.some((text) => text.includes(`"${key}"`)) ? key : '*';

    return {
      name: root.name,
      standalone: reachable.every(({ isInline }) => isInline)
        ? schema
        : createStandaloneSchema(root, reachable),
      validate(json) {
        const parentData = hasMultipleOf ? parseWithNumberSources(json) : { '': JSON.parse(json) as unknown };
        const context = { parentData, parentDataProperty: '' } as unknown as DataValidationCxt;
        if (validate(parentData[''], context)) return null;
        const error = validate.errors?.at(-1);
        const path = (error?.instancePath ?? '').split('/').slice(1).map(redactKey);
        return `${['data', ...path].join('.')} ${error?.message ?? 'does not match its schema'}`;
      },
    };
  }

  /** Returns every definition in draft 7, by name. `pointerPrefix` is their location in the caller's document. */
  exportDraft7(pointerPrefix: string): Record<string, JsonSchema | boolean> {
    const convertSchema = (schema: JsonSchema): JsonSchema => {
      const converted = toDraft7(mapSubschemas(schema, convertSchema));
      const { $ref, allOf = [], ...siblings } = converted as { $ref?: string; allOf?: unknown[] };
      if ($ref === undefined) return converted;
      const reference = { $ref: pointerPrefix + $ref.slice(DEFINITION_PREFIX.length) };
      // Draft 7 ignores the siblings of `$ref`.
      return Object.keys(converted).length === 1 ? reference : { ...siblings, allOf: [reference, ...allOf] };
    };
    return Object.fromEntries(
      Object.entries(this.#definitions).map(([name, schema]) => [
        name,
        typeof schema === 'boolean' ? schema : convertSchema(schema),
      ]),
    );
  }
}
