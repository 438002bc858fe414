export {
  createFilterEvaluator,
  estimateFilterCost,
  type FilterEvaluator,
  type FilterResult,
  type FilterInput,
  type FilterSampleResult,
  evaluateFilterOnSample,
} from './filter.ts';
export { FilterError, MAX_FILTER_LENGTH, MAX_TOTAL_FILTER_COST } from './limits.ts';
