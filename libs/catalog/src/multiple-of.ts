// `multipleOf` in exact decimal arithmetic. In binary floating point, 19.99 is not a multiple of 0.01.
import { type FuncKeywordDefinition, str } from 'ajv';

/** A double retains 15 digits and a limited exponent, so only such a number needs its source text. */
const IMPRECISE_NUMBER = /[\d.]{16}|\d[eE][+-]?\d{3}/;
const DECIMAL = /^-?(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;
/** A divisor's coefficient has fewer factors of 2 and 5 than this, so a larger shift changes no result. */
const MAX_SHIFT = 100;

const numberSources = new WeakMap<object, Map<string, string>>();

/** Parses `json` as the property `''` of the result, and records the source text of imprecise numbers. */
export function parseWithNumberSources(json: string): { '': unknown } {
  if (!IMPRECISE_NUMBER.test(json)) return { '': JSON.parse(json) };
  let lastParent = {};
  JSON.parse(json, function (this: object, key, value: unknown, context?: { source?: string }) {
    if (typeof value === 'number')
      numberSources.getOrInsertComputed(this, () => new Map()).set(key, context!.source!);
    // oxlint-disable-next-line no-this-alias -- the reviver's last call has the root's holder as `this`
    lastParent = this;
    return value;
  });
  return lastParent as { '': unknown };
}

function parseDecimal(text: string): { digits: string; exponent: number } {
  const [, integer, fraction = '', exponent = '0'] = DECIMAL.exec(text)!;
  return { digits: integer + fraction, exponent: Number(exponent) - fraction.length };
}

function isMultipleOf(valueText: string, divisorText: string): boolean {
  const value = parseDecimal(valueText);
  const divisor = parseDecimal(divisorText);
  const shift = Math.min(value.exponent - divisor.exponent, MAX_SHIFT);
  if (shift < 0 && /[1-9]/.test(value.digits.slice(shift))) return false;
  const digits = shift < 0 ? value.digits.slice(0, shift) : value.digits + '0'.repeat(shift);
  return BigInt(digits) % BigInt(divisor.digits) === 0n;
}

export const EXACT_MULTIPLE_OF: FuncKeywordDefinition = {
  keyword: 'multipleOf',
  type: 'number',
  schemaType: 'number',
  errors: false,
  error: { message: ({ schemaCode }) => str`must be multiple of ${schemaCode}` },
  compile: (divisor: number) => (value: number, context) => {
    const source = numberSources.get(context!.parentData)?.get(String(context!.parentDataProperty));
    return isMultipleOf(source ?? String(value), String(divisor));
  },
};
