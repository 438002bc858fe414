// `matches()` uses RE2, which takes linear time. JavaScript's own engine can take exponential time.
//
// re2js builds a DFA lazily and has no option that limits this work, so this file uses its internals. What a
// search costs must not depend on earlier events. So a DFA is either built completely before its first search,
// or it is empty at the start of each evaluation, which is then charged for the states that it adds.
import type { ASTNode } from '@marcbachmann/cel-js';
import { RE2JS } from 're2js';
import { chargeCost } from './cost.ts';
import { type Dfa, DfaBuilder } from './dfa-builder.ts';
import { FilterError, MAX_PATTERN_INSTRUCTIONS } from './limits.ts';

const STEPS_PER_SEARCH = 15;
const STEPS_PER_CHARACTER = 0.75;
const STEPS_PER_TRANSITION = 20;
const STEPS_PER_NFA_STATE = 2;

/** The regular expressions of one filter. */
export class PatternSet {
  #instructionCount = 0;
  readonly #unbuiltDfas: Dfa[] = [];
  readonly #lazyDfas: Dfa[] = [];

  compilePattern(node: ASTNode | undefined): (text: string) => boolean {
    const pattern = parsePattern(node);
    this.#instructionCount += pattern.programSize();
    if (this.#instructionCount > MAX_PATTERN_INSTRUCTIONS) {
      throw new FilterError(
        `the patterns of matches() are too large: the limit is ${MAX_PATTERN_INSTRUCTIONS} RE2 instructions; use smaller repeat counts`,
      );
    }
    // The one-pass engine for anchored patterns is five times slower than the DFA.
    Object.assign(pattern.re2Input, { onepass: null });
    this.#unbuiltDfas.push(pattern.re2Input.dfa as unknown as Dfa);

    return (text) => {
      if (this.#unbuiltDfas.length > 0) this.#buildDfas();
      chargeCost(STEPS_PER_SEARCH + text.length * STEPS_PER_CHARACTER);
      return pattern.test(text);
    };
  }

  /** Call after each evaluation. */
  clearLazyDfas(): void {
    for (const dfa of this.#lazyDfas) dfa.clearCache();
  }

  /** Builds in source order, so that the same patterns fit the builder's limit whichever one runs first. */
  #buildDfas(): void {
    const builder = new DfaBuilder();
    for (const dfa of this.#unbuiltDfas.splice(0)) {
      if (builder.tryBuild(dfa)) continue;
      chargeForTransitions(dfa);
      this.#lazyDfas.push(dfa);
    }
  }
}

function chargeForTransitions(dfa: Dfa): void {
  // The cost limit bounds memory. At its own memory limit, re2js would switch to an engine that is not charged.
  dfa.stateBudget = Infinity;
  dfa.clearCache();
  const makeState = dfa.makeState.bind(dfa);
  dfa.makeState = (...args) => {
    const state = makeState(...args);
    chargeCost(STEPS_PER_TRANSITION + STEPS_PER_NFA_STATE * state.nfaStates.length + dfa.numClasses / 4);
    return state;
  };
}

export function parsePattern(node: ASTNode | undefined): RE2JS {
  if (node?.op !== 'value' || typeof node.args !== 'string') {
    throw new FilterError('the pattern of matches() must be a quoted string');
  }
  try {
    return RE2JS.compile(node.args);
  } catch (error) {
    throw new FilterError(`the pattern of matches() must have RE2 syntax: ${(error as Error).message}`);
  }
}
