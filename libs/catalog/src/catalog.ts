import { checkEventType } from '#lib/envelope';
import type { JsonSchema } from './subschemas.ts';

export interface CatalogEntry {
  type: string;
  /** Written in the contract's `portal.locale`. */
  description: string;
  /** The scope that an app requires to receive this type. */
  scope: string | null;
  schema: JsonSchema | null;
  /** The fields of `data` that a thin body contains in addition to the id. */
  context: readonly string[];
  /** A sample of the `data` that upstream publishes. */
  example: unknown;
  /** True if Aviso emits this type to an app itself, regardless of the app's subscriptions. */
  announcement: boolean;
}

const matchesPattern = (pattern: string, type: string): boolean =>
  pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : pattern === type;

/** Whether `patterns` include `type`. Null and `*` match every type, and `a.*` those with the prefix `a.`. */
export function matchesTypes(patterns: readonly string[] | null, type: string): boolean {
  return patterns === null || patterns.some((pattern) => matchesPattern(pattern, type));
}

/** The event types of one contract. */
export class Catalog {
  readonly entries: readonly CatalogEntry[];
  /** Whether unlisted types are accepted. */
  readonly open: boolean;
  /** The distinct scopes of the entries. */
  readonly scopes: readonly string[];
  readonly #entriesByType: Map<string, CatalogEntry>;

  constructor(entries: readonly CatalogEntry[], open: boolean) {
    this.entries = entries;
    this.open = open;
    this.scopes = [...new Set(entries.flatMap(({ scope }) => scope ?? []))];
    this.#entriesByType = new Map(entries.map((entry) => [entry.type, entry]));
  }

  find(type: string): CatalogEntry | undefined {
    return this.#entriesByType.get(type);
  }

  getScope(type: string): string | null {
    return this.find(type)?.scope ?? null;
  }

  /** Returns the validation error of the first pattern that can never match, or null. */
  validatePatterns(patterns: readonly string[]): string | null {
    for (const pattern of patterns) {
      if (pattern === '*') continue;
      const quotedPattern = JSON.stringify(pattern.slice(0, 100));
      if (checkEventType(pattern.replace(/\.\*$/, '.')) !== null) {
        return `${quotedPattern} is neither an event type nor a prefix such as "order.*"`;
      }
      if (!this.open && !this.entries.some(({ type }) => matchesPattern(pattern, type))) {
        return `${quotedPattern} matches no event type in the catalog`;
      }
    }
    return null;
  }
}
