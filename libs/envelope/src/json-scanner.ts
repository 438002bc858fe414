// Validates JSON and locates its values without constructing them. JSON.parse would lose the source bytes
// (key order, long numbers) that receivers must get. The caller validates the UTF-8 encoding.
import { isUtf8 } from 'node:buffer';
import { MAX_NESTING } from './limits.ts';
import { EventRejection } from './rejection.ts';

/** The byte offsets of a value in its buffer; `end` is exclusive. */
export interface JsonSpan {
  start: number;
  end: number;
}

export const QUOTE = 0x22;
export const OPEN_BRACE = 0x7b;
export const OPEN_BRACKET = 0x5b;
const CLOSE_BRACE = 0x7d;
const CLOSE_BRACKET = 0x5d;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const SPACE = 0x20;
const LOWER_E = 0x65;
const LOWER_U = 0x75;
const END_OF_INPUT = -1;

const createByteTable = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const UNESCAPED_BYTES = createByteTable(/[ !#-[\]-\xff]/);
const SHORT_ESCAPE = createByteTable(/["\\/bfnrt]/);
const HEX_DIGIT = createByteTable(/[\da-f]/i);
const KEYWORDS = ['true', 'false', 'null'];

// Reading past a buffer's end would make V8 deoptimize this code for every later event.
const getByte = (bytes: Buffer, offset: number) => (offset < bytes.length ? bytes[offset]! : END_OF_INPUT);

function createSyntaxError(bytes: Buffer, offset: number): EventRejection {
  const cause = offset < bytes.length ? `unexpected character at byte ${offset}` : 'unexpected end of input';
  return new EventRejection('invalid_json', `not valid JSON: ${cause}`);
}

export function skipWhitespace(bytes: Buffer, offset: number): number {
  for (; offset < bytes.length; offset++) {
    const byte = bytes[offset]!;
    if (byte > SPACE || (byte !== SPACE && byte !== 0x0a && byte !== 0x0d && byte !== 0x09)) break;
  }
  return offset;
}

function skipEscape(bytes: Buffer, offset: number): number {
  const escapeByte = getByte(bytes, offset);
  if (SHORT_ESCAPE[escapeByte] === 1) return offset + 1;
  if (escapeByte !== LOWER_U) throw createSyntaxError(bytes, offset);
  for (let digit = offset + 1; digit <= offset + 4; digit++) {
    if (HEX_DIGIT[getByte(bytes, digit)] !== 1) throw createSyntaxError(bytes, digit);
  }
  return offset + 5;
}

function skipString(bytes: Buffer, offset: number): number {
  if (getByte(bytes, offset) !== QUOTE) throw createSyntaxError(bytes, offset);
  const { length } = bytes;
  const unescapedBytes = UNESCAPED_BYTES;
  for (offset++; ; offset = skipEscape(bytes, offset + 1)) {
    while (offset < length && unescapedBytes[bytes[offset]!] === 1) offset++;
    const byte = getByte(bytes, offset);
    if (byte === QUOTE) return offset + 1;
    if (byte !== BACKSLASH) throw createSyntaxError(bytes, offset);
  }
}

function skipDigits(bytes: Buffer, start: number): number {
  let offset = start;
  while (offset < bytes.length && bytes[offset]! >= ZERO && bytes[offset]! <= NINE) offset++;
  if (offset === start) throw createSyntaxError(bytes, offset);
  return offset;
}

function skipNumber(bytes: Buffer, offset: number): number {
  if (getByte(bytes, offset) === MINUS) offset++;
  offset = getByte(bytes, offset) === ZERO ? offset + 1 : skipDigits(bytes, offset);
  if (getByte(bytes, offset) === DOT) offset = skipDigits(bytes, offset + 1);
  if ((getByte(bytes, offset) | SPACE) !== LOWER_E) return offset;
  const sign = getByte(bytes, offset + 1);
  return skipDigits(bytes, sign === PLUS || sign === MINUS ? offset + 2 : offset + 1);
}

function matchesAscii(bytes: Buffer, offset: number, text: string): boolean {
  for (let index = 0; index < text.length; index++) {
    if (getByte(bytes, offset + index) !== text.charCodeAt(index)) return false;
  }
  return true;
}

function skipKeyword(bytes: Buffer, offset: number): number {
  for (const keyword of KEYWORDS) if (matchesAscii(bytes, offset, keyword)) return offset + keyword.length;
  throw createSyntaxError(bytes, offset);
}

function skipColon(bytes: Buffer, offset: number): number {
  offset = skipWhitespace(bytes, offset);
  if (getByte(bytes, offset) !== COLON) throw createSyntaxError(bytes, offset);
  return skipWhitespace(bytes, offset + 1);
}

function skipComma(bytes: Buffer, offset: number): number {
  if (getByte(bytes, offset) !== COMMA) throw createSyntaxError(bytes, offset);
  return skipWhitespace(bytes, offset + 1);
}

/** Validates the value that starts at `offset`, and returns its end offset. */
export function skipValue(bytes: Buffer, offset: number, depth = 0): number {
  const firstByte = getByte(bytes, offset);
  if (firstByte === QUOTE) return skipString(bytes, offset);
  if (firstByte <= NINE) return skipNumber(bytes, offset);
  if (firstByte !== OPEN_BRACE && firstByte !== OPEN_BRACKET) return skipKeyword(bytes, offset);
  if (depth === MAX_NESTING) {
    throw new EventRejection(
      'too_deep',
      `objects and arrays are nested more than ${MAX_NESTING} levels deep`,
    );
  }

  const closingByte = firstByte === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET;
  offset = skipWhitespace(bytes, offset + 1);
  if (getByte(bytes, offset) === closingByte) return offset + 1;
  for (; ; offset = skipComma(bytes, offset)) {
    if (firstByte === OPEN_BRACE) offset = skipColon(bytes, skipString(bytes, offset));
    offset = skipWhitespace(bytes, skipValue(bytes, offset, depth + 1));
    if (getByte(bytes, offset) === closingByte) return offset + 1;
  }
}

function hasEscape(bytes: Buffer, start: number, end: number): boolean {
  for (let offset = start; offset < end; offset++) if (bytes[offset] === BACKSLASH) return true;
  return false;
}

/** Decodes a JSON string that has been validated. */
export function decodeString(bytes: Buffer, start: number, end: number): string {
  return hasEscape(bytes, start, end)
    ? (JSON.parse(bytes.toString('utf8', start, end)) as string)
    : bytes.toString('utf8', start + 1, end - 1);
}

function findKeyIndex(bytes: Buffer, start: number, end: number, names: readonly string[]): number {
  for (let offset = start + 1; offset < end; offset++) {
    if (bytes[offset] === BACKSLASH || bytes[offset]! > 0x7f)
      return names.indexOf(decodeString(bytes, start, end));
  }
  for (let index = 0; index < names.length; index++) {
    const name = names[index]!;
    if (name.length === end - start - 2 && matchesAscii(bytes, start + 1, name)) return index;
  }
  return -1;
}

/**
 * Validates the object that starts at `offset` and finds the named members, in the order of `names`.
 * As with JSON.parse, the last duplicate key is used. A caller that passes `members` keeps the spans that
 * were found before a syntax error.
 */
export function readJsonMembers(
  bytes: Buffer,
  offset: number,
  names: readonly string[],
  members = names.map((): JsonSpan | undefined => undefined),
): { members: (JsonSpan | undefined)[]; end: number } {
  offset = skipWhitespace(bytes, offset + 1);
  if (getByte(bytes, offset) === CLOSE_BRACE) return { members, end: offset + 1 };
  for (; ; offset = skipComma(bytes, offset)) {
    const keyEnd = skipString(bytes, offset);
    const index = findKeyIndex(bytes, offset, keyEnd, names);
    const start = skipColon(bytes, keyEnd);
    const end = skipValue(bytes, start);
    if (index !== -1) members[index] = { start, end };
    offset = skipWhitespace(bytes, end);
    if (getByte(bytes, offset) === CLOSE_BRACE) return { members, end: offset + 1 };
  }
}

/** Iterates over the array that starts at `offset`. `readItem` receives each item's start offset and returns its end offset. */
export function readJsonItems(bytes: Buffer, offset: number, readItem: (start: number) => number): number {
  offset = skipWhitespace(bytes, offset + 1);
  if (getByte(bytes, offset) === CLOSE_BRACKET) return offset + 1;
  for (; ; offset = skipComma(bytes, offset)) {
    offset = skipWhitespace(bytes, readItem(offset));
    if (getByte(bytes, offset) === CLOSE_BRACKET) return offset + 1;
  }
}

/** Throws unless only whitespace follows `offset`. */
export function expectEnd(bytes: Buffer, offset: number): void {
  offset = skipWhitespace(bytes, offset);
  if (offset < bytes.length) throw createSyntaxError(bytes, offset);
}

/** Returns the offset of a document's value, after any byte-order mark and whitespace. */
export function findDocumentStart(bytes: Buffer): number {
  const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return skipWhitespace(bytes, hasByteOrderMark ? 3 : 0);
}

export function expectUtf8(bytes: Buffer): void {
  if (!isUtf8(bytes)) throw new EventRejection('invalid_encoding', 'the text is not valid UTF-8');
}

/** Validates a whole JSON document, and returns a view of its value. */
export function readJsonDocument(bytes: Buffer): Buffer {
  expectUtf8(bytes);
  const start = findDocumentStart(bytes);
  const end = skipValue(bytes, start);
  expectEnd(bytes, end);
  return bytes.subarray(start, end);
}
