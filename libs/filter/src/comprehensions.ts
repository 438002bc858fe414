import { chargeCost } from './cost.ts';
import { EvaluationError, getMapKeys, isMap } from './values.ts';

/** Evaluates one AST node. `variables` contains the inputs, followed by the item of each enclosing comprehension. */
export type Evaluator = (variables: unknown[]) => unknown;

export interface Comprehension {
  range: Evaluator;
  /** The index of the current item in `variables`. */
  variableIndex: number;
  stepsPerItem: number;
  condition: Evaluator;
}

const NOT_A_BOOL = new EvaluationError('a condition must be true or false');
const NOT_ITERABLE = new EvaluationError('a comprehension requires a list or a map');

/** Returns the error for a condition whose value is not a bool. */
export const toConditionError = (value: unknown) => (value instanceof EvaluationError ? value : NOT_A_BOOL);

function getItems(range: unknown): unknown[] | EvaluationError {
  if (Array.isArray(range) || range instanceof EvaluationError) return range;
  return isMap(range) ? getMapKeys(range) : NOT_ITERABLE;
}

/** `exists` short-circuits on true and `all` on false, even if other items evaluate to errors. */
export function createQuantifier(
  { range, variableIndex, stepsPerItem, condition }: Comprehension,
  shortCircuitValue: boolean,
): Evaluator {
  return (variables) => {
    const items = getItems(range(variables));
    if (items instanceof EvaluationError) return items;
    let firstError: EvaluationError | undefined;
    for (const item of items) {
      chargeCost(stepsPerItem);
      variables[variableIndex] = item;
      const result = condition(variables);
      if (result === shortCircuitValue) return shortCircuitValue;
      if (result !== !shortCircuitValue) firstError ??= toConditionError(result);
    }
    return firstError ?? !shortCircuitValue;
  };
}

/** Applies `transform` to each item that satisfies the condition. The first error becomes the result. */
export function createSelection(
  { range, variableIndex, stepsPerItem, condition }: Comprehension,
  transform: Evaluator,
): Evaluator {
  return (variables) => {
    const items = getItems(range(variables));
    if (items instanceof EvaluationError) return items;
    const selected = [];
    for (const item of items) {
      chargeCost(stepsPerItem);
      variables[variableIndex] = item;
      const result = condition(variables);
      if (result === false) continue;
      const value = result === true ? transform(variables) : toConditionError(result);
      if (value instanceof EvaluationError) return value;
      selected.push(value);
    }
    return selected;
  };
}
