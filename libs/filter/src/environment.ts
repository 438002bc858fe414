// cel-js parses and type-checks filters. It does not evaluate them, because it cannot limit an evaluation's cost.
import { Environment } from '@marcbachmann/cel-js';
import { MAX_AST_DEPTH, MAX_AST_NODES } from './limits.ts';

export const INPUT_VARIABLES = ['type', 'tenant', 'data'];

/** Separates a filter's variables from CEL's own identifiers, which include `type`. */
export const toCheckerName = (variable: string) => `v_${variable}`;

/** Parses the source that a user wrote. */
export const parser = new Environment({ limits: { maxAstNodes: MAX_AST_NODES, maxDepth: MAX_AST_DEPTH } });

/** Type-checks a filter whose variables are renamed by `toCheckerName`. */
export const typeChecker = new Environment({
  homogeneousAggregateLiterals: false,
  limits: { maxDepth: 4 * MAX_AST_NODES },
})
  .registerVariable(toCheckerName('type'), 'string')
  .registerVariable(toCheckerName('tenant'), 'string')
  .registerVariable(toCheckerName('data'), 'dyn');

export const DOUBLE_ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

// CEL reads every JSON number as a double, so `data.total + 1` needs these overloads.
for (const [operator, apply] of Object.entries(DOUBLE_ARITHMETIC)) {
  const applyMixed = (left: number | bigint, right: number | bigint) => apply(Number(left), Number(right));
  typeChecker.registerOperator(`double ${operator} int: double`, applyMixed);
  typeChecker.registerOperator(`int ${operator} double: double`, applyMixed);
}

// Standard conversions that cel-js lacks. Only their signatures are used.
const TIMESTAMP = 'google.protobuf.Timestamp';
for (const signature of [
  'int(uint): int',
  `int(${TIMESTAMP}): int`,
  `string(${TIMESTAMP}): string`,
  `timestamp(${TIMESTAMP}): ${TIMESTAMP}`,
]) {
  typeChecker.registerFunction(signature, (value: unknown) => value);
}
