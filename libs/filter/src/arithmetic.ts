import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { chargeCost } from './cost.ts';
import { DOUBLE_ARITHMETIC } from './environment.ts';
import { createDuration, createTimestamp } from './timestamps.ts';
import { Duration, EvaluationError, INTEGER_OVERFLOW, isInt64, type Operation, Timestamp } from './values.ts';

const DIVISION_BY_ZERO = new EvaluationError('division by zero');

const INTEGER_ARITHMETIC: Record<string, (left: bigint, right: bigint) => bigint> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

const toInt = (value: bigint) => (isInt64(value) ? value : INTEGER_OVERFLOW);
const toUint = (value: bigint) =>
  BigInt.asUintN(64, value) === value ? new UnsignedInt(value) : INTEGER_OVERFLOW;
const isIntOrDouble = (value: unknown) => typeof value === 'number' || typeof value === 'bigint';

function createNumericOperation(operator: string): Operation {
  const applyToDoubles = DOUBLE_ARITHMETIC[operator]!;
  const applyToIntegers = INTEGER_ARITHMETIC[operator]!;
  const isDivision = operator === '/' || operator === '%';
  return (left, right) => {
    if (typeof left === 'bigint' && typeof right === 'bigint') {
      return isDivision && right === 0n ? DIVISION_BY_ZERO : toInt(applyToIntegers(left, right));
    }
    if (isIntOrDouble(left) && isIntOrDouble(right)) return applyToDoubles(Number(left), Number(right));
    if (!(left instanceof UnsignedInt && right instanceof UnsignedInt)) return undefined;
    return isDivision && right.value === 0n
      ? DIVISION_BY_ZERO
      : toUint(applyToIntegers(left.value, right.value));
  };
}

function concatenate(left: unknown, right: unknown): unknown {
  if (typeof left === 'string' && typeof right === 'string') {
    chargeCost((left.length + right.length) / 2);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    chargeCost(2 * (left.length + right.length));
    return left.concat(right);
  }
  if (!ArrayBuffer.isView(left) || !ArrayBuffer.isView(right)) return undefined;
  chargeCost(20 + (left.byteLength + right.byteLength) / 2);
  return Buffer.concat([left as Uint8Array, right as Uint8Array]);
}

const isTimeValue = (value: unknown) => value instanceof Timestamp || value instanceof Duration;

function addTimes(left: unknown, right: unknown): unknown {
  if (!isTimeValue(left) || !isTimeValue(right)) return undefined;
  const sum = left.nanoseconds + right.nanoseconds;
  const timestampCount = Number(left instanceof Timestamp) + Number(right instanceof Timestamp);
  if (timestampCount === 2) return undefined;
  return timestampCount === 1 ? createTimestamp(sum) : createDuration(sum);
}

function subtractTimes(left: unknown, right: unknown): unknown {
  if (!isTimeValue(left) || !isTimeValue(right)) return undefined;
  const difference = left.nanoseconds - right.nanoseconds;
  if (left.constructor === right.constructor) return createDuration(difference);
  return left instanceof Timestamp ? createTimestamp(difference) : undefined;
}

const addNumbers = createNumericOperation('+');
const subtractNumbers = createNumericOperation('-');

export const ARITHMETIC: Record<string, Operation> = {
  '+': (left, right) => addNumbers(left, right) ?? concatenate(left, right) ?? addTimes(left, right),
  '-': (left, right) => subtractNumbers(left, right) ?? subtractTimes(left, right),
  '*': createNumericOperation('*'),
  '/': createNumericOperation('/'),
  '%': createNumericOperation('%'),
  '-_': (value) =>
    typeof value === 'bigint' ? toInt(-value) : typeof value === 'number' ? -value : undefined,
};
