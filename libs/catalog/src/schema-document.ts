import { isObject, type JsonSchema, mapSubschemas } from './subschemas.ts';

const removeFragment = (url: URL) => url.href.split('#', 1)[0]!;

/** One schema file, or one schema written in a contract, indexed by `$id` and anchor. */
export class SchemaDocument {
  readonly #nodesByUri = new Map<string, unknown>();
  readonly #baseUris = new Map<unknown, string>();
  readonly #idKeyword: string;
  readonly root: unknown;
  readonly url: URL;
  /** True for a schema written in the contract file itself. */
  readonly isInline: boolean;

  constructor(root: unknown, url: URL, isInline: boolean) {
    this.root = root;
    this.url = url;
    this.isInline = isInline;
    const dialect = isObject(root) && typeof root.$schema === 'string' ? root.$schema : '';
    if (/draft-0[0-3]/.test(dialect))
      throw new Error(`$schema ${dialect} is not supported; use draft 4 or later`);
    this.#idKeyword = dialect.includes('draft-04') ? 'id' : '$id';
    this.#nodesByUri.set(url.href, root);
    if (isObject(root)) this.#indexSchema(root, url.href);
  }

  /** Returns what `reference`, written in `schema`, names in this document; undefined if it names another. */
  resolveReference(reference: string, schema: unknown = this.root): unknown {
    const baseUri = this.#getBaseUri(schema);
    const [address = '', fragment = ''] = reference.split('#');
    const uri = address === '' ? baseUri : URL.parse(address, baseUri)?.href;
    const resource = this.#nodesByUri.get(uri ?? '');
    if (resource === undefined) return undefined;

    const isPointer = fragment === '' || fragment.startsWith('/');
    const target = isPointer
      ? resolvePointer(resource, decodeURIComponent(fragment))
      : this.#nodesByUri.get(`${this.#getBaseUri(resource)}#${fragment}`);
    if (isObject(target) || typeof target === 'boolean') return target;
    throw new Error(`$ref ${reference} does not resolve to a schema in ${this.url.pathname}`);
  }

  /** Schemas outside any keyword, such as OpenAPI's `components`, are not indexed and have the root's base. */
  #getBaseUri(schema: unknown): string {
    return this.#baseUris.get(schema) ?? this.#baseUris.get(this.root) ?? this.url.href;
  }

  #indexSchema(schema: JsonSchema, parentBaseUri: string): void {
    const id = schema[this.#idKeyword];
    const idUrl = typeof id === 'string' ? URL.parse(id, parentBaseUri) : null;
    const baseUri = idUrl === null ? parentBaseUri : removeFragment(idUrl);
    this.#baseUris.set(schema, baseUri);
    this.#nodesByUri.getOrInsert(baseUri, schema);
    // Before draft 2019-09, an anchor is the fragment of an id.
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor, idUrl?.hash.slice(1)]) {
      if (typeof anchor === 'string' && anchor !== '') this.#nodesByUri.set(`${baseUri}#${anchor}`, schema);
    }
    mapSubschemas(schema, (subschema) => this.#indexSchema(subschema, baseUri));
  }
}

function resolvePointer(root: unknown, pointer: string): unknown {
  let node = root;
  for (const token of pointer.split('/').slice(1)) {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as JsonSchema)[key];
  }
  return node;
}
