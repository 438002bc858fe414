import {
  findOverlapping,
  findUndoingRewinds,
  findUnreplicatedCause,
  isInversionExplained,
} from './attribution.ts';
import { CONTRACT } from './contract.ts';
import { ENDPOINT_COUNT, getEndpointTenant, isHttpEvent, TENANT_COUNT } from './events.ts';
import type { Injection } from './faults/fault.ts';
import type { ExpectedStatus, Ledger, LedgerEntry } from './ledger.ts';

export interface LogRow {
  webhookId: string;
  status: string;
  attemptCount: number;
  responseCount: number;
  timeoutCount: number;
}

export interface AuditInput {
  ledger: Ledger;
  eventCount: number;
  injections: Injection[];
  readLog: (endpoint: number) => Promise<LogRow[]>;
  readUpstreamEvents: () => Promise<Set<number>>;
}

const MAX_EXAMPLES_PER_FINDING = 5;

/** `unloggedResponses` is the number of the receiver's responses that the log may lack. */
function isConsistent(row: LogRow, entry: LedgerEntry, status: ExpectedStatus, unloggedResponses: number) {
  return (
    row.status === status &&
    (status === 'dead'
      ? row.attemptCount === CONTRACT.retry.delays.length + 1
      : entry.completedAt < Infinity) &&
    row.responseCount <= entry.responseCount &&
    row.responseCount >= entry.responseCount - unloggedResponses
  );
}

/** Compares the acknowledged events, the ledger and Aviso's log, delivery by delivery. */
export class Audit {
  /** Each must be 0. */
  readonly findings = { lost: 0, inversions: 0, logMismatches: 0, unexplainedDuplicates: 0 };
  readonly explained = {
    /** Incomplete deliveries of HTTP publishes that a standby or a backup never had. */
    unreplicated: 0,
    /** Deliveries of events that the load generator's producer acknowledged but never wrote. */
    unwritten: 0,
    inversions: 0,
    crashDuplicates: 0,
    rewindDuplicates: 0,
    /** Retries after a logged timeout, where the receiver's response was late. */
    timeoutDuplicates: 0,
  };
  readonly duplicatesByFault = new Map<string, number>();
  readonly examples: string[] = [];
  /** Read at the first missing Kafka event, since it takes long. */
  private upstreamEvents: Set<number> | undefined;

  private constructor(private readonly input: AuditInput) {}

  static async run(input: AuditInput): Promise<Audit> {
    const audit = new Audit(input);
    for (let endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) await audit.checkEndpoint(endpoint);
    audit.checkInversions();
    return audit;
  }

  private async checkEndpoint(endpoint: number): Promise<void> {
    const { ledger, eventCount, injections, readLog } = this.input;
    const rowsById = Map.groupBy(await readLog(endpoint), (row) => row.webhookId);
    for (let event = getEndpointTenant(endpoint); event < eventCount; event += TENANT_COUNT) {
      const entry = ledger.findEntry(endpoint, event);
      const webhookId = entry && ledger.webhookIds[event];
      const rows = rowsById.get(webhookId ?? '') ?? [];
      rowsById.delete(webhookId ?? '');
      const isUnreplicated = rows.length === 0 && findUnreplicatedCause(event, injections) !== undefined;
      if (isUnreplicated && (entry?.completedAt ?? Infinity) === Infinity) this.explained.unreplicated++;
      if (entry) {
        const unloggedResponses = this.checkDuplicates(entry, rows[0]);
        if (!isUnreplicated) this.checkLog(entry, rows, unloggedResponses);
      } else if (!isUnreplicated) {
        if (!isHttpEvent(event)) this.upstreamEvents ??= await this.readUpstreamEvents();
        if (this.isUnwritten(event)) this.explained.unwritten++;
        else this.addFinding('lost', `event ${event} to endpoint ${endpoint}`);
      }
    }
    for (const webhookId of rowsById.keys())
      this.addFinding(
        'logMismatches',
        `${webhookId} is logged for endpoint ${endpoint} but was not received`,
      );
  }

  /** Returns the number of responses that the log may lack. */
  private checkDuplicates(entry: LedgerEntry, row: LogRow | undefined): number {
    const { injections } = this.input;
    const crash = findOverlapping(entry, injections).find(({ fault }) => fault.mayLoseResults);
    const rewinds = findUndoingRewinds(entry, injections);
    const lateResponses = Math.max((row?.timeoutCount ?? 0) - entry.hangCount, 0);
    let remaining = entry.duplicateCount;
    const attribute = (kind: keyof Audit['explained'], maxCount: number, cause?: Injection) => {
      const count = Math.min(remaining, maxCount);
      remaining -= count;
      this.explained[kind] += count;
      if (cause)
        this.duplicatesByFault.set(
          cause.fault.name,
          (this.duplicatesByFault.get(cause.fault.name) ?? 0) + count,
        );
    };
    for (const rewind of rewinds) attribute('rewindDuplicates', 1, rewind);
    if (crash) attribute('crashDuplicates', Infinity, crash);
    attribute('timeoutDuplicates', lateResponses);
    if (remaining > 0) this.addFinding('unexplainedDuplicates', this.describeEntry(entry), remaining);
    return crash || rewinds.length > 0 ? Infinity : lateResponses;
  }

  private checkLog(entry: LedgerEntry, rows: LogRow[], unloggedResponses: number): void {
    const status = this.input.ledger.getExpectedStatus(entry.endpoint, entry.event);
    if (rows.length !== 1 || !isConsistent(rows[0]!, entry, status, unloggedResponses))
      this.addFinding('logMismatches', `${this.describeEntry(entry)}, logged ${JSON.stringify(rows)}`);
  }

  private checkInversions(): void {
    const { ledger, injections } = this.input;
    for (const inversion of ledger.inversions) {
      if (isInversionExplained(inversion, injections, (event) => this.isUnwritten(event)))
        this.explained.inversions++;
      else this.addFinding('inversions', JSON.stringify(inversion));
    }
  }

  /** An incomplete read would excuse real losses, so it must contain every Kafka event that was received. */
  private async readUpstreamEvents(): Promise<Set<number>> {
    const events = await this.input.readUpstreamEvents();
    const unreadEvent = this.input.ledger.webhookIds.findIndex(
      (webhookId, event) => webhookId !== undefined && !isHttpEvent(event) && !events.has(event),
    );
    if (unreadEvent >= 0)
      throw new Error(`Event ${unreadEvent} was received, but was not read back from the topic`);
    return events;
  }

  private isUnwritten(event: number): boolean {
    return !isHttpEvent(event) && this.upstreamEvents?.has(event) === false;
  }

  private describeEntry(entry: LedgerEntry): string {
    const faultNames = findOverlapping(entry, this.input.injections).map(({ fault }) => fault.name);
    return `during [${faultNames.join()}], received ${JSON.stringify(entry)}`;
  }

  private addFinding(kind: keyof Audit['findings'], example: string, count = 1): void {
    if (this.findings[kind] < MAX_EXAMPLES_PER_FINDING) this.examples.push(`${kind}: ${example}`);
    this.findings[kind] += count;
  }
}
