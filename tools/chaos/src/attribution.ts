// The rules that decide which losses, duplicates and inversions an injected fault explains.
import { isHttpEvent } from './events.ts';
import type { Injection } from './faults/fault.ts';
import type { Inversion, LedgerEntry } from './ledger.ts';

/** Upper bound on the time from a request's arrival to the commit of its result. */
const RESULT_COMMIT_MS = 2000;
/** Upper bound on the time for which a dispatcher sends rows that it read from the former primary. */
const STALE_PREFETCH_MS = 1500;

/** Returns the injection whose standby or backup never had `event`, an acknowledged HTTP publish. */
export function findUnreplicatedCause(event: number, injections: Injection[]): Injection | undefined {
  if (!isHttpEvent(event)) return undefined;
  return injections.find(
    ({ rewind }) =>
      rewind && event >= rewind.unreplicatedEvents.start && event < rewind.unreplicatedEvents.end,
  );
}

/** Returns the injections during which the delivery was in progress. */
export function findOverlapping(entry: LedgerEntry, injections: Injection[]): Injection[] {
  return injections.filter(
    ({ startedAt, endedAt }) => startedAt <= entry.lastRequestAt && endedAt >= entry.firstRequestAt,
  );
}

/** Returns the rewinds that can have undone a result of the delivery. Each explains one duplicate. */
export function findUndoingRewinds(entry: LedgerEntry, injections: Injection[]): Injection[] {
  return injections.filter(
    ({ rewind }) =>
      rewind &&
      entry.firstRequestAt <= rewind.switchedAt + STALE_PREFETCH_MS &&
      entry.completedAt >= rewind.cutoffAt - RESULT_COMMIT_MS &&
      entry.lastRequestAt >= rewind.switchedAt,
  );
}

/** Whether every overtaken event had been lost in a rewind by then, or is absent from the upstream topic. */
export function isInversionExplained(
  { overtakenEvents, receivedAt }: Inversion,
  injections: Injection[],
  isUnwritten: (event: number) => boolean,
): boolean {
  return overtakenEvents.every((event) => {
    const rewind = findUnreplicatedCause(event, injections)?.rewind;
    return rewind ? rewind.switchedAt <= receivedAt : isUnwritten(event);
  });
}
