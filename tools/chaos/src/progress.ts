import { findUnreplicatedCause, isInversionExplained } from './attribution.ts';
import { ENDPOINTS_PER_TENANT, getEventTenant, isOrdered } from './events.ts';
import type { Injection } from './faults/fault.ts';
import type { Ledger } from './ledger.ts';

export const toSeconds = (milliseconds: number) => Math.round(milliseconds / 100) / 10;

/** Logs each round, with what the ledger already suggests. Only the final audit decides the result. */
export class ProgressLogger {
  private duplicateCount = 0;
  private inversionCount = 0;
  private checkedEventCount = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly injections: Injection[],
    private readonly faultCount: number,
    private readonly log: (message: string) => void,
  ) {}

  /** Every event before `firstEvent`, the first of the round, should have arrived. */
  logRound(round: Injection[], firstEvent: number): void {
    const { ledger, injections, log } = this;
    const { startedAt, endedAt, recoveryMs, fault } = round[0]!;
    const duplicateCount = ledger.duplicateCount - this.duplicateCount;
    const details = [`${toSeconds(endedAt - startedAt)} s`];
    if (recoveryMs !== undefined) details.push(`recovered in ${toSeconds(recoveryMs)} s`);
    if (duplicateCount > 0) details.push(`${duplicateCount} duplicates`);
    const totals = `${injections.length}/${this.faultCount} faults, ${ledger.deliveryCount} deliveries`;
    log(`${totals}: ${round.map((injection) => injection.fault.name).join(' ')} (${details.join(', ')})`);

    if ((recoveryMs ?? 0) > (fault.recoveryTargetMs ?? Infinity))
      log(`FINDING: recovery exceeded its target of ${toSeconds(fault.recoveryTargetMs!)} s`);
    if (duplicateCount > 0 && !round.some(({ fault, rewind }) => fault.mayLoseResults || rewind))
      log('SUSPECTED: duplicates without a crash or a rewind');
    const inversion = ledger.inversions
      .slice(this.inversionCount)
      .find((candidate) => !isInversionExplained(candidate, injections, () => false));
    if (inversion) log(`SUSPECTED: inversion ${JSON.stringify(inversion)}`);
    const missing = this.findMissingDeliveries(firstEvent);
    if (missing.length > 0) log(`SUSPECTED: ${missing.length} deliveries are missing, first ${missing[0]}`);
    this.duplicateCount = ledger.duplicateCount;
    this.inversionCount = ledger.inversions.length;
  }

  private findMissingDeliveries(endEvent: number): string[] {
    const missing: string[] = [];
    for (; this.checkedEventCount < endEvent; this.checkedEventCount++) {
      const event = this.checkedEventCount;
      for (let index = 0; index < ENDPOINTS_PER_TENANT; index++) {
        const endpoint = getEventTenant(event) * ENDPOINTS_PER_TENANT + index;
        if (isOrdered(endpoint) || this.ledger.findEntry(endpoint, event)) continue;
        if (!findUnreplicatedCause(event, this.injections))
          missing.push(`event ${event} to endpoint ${endpoint}`);
      }
    }
    return missing;
  }
}
