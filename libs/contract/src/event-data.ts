// Reads the fields of `data` that a contract names, without parsing the rest.
import { EventRejection, readJsonMembers } from '#lib/envelope';

// A number, or a string whose alphabet excludes full names, email addresses and sentences.
const ID_JSON = /^(?:-?\d[\d.eE+-]{0,127}|"[\w.:=/-]{1,128}")$/;
const LONG_INTEGER = /\d{16}/;

const createFieldRejection = (field: string, expected: string) =>
  new EventRejection('invalid_data', `data.${field} must be ${expected}`);

/** Returns the JSON source of each field in `names`. A missing field yields `null`. */
export function readFieldSources(data: Buffer, names: readonly string[]): string[] {
  if (data[0] !== '{'.charCodeAt(0)) throw new EventRejection('invalid_data', 'data must be an object');
  return readJsonMembers(data, 0, names).members.map((span) =>
    span === undefined ? 'null' : data.toString('utf8', span.start, span.end),
  );
}

export function readBooleanField(field: string, source: string): boolean {
  if (source !== 'true' && source !== 'false') throw createFieldRejection(field, 'true or false');
  return source === 'true';
}

/** Throws unless `source` is an id, because another value could put personal data in a thin body. */
export function expectId(field: string, source: string, nullable: boolean): void {
  if (ID_JSON.test(source) || (nullable && source === 'null')) return;
  if (source.startsWith('"') && ID_JSON.test(JSON.stringify(JSON.parse(source)))) return;
  throw createFieldRejection(
    field,
    `an id (a number, or up to 128 letters, digits and _.:=/-)${nullable ? ' or null' : ''}`,
  );
}

/** Like JSON.parse, but an integer that a double would round becomes a bigint, so that ids compare exactly. */
export function parseWithBigInts(json: string): unknown {
  if (!LONG_INTEGER.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d{16,40}$/.test(context?.source ?? '')
      ? BigInt(context!.source!)
      : value,
  );
}
