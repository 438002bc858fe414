// CEL values at run time: int is bigint, double is number, bytes is Uint8Array, and a map is a plain object.
import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { chargeCost, STEPS_PER_KEY } from './cost.ts';

/** CEL's error value. It is returned, because missing fields are common and a throw costs hundreds of steps. */
export class EvaluationError {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

export class Timestamp {
  readonly nanoseconds: bigint;

  constructor(nanosecondsSinceEpoch: bigint) {
    this.nanoseconds = nanosecondsSinceEpoch;
  }
}

/** The difference of two timestamps. */
export class Duration {
  readonly nanoseconds: bigint;

  constructor(nanoseconds: bigint) {
    this.nanoseconds = nanoseconds;
  }
}

/** Returns undefined if it has no overload for the operands' types. */
export type Operation = (first: unknown, second?: unknown, third?: unknown) => unknown;

/** A map literal keeps its keys under this symbol, since property names lose their types. */
export const TYPED_KEYS = Symbol('typedKeys');
export type CelMap = Record<string, unknown> & { [TYPED_KEYS]?: unknown[] };

export const INTEGER_OVERFLOW = new EvaluationError('integer overflow');
export const isInt64 = (value: bigint) => BigInt.asIntN(64, value) === value;

export function isMap(value: unknown): value is CelMap {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  // A plain object's prototype is the last in its chain, in any realm.
  return Object.getPrototypeOf(Object.getPrototypeOf(value)) === null;
}

export function getMapKeys(map: CelMap): unknown[] {
  const keys = map[TYPED_KEYS] ?? Object.keys(map);
  chargeCost(keys.length * STEPS_PER_KEY);
  return keys;
}

/** Returns the value of an int, uint or double, and undefined for any other type. */
export function toNumeric(value: unknown): number | bigint | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  return value instanceof UnsignedInt ? value.value : undefined;
}

/** Returns the property name of a map key or list index, or null if `value` cannot be one. */
export function toPropertyKey(value: unknown): string | null {
  const key = typeof value === 'string' || typeof value === 'boolean' ? value : toNumeric(value);
  if (key === undefined) return null;
  const name = String(key);
  chargeCost(2 + name.length / 2);
  return name;
}

export function getTypeName(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'number') return 'double';
  if (typeof value === 'bigint') return 'int';
  if (Array.isArray(value)) return 'list';
  if (value instanceof UnsignedInt) return 'uint';
  if (value instanceof Timestamp) return 'timestamp';
  if (value instanceof Duration) return 'duration';
  return isMap(value) ? 'map' : 'bytes';
}

/** Prefers cel-js's `summary`, because its `message` quotes the rewritten source instead of the user's. */
export const getErrorSummary = (error: unknown) =>
  (error as { summary?: string }).summary ?? (error as Error).message;
