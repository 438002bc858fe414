import type { ASTNode } from '@marcbachmann/cel-js';
import { Compiler } from './compiler.ts';
import { resetCostLimit } from './cost.ts';
import { estimateCost } from './cost-estimate.ts';
import { parser } from './environment.ts';
import { FilterError, MAX_FILTER_LENGTH } from './limits.ts';
import { PatternSet } from './patterns.ts';
import { checkTypes } from './type-check.ts';
import { EvaluationError, getErrorSummary } from './values.ts';

export interface FilterInput {
  type: string;
  tenant: string;
  data: unknown;
  /** The size of the event's body, which sets the cost limit. */
  bodyBytes: number;
}

/** `error` is the evaluation error, such as a missing field. The event then does not match. */
export interface FilterSampleResult {
  matches: boolean;
  error: string | null;
}

// PostgreSQL cannot store NUL or an unpaired surrogate.
const UNSTORABLE = /\p{Cs}|(?![\t\r\n])\p{Cc}/u;

function parseFilter(source: string): ASTNode {
  if (source.trim() === '') throw new FilterError('the filter is empty');
  if (source.length > MAX_FILTER_LENGTH) {
    throw new FilterError(
      `a filter must have at most ${MAX_FILTER_LENGTH} characters, but has ${source.length}`,
    );
  }
  if (UNSTORABLE.test(source)) {
    throw new FilterError('a filter must not contain control characters or unpaired surrogates');
  }
  try {
    return parser.parse(source).ast;
  } catch (error) {
    const start = (error as { range?: { start: number } }).range?.start;
    throw new FilterError(
      getErrorSummary(error) + (start === undefined ? '' : ` (at character ${start + 1})`),
    );
  }
}

function compileExpression(source: string): (input: FilterInput) => unknown {
  const ast = parseFilter(source);
  checkTypes(ast);
  const patterns = new PatternSet();
  const evaluate = new Compiler(patterns).compile(ast);
  return ({ type, tenant, data, bodyBytes }) => {
    resetCostLimit(bodyBytes);
    try {
      return evaluate([type, tenant, data]);
    } catch (error) {
      return new EvaluationError(getErrorSummary(error));
    } finally {
      patterns.clearLazyDfas();
    }
  };
}

/** `error` means that evaluation failed, for example on a missing field or at the cost limit. */
export type FilterResult = 'match' | 'no_match' | 'error';
export type FilterEvaluator = (input: FilterInput) => FilterResult;

/** Compiles a CEL condition, or throws FilterError. The evaluator never throws, and its cost is bounded. */
export function createFilterEvaluator(source: string): FilterEvaluator {
  const evaluate = compileExpression(source);
  return (input) => {
    const value = evaluate(input);
    if (typeof value !== 'boolean') return 'error';
    return value ? 'match' : 'no_match';
  };
}

/** Evaluates a filter on a sample. Throws FilterError if `source` does not compile. */
export function evaluateFilterOnSample(source: string, input: FilterInput): FilterSampleResult {
  const result = compileExpression(source)(input);
  if (typeof result === 'boolean') return { matches: result, error: null };
  const error =
    result instanceof EvaluationError ? result.message : 'the filter evaluated to neither true nor false';
  return { matches: false, error };
}

/** Returns the estimated steps of a filter that compiles, on an event with lists of 30 items. */
export function estimateFilterCost(source: string): number {
  return estimateCost(parseFilter(source));
}
