import Sequencer from '@jest/test-sequencer';

const LONGEST_SUITES = /tests\/(chaos|portal|conformance|kafka|cli)\//;

/** Starts the longest suites first, which Jest does only with cached durations. */
export default class LongestFirstSequencer extends Sequencer {
  sort(tests) {
    const { longest = [], rest = [] } = Object.groupBy(super.sort(tests), ({ path }) =>
      LONGEST_SUITES.test(path) ? 'longest' : 'rest',
    );
    return [...longest, ...rest];
  }
}
