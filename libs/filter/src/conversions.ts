import { isUtf8 } from 'node:buffer';
import { chargeCost } from './cost.ts';
import { formatTimestamp, fromEpochSeconds, parseTimestamp, toEpochSeconds } from './timestamps.ts';
import {
  EvaluationError,
  INTEGER_OVERFLOW,
  isInt64,
  type Operation,
  Timestamp,
  toNumeric,
} from './values.ts';

const STEPS_PER_CONVERSION = 10;
const INTEGER = /^[+-]?\d{1,20}$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?inf(?:inity)?$/i;
const TRUE_STRINGS = ['1', 't', 'true', 'TRUE', 'True'];
const FALSE_STRINGS = ['0', 'f', 'false', 'FALSE', 'False'];

const INVALID_INT = new EvaluationError('int() requires a string of decimal digits');
const INVALID_DOUBLE = new EvaluationError('double() requires a string that is a decimal number');
const INVALID_BOOL = new EvaluationError('bool() requires a string such as "true" or "false"');
const INVALID_UTF8 = new EvaluationError('string() requires bytes that are valid UTF-8');

function convertToInt(value: unknown): unknown {
  if (value instanceof Timestamp) return toEpochSeconds(value);
  if (typeof value === 'bigint') return value;
  if (typeof value === 'number')
    return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : INTEGER_OVERFLOW;
  if (typeof value === 'string' && !INTEGER.test(value)) return INVALID_INT;
  const source = typeof value === 'string' ? value : toNumeric(value);
  if (source === undefined) return undefined;
  return isInt64(BigInt(source)) ? BigInt(source) : INTEGER_OVERFLOW;
}

function convertToDouble(value: unknown): unknown {
  if (typeof value !== 'string') return toNumeric(value) === undefined ? undefined : Number(toNumeric(value));
  if (DECIMAL.test(value)) return Number(value);
  if (INFINITY.test(value)) return value.startsWith('-') ? -Infinity : Infinity;
  return /^nan$/i.test(value) ? Number.NaN : INVALID_DOUBLE;
}

function convertToString(value: unknown): unknown {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  if (value instanceof Timestamp) return formatTimestamp(value);
  if (value === Infinity || value === -Infinity) return value > 0 ? '+Inf' : '-Inf';
  if (!ArrayBuffer.isView(value)) return toNumeric(value)?.toString();
  chargeCost(value.byteLength / 2);
  const bytes = Buffer.from(value as Uint8Array);
  return isUtf8(bytes) ? bytes.toString() : INVALID_UTF8;
}

function convertToBool(value: unknown): unknown {
  if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
  return TRUE_STRINGS.includes(value) || (FALSE_STRINGS.includes(value) ? false : INVALID_BOOL);
}

function convertToTimestamp(value: unknown): unknown {
  if (typeof value === 'string') return parseTimestamp(value);
  if (value instanceof Timestamp) return value;
  return typeof value === 'bigint' ? fromEpochSeconds(value) : undefined;
}

function withConversionCost(convert: Operation): Operation {
  return (value) => {
    chargeCost(STEPS_PER_CONVERSION + (typeof value === 'string' ? value.length / 2 : 0));
    return convert(value);
  };
}

export const CONVERSIONS: Record<string, Operation> = {
  int: withConversionCost(convertToInt),
  double: withConversionCost(convertToDouble),
  string: withConversionCost(convertToString),
  bool: withConversionCost(convertToBool),
  timestamp: withConversionCost(convertToTimestamp),
};
