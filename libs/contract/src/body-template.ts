import { ContractKeyError } from './contract-error.ts';
import type { ContractFile } from './contract-file.ts';
import {
  createRenderer,
  getSolePlaceholder,
  parseTemplate,
  type TemplatePart,
  type Placeholders,
  compileTemplateParts,
} from './template.ts';

export interface BodyValues {
  eventId: string;
  type: string;
  tenant: string;
  source: string;
  time: number;
  resourceType: string;
  /** JSON text. */
  resourceId: string;
  /** JSON text. */
  context: string;
  data: Buffer;
}

const STRING_PLACEHOLDERS: Placeholders<BodyValues> = {
  eventId: ({ eventId }) => eventId,
  type: ({ type }) => type,
  tenant: ({ tenant }) => tenant,
  source: ({ source }) => source,
  time: ({ time }) => new Date(time).toISOString(),
  unixTime: ({ time }) => String(Math.floor(time / 1000)),
  resourceType: ({ resourceType }) => resourceType,
};

/** Marks the position of `data`, whose bytes are copied without being decoded. */
const DATA_MARKER = () => '';

/** The placeholders that are not JSON strings when they are a whole value. */
const JSON_PLACEHOLDERS: Placeholders<BodyValues> = {
  data: DATA_MARKER,
  unixTime: STRING_PLACEHOLDERS.unixTime!,
  resourceId: ({ resourceId }) => resourceId,
  context: ({ context }) => context,
};

/** A contract's `body`, compiled into the text before and after `data`. */
export class BodyTemplate {
  readonly #usedPlaceholders = new Set<string>();
  readonly #jsonPlaceholders: Placeholders<BodyValues>;
  readonly #renderPrefix: (values: BodyValues) => string;
  readonly #renderSuffix: ((values: BodyValues) => string) | null;

  constructor({ body, tenantIds }: ContractFile) {
    this.#jsonPlaceholders =
      tenantIds === 'integer'
        ? { ...JSON_PLACEHOLDERS, tenant: STRING_PLACEHOLDERS.tenant! }
        : JSON_PLACEHOLDERS;
    const parts = this.#compileNode('body', body);
    const dataIndex = parts.indexOf(DATA_MARKER);
    if (dataIndex !== parts.lastIndexOf(DATA_MARKER))
      throw new ContractKeyError('body', '${data} may appear only once');
    this.#renderPrefix = createRenderer(dataIndex === -1 ? parts : parts.slice(0, dataIndex));
    this.#renderSuffix = dataIndex === -1 ? null : createRenderer(parts.slice(dataIndex + 1));
  }

  usesPlaceholder(placeholder: 'data' | 'resourceType' | 'resourceId' | 'context'): boolean {
    return this.#usedPlaceholders.has(placeholder);
  }

  render(values: BodyValues): Buffer {
    const prefix = this.#renderPrefix(values);
    if (this.#renderSuffix === null) return Buffer.from(prefix);
    const suffix = this.#renderSuffix(values);
    const dataIndex = Buffer.byteLength(prefix);
    const suffixIndex = dataIndex + values.data.length;
    const body = Buffer.allocUnsafe(suffixIndex + Buffer.byteLength(suffix));
    body.write(prefix);
    body.set(values.data, dataIndex);
    body.write(suffix, suffixIndex);
    return body;
  }

  #compileNode(key: string, node: unknown): TemplatePart<BodyValues>[] {
    if (typeof node === 'string') return this.#compileString(key, node);
    if (typeof node !== 'object' || node === null || JSON.isRawJSON(node)) return [JSON.stringify(node)];

    const isArray = Array.isArray(node);
    const members = Object.entries(node).flatMap(([name, value], index) => {
      // JavaScript objects order integer keys first, so the file's order is already lost.
      if (!isArray && /^\d+$/.test(name))
        throw new ContractKeyError(`${key}.${name}`, 'a key must not be a number');
      const label = isArray ? '' : `${JSON.stringify(name)}:`;
      return [index === 0 ? label : `,${label}`, ...this.#compileNode(`${key}.${name}`, value)];
    });
    return isArray ? ['[', ...members, ']'] : ['{', ...members, '}'];
  }

  #compileString(key: string, template: string): TemplatePart<BodyValues>[] {
    const { names } = parseTemplate(template);
    for (const name of names) this.#usedPlaceholders.add(name);
    const soleName = getSolePlaceholder(template);
    if (soleName !== null && Object.hasOwn(this.#jsonPlaceholders, soleName))
      return [this.#jsonPlaceholders[soleName]!];

    const parts = compileTemplateParts(
      key,
      template,
      soleName === null ? STRING_PLACEHOLDERS : { ...this.#jsonPlaceholders, ...STRING_PLACEHOLDERS },
    );
    if (names.length === 0) return [JSON.stringify(template)];
    const render = createRenderer(parts);
    return [(values) => JSON.stringify(render(values))];
  }
}
