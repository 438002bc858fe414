// CEL counts a string in code points, where JavaScript counts UTF-16 code units.
import { chargeCost, chargeStringCost } from './cost.ts';
import { EvaluationError, getMapKeys, isMap, type Operation } from './values.ts';

const INDEX_OUT_OF_RANGE = new EvaluationError('substring() index out of range');
const WHITE_SPACE = /\p{White_Space}/u;

const getCodePointWidth = (text: string, offset: number) => (text.codePointAt(offset)! > 0xffff ? 2 : 1);

function getSize(value: unknown): bigint | undefined {
  if (Array.isArray(value)) return BigInt(value.length);
  if (ArrayBuffer.isView(value)) return BigInt(value.byteLength);
  if (isMap(value)) return BigInt(getMapKeys(value).length);
  if (typeof value !== 'string') return undefined;
  chargeCost(value.length / 2);
  let count = 0;
  for (let offset = 0; offset < value.length; offset += getCodePointWidth(value, offset)) count++;
  return BigInt(count);
}

/** Returns the UTF-16 offset of the code point at `index`, or -1 if `index` is out of range. */
function findOffset(text: string, index: bigint): number {
  let offset = 0;
  let remaining = Number(index);
  for (; remaining > 0 && offset < text.length; remaining--) offset += getCodePointWidth(text, offset);
  chargeCost(4 + offset / 4);
  return remaining === 0 ? offset : -1;
}

function getSubstring(text: unknown, start: unknown, end: unknown): unknown {
  if (typeof text !== 'string' || typeof start !== 'bigint') return undefined;
  if (end !== undefined && typeof end !== 'bigint') return undefined;
  const startOffset = findOffset(text, start);
  const endOffset = end === undefined ? text.length : findOffset(text, end);
  return startOffset === -1 || endOffset < startOffset
    ? INDEX_OUT_OF_RANGE
    : text.slice(startOffset, endOffset);
}

/** String.prototype.trim differs from Unicode's White_Space on U+0085 and U+FEFF. */
function trimWhiteSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && WHITE_SPACE.test(text[start]!)) start++;
  while (end > start && WHITE_SPACE.test(text[end - 1]!)) end--;
  chargeCost(4 + text.length - (end - start));
  return text.slice(start, end);
}

function createStringFunction(apply: (text: string, argument: string) => unknown): Operation {
  return (text, argument = '') =>
    typeof text === 'string' && typeof argument === 'string' ? apply(text, argument) : undefined;
}

/** `firstLetter` is the first of the 26 ASCII letters that `convertAscii` changes. */
function createCaseConversion(firstLetter: string, convertAscii: (text: string) => string): Operation {
  const firstCode = firstLetter.charCodeAt(0);
  return createStringFunction((text) => {
    if (Buffer.byteLength(text) === text.length) {
      chargeCost(4);
      chargeStringCost(text);
      return convertAscii(text);
    }
    chargeCost(4 + text.length / 2);
    const bytes = Buffer.from(text, 'utf16le');
    for (let offset = 0; offset < bytes.length; offset += 2) {
      const code = bytes[offset]!;
      if (code >= firstCode && code < firstCode + 26 && bytes[offset + 1] === 0) bytes[offset] = code ^ 0x20;
    }
    return bytes.toString('utf16le');
  });
}

export const STRING_FUNCTIONS: Record<string, Operation> = {
  size: getSize,
  substring: getSubstring,
  trim: createStringFunction(trimWhiteSpace),
  lowerAscii: createCaseConversion('A', (text) => text.toLowerCase()),
  upperAscii: createCaseConversion('a', (text) => text.toUpperCase()),
  startsWith: createStringFunction(
    (text, prefix) => (chargeCost(prefix.length / 2), text.startsWith(prefix)),
  ),
  endsWith: createStringFunction((text, suffix) => (chargeCost(suffix.length / 2), text.endsWith(suffix))),
  contains: createStringFunction((text, substring) => {
    // V8's search is linear only for substrings of up to 250 characters.
    chargeCost((text.length / 4) * Math.max(substring.length / 250, 1) + substring.length);
    return text.includes(substring);
  }),
};
