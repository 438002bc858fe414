// Resolves `$ref`s across files. Each referenced schema becomes one named definition in draft 2020-12, which
// all of a contract's event types share.
import { toDraft2020 } from './dialects.ts';
import { SchemaDocument } from './schema-document.ts';
import { type JsonSchema, mapSubschemas } from './subschemas.ts';

export const DEFINITION_PREFIX = '#/$defs/';

/** Provides the files that `$ref`s name. */
export interface SchemaSource {
  /** The location of the contract file. */
  baseUrl: URL;
  /** Returns the parsed JSON or YAML file at a `file:` URL. */
  readDocument(url: URL): unknown;
}

export interface Definition {
  name: string;
  schema: JsonSchema | boolean;
  references: Set<Definition>;
  isInline: boolean;
}

/** A dynamic reference resolves to its static target. */
const REFERENCE_KEYWORDS = ['$ref', '$dynamicRef', '$recursiveRef'];
/** Keywords that have no use once references are resolved, and annotations of OpenAPI. */
const OMITTED_KEYWORD =
  /^(?:x-.*|\$?id|\$schema|\$vocabulary|\$(?:anchor|(?:dynamic|recursive)(?:Anchor|Ref))|\$ref|\$defs|definitions|discriminator|externalDocs|xml)$/;
const CONVERTED_KEYWORDS = ['additionalItems', 'example', 'nullable'];

export class SchemaBundler {
  readonly definitions = new Map<string, Definition>();
  readonly #source: SchemaSource;
  readonly #knownKeywords: Set<string>;
  readonly #files = new Map<string, SchemaDocument>();
  readonly #definitionsByNode = new Map<SchemaDocument, Map<unknown, Definition>>();
  /** Converted iteratively, since a chain of references can be longer than the call stack. */
  readonly #pending: { definition: Definition; document: SchemaDocument }[] = [];

  constructor(source: SchemaSource, knownKeywords: string[]) {
    this.#source = source;
    this.#knownKeywords = new Set([...knownKeywords, ...CONVERTED_KEYWORDS]);
  }

  /** Adds a schema written in the contract. Returns the new definitions, with that of `schema` first. */
  addSchema(name: string, schema: JsonSchema): Definition[] {
    this.#getDefinition(name, schema, new SchemaDocument(schema, this.#source.baseUrl, true));
    for (const { definition, document } of this.#pending) {
      if (typeof definition.schema === 'boolean') continue;
      definition.schema = this.#convertSchema(definition.schema, document, definition.references);
    }
    return this.#pending.splice(0).map(({ definition }) => definition);
  }

  #getDefinition(preferredName: string, node: unknown, document: SchemaDocument): Definition {
    const definitions = this.#definitionsByNode.getOrInsertComputed(document, () => new Map());
    return definitions.getOrInsertComputed(node, () => {
      // These characters are valid in both a JSON Pointer and an AsyncAPI component key.
      const baseName = preferredName.replaceAll(/[^\w.-]/g, '_');
      let name = baseName;
      for (let suffix = 2; this.definitions.has(name); suffix++) name = `${baseName}_${suffix}`;
      const schema = node as Definition['schema'];
      const definition = { name, schema, references: new Set<Definition>(), isInline: document.isInline };
      this.definitions.set(name, definition);
      this.#pending.push({ definition, document });
      return definition;
    });
  }

  #convertSchema(schema: JsonSchema, document: SchemaDocument, references: Set<Definition>): JsonSchema {
    const entries = Object.entries(schema).filter(([keyword]) => this.#retainsKeyword(keyword, document));
    const converted = mapSubschemas(Object.fromEntries(entries), (subschema) =>
      this.#convertSchema(subschema, document, references),
    );
    const reference = REFERENCE_KEYWORDS.map((keyword) => schema[keyword]).find(
      (value) => value !== undefined,
    );
    if (reference !== undefined) {
      if (typeof reference !== 'string')
        throw new Error('$ref must be a string; in YAML, quote one that starts with #');
      const target = this.#resolveReference(reference, schema, document);
      references.add(target);
      converted.$ref = DEFINITION_PREFIX + target.name;
    }
    return toDraft2020(converted);
  }

  #retainsKeyword(keyword: string, document: SchemaDocument): boolean {
    if (keyword === '$async') throw new Error('$async is not supported');
    if (OMITTED_KEYWORD.test(keyword)) return false;
    if (this.#knownKeywords.has(keyword)) return true;
    // Published schema files carry other tools' keywords. In a contract, it is probably a misspelling.
    if (!document.isInline) return false;
    throw new Error(`unknown keyword "${keyword}"; a custom keyword must start with x-`);
  }

  #resolveReference(reference: string, schema: JsonSchema, document: SchemaDocument): Definition {
    const name = reference.split(/[/#]/).findLast((segment) => segment !== '') ?? 'root';
    const localTarget = document.resolveReference(reference, schema);
    if (localTarget !== undefined) return this.#getDefinition(name, localTarget, document);

    const url = new URL(reference, document.url);
    const fragment = url.hash;
    url.hash = '';
    const file = this.#files.getOrInsertComputed(
      url.href,
      () => new SchemaDocument(this.#source.readDocument(url), url, false),
    );
    return this.#getDefinition(name, file.resolveReference(fragment), file);
  }
}
