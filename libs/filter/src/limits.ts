export const MAX_FILTER_LENGTH = 2000;
export const MAX_AST_NODES = 500;
export const MAX_AST_DEPTH = 32;
/** The total instruction count of one filter's compiled regular expressions. */
export const MAX_PATTERN_INSTRUCTIONS = 1000;
/** The total estimated cost, in steps, of the filters of one tenant or app. */
export const MAX_TOTAL_FILTER_COST = 50_000;

/** The reason that a filter does not compile. */
export class FilterError extends Error {
  override readonly name = 'FilterError';
}
