// Cost is counted in steps instead of time, so that a result never depends on the machine's load.
// One step is about the time that one AST node takes.

/** The cost limit of one evaluation is this, plus one step for each byte of the event's body. */
export const BASE_COST_LIMIT = 10_000;
/** Enumerating the keys of a large object is slow. */
export const STEPS_PER_KEY = 8;
const CHARACTERS_PER_STEP = 8;

const COST_LIMIT_EXCEEDED = new Error('the filter exceeds its cost limit on this event');

// Module state is safe here, because evaluation is synchronous.
let remainingSteps = 0;

/** The limit grows with `bodyBytes`, as the cost of parsing and sending the event does. */
export function resetCostLimit(bodyBytes: number): void {
  remainingSteps = BASE_COST_LIMIT + bodyBytes;
}

export function chargeCost(steps: number): void {
  remainingSteps -= steps;
  if (!(remainingSteps >= 0)) throw COST_LIMIT_EXCEEDED;
}

/** Charges for a native comparison or copy of a string or bytes. */
export function chargeStringCost({ length }: string | Uint8Array): void {
  chargeCost(length / CHARACTERS_PER_STEP);
}
