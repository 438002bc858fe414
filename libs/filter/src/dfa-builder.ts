// Builds every state of an re2js DFA in advance. The interfaces describe internals of the pinned re2js version.

interface DfaState {
  nfaStates: ArrayLike<number>;
  isMatch: boolean;
  /** The transitions of an unanchored search, by character class. */
  next: (DfaState | null)[] | null;
}

export interface Dfa {
  prog: { inst: { runes: ArrayLike<number> | null; matchRune(codePoint: number): boolean }[] };
  /** The first code point of each character class after class 0. */
  classBounds: Int32Array;
  numClasses: number;
  stateBudget: number;
  start(input: { context(): number }, position: number): DfaState | null;
  step(state: DfaState, classIndex: number, codePoint: number, anchor: number): DfaState | null;
  makeState(...args: unknown[]): DfaState;
  clearCache(): void;
}

/** The NFA states that one filter's DFAs may visit while they are built. A list of 30 keywords needs half. */
const MAX_BUILD_WORK = 500_000;
const WORK_PER_TRANSITION = 10;
const EMPTY_BEGIN_TEXT = 0x04;
const UNANCHORED = 0;
const END_OF_TEXT = -1;

const getFirstCodePoint = (dfa: Dfa, classIndex: number) => dfa.classBounds[classIndex - 1] ?? 0;

/** Groups the classes that no instruction distinguishes. `\pL` alone has over 1,000 classes in two groups. */
function groupEquivalentClasses(dfa: Dfa): number[][] {
  const instructions = dfa.prog.inst.filter(({ runes }) => runes?.length);
  const classIndexes = Array.from({ length: dfa.numClasses }, (_, classIndex) => classIndex);
  const groups = Map.groupBy(classIndexes, (classIndex) => {
    const codePoint = getFirstCodePoint(dfa, classIndex);
    const isWordCharacter = /\w/.test(String.fromCodePoint(Math.min(codePoint, 0x80)));
    const matches = instructions.map((instruction) => Number(instruction.matchRune(codePoint)));
    return `${codePoint === 0x0a} ${isWordCharacter} ${matches.join('')}`;
  });
  return [...groups.values()];
}

export class DfaBuilder {
  #remainingWork = MAX_BUILD_WORK;

  /** Returns false if the DFA exceeds the remaining work or re2js's memory limit. */
  tryBuild(dfa: Dfa): boolean {
    const groups = groupEquivalentClasses(dfa);
    // Set iteration also visits the states that the loop adds.
    const states = new Set([dfa.start({ context: () => EMPTY_BEGIN_TEXT }, 0)]);
    for (const state of states) {
      if (state === null) return false;
      // A search ends at its first matching state.
      if (state.isMatch) continue;
      this.#remainingWork -= groups.length * (WORK_PER_TRANSITION + state.nfaStates.length);
      if (this.#remainingWork < 0 || dfa.step(state, dfa.numClasses, END_OF_TEXT, UNANCHORED) === null)
        return false;
      for (const group of groups) {
        const nextState = dfa.step(state, group[0]!, getFirstCodePoint(dfa, group[0]!), UNANCHORED);
        for (const classIndex of group) state.next![classIndex] = nextState;
        states.add(nextState);
      }
    }
    return true;
  }
}
