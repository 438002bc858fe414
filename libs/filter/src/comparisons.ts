import { chargeCost, chargeStringCost } from './cost.ts';
import {
  Duration,
  getMapKeys,
  isMap,
  type Operation,
  Timestamp,
  toNumeric,
  toPropertyKey,
} from './values.ts';

const STEPS_PER_ELEMENT = 2;
const SURROGATE_OR_ABOVE = /[^\0-\ud7ff]/;

/** Returns a negative number, zero or a positive number; NaN if an operand is NaN; undefined for other types. */
function compareValues(left: unknown, right: unknown): number | undefined {
  if (typeof left === 'string' && typeof right === 'string') {
    chargeStringCost(left.length < right.length ? left : right);
    return compareStrings(left, right);
  }
  const leftNumber = toNumeric(left);
  const rightNumber = toNumeric(right);
  if (leftNumber !== undefined && rightNumber !== undefined) {
    // These operators compare a bigint with a double exactly, which long ids need.
    if (leftNumber < rightNumber) return -1;
    return leftNumber > rightNumber ? 1 : leftNumber >= rightNumber ? 0 : Number.NaN;
  }
  if (typeof left === 'boolean' && typeof right === 'boolean') return Number(left) - Number(right);
  if (
    (left instanceof Timestamp && right instanceof Timestamp) ||
    (left instanceof Duration && right instanceof Duration)
  ) {
    return Number(left.nanoseconds - right.nanoseconds);
  }
  if (!ArrayBuffer.isView(left) || !ArrayBuffer.isView(right)) return undefined;
  chargeStringCost(left as Uint8Array);
  return Buffer.compare(left as Uint8Array, right as Uint8Array);
}

/** CEL orders strings by code point. UTF-16 order differs only if both have code units from U+D800 up. */
function compareStrings(left: string, right: string): number {
  const length = Math.min(left.length, right.length) + 1;
  const [leftPrefix, rightPrefix] = [left.slice(0, length), right.slice(0, length)];
  if (SURROGATE_OR_ABOVE.test(leftPrefix) && SURROGATE_OR_ABOVE.test(rightPrefix)) {
    return Buffer.compare(Buffer.from(leftPrefix), Buffer.from(rightPrefix));
  }
  return left < right ? -1 : Number(left > right);
}

function areEqual(left: unknown, right: unknown): boolean {
  if (typeof left === 'string') {
    if (typeof right === 'string' && left.length === right.length) chargeStringCost(left);
    return left === right;
  }
  if (left === null || right === null) return left === right;
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    chargeCost(STEPS_PER_ELEMENT * left.length);
    return left.every((item, index) => areEqual(item, right[index]));
  }
  if (!isMap(left)) return compareValues(left, right) === 0;
  if (!isMap(right)) return false;
  const keys = getMapKeys(left);
  if (keys.length !== getMapKeys(right).length) return false;
  return keys.every((key) => {
    const name = toPropertyKey(key)!;
    return Object.hasOwn(right, name) && areEqual(left[name], right[name]);
  });
}

function isMember(item: unknown, collection: unknown): boolean | undefined {
  if (Array.isArray(collection)) {
    chargeCost(STEPS_PER_ELEMENT * collection.length);
    return collection.some((candidate) => areEqual(item, candidate));
  }
  if (!isMap(collection)) return undefined;
  const name = toPropertyKey(item);
  return name !== null && Object.hasOwn(collection, name);
}

function createOrdering(isSatisfied: (order: number) => boolean): Operation {
  return (left, right) => {
    const order = compareValues(left, right);
    return order === undefined ? undefined : isSatisfied(order);
  };
}

export const COMPARISONS: Record<string, Operation> = {
  '==': areEqual,
  '!=': (left, right) => !areEqual(left, right),
  in: isMember,
  '<': createOrdering((order) => order < 0),
  '<=': createOrdering((order) => order <= 0),
  '>': createOrdering((order) => order > 0),
  '>=': createOrdering((order) => order >= 0),
};
