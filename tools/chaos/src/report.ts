import type { Audit } from './audit.ts';
import { ENDPOINTS_PER_TENANT } from './events.ts';
import type { Injection } from './faults/fault.ts';
import type { Ledger } from './ledger.ts';
import { toSeconds } from './progress.ts';

interface RunResult {
  seed: number;
  durationMs: number;
  eventCount: number;
  injections: Injection[];
  ledger: Ledger;
  audit: Audit;
  errors: string[];
}

export type Report = ReturnType<typeof createReport>;

export function createReport({ seed, durationMs, eventCount, injections, ledger, audit, errors }: RunResult) {
  const byFault = [...Map.groupBy(injections, ({ fault }) => fault)].map(([fault, faultInjections]) => {
    const times = faultInjections.flatMap(({ recoveryMs }) => recoveryMs ?? []).sort((a, b) => a - b);
    const recovery = times.length > 0 && {
      medianS: toSeconds(times[times.length >> 1]!),
      worstS: toSeconds(times.at(-1)!),
      targetS: toSeconds(fault.recoveryTargetMs!),
    };
    const duplicates = audit.duplicatesByFault.get(fault.name) ?? 0;
    return { name: fault.name, count: faultInjections.length, duplicates, recovery: recovery || null };
  });
  const invalidCounts = Object.entries(ledger.invalidCounts).filter(([, count]) => count > 0);
  return {
    seed,
    seconds: Math.round(durationMs / 1000),
    faults: injections.length,
    deliveries: eventCount * ENDPOINTS_PER_TENANT,
    /** Each must be 0. */
    findings: {
      ...audit.findings,
      invalidRequests: invalidCounts.reduce((sum, [, count]) => sum + count, 0),
    },
    explained: audit.explained,
    byFault: byFault.sort((a, b) => a.name.localeCompare(b.name)),
    problems: [
      ...errors,
      ...audit.examples,
      ...invalidCounts.map(([field, count]) => `${count} requests had a wrong ${field}`),
    ],
  };
}

export function hasPassed({ findings, problems, byFault }: Report): boolean {
  return (
    problems.length === 0 &&
    Object.values(findings).every((count) => count === 0) &&
    byFault.every(({ recovery }) => !recovery || recovery.worstS <= recovery.targetS)
  );
}

/** Returns Markdown. */
export function formatReport(report: Report): string {
  const { seed, seconds, faults, deliveries, findings, explained, byFault, problems } = report;
  const formatRow = (...cells: (string | number)[]) => `| ${cells.join(' | ')} |`;
  const formatHeader = (...titles: string[]) => [
    '',
    formatRow(...titles),
    formatRow(...titles.map(() => '---')),
  ];
  return [
    `${hasPassed(report) ? 'Passed' : 'FAILED'}: seed ${seed}, ${faults} faults and ${deliveries} deliveries in ${seconds} s.`,
    ...formatHeader('Fails the run', 'Count'),
    formatRow('Lost deliveries', findings.lost),
    formatRow('Requests with a wrong recipient, signature, body or id', findings.invalidRequests),
    formatRow('Inversions at ordered endpoints', findings.inversions),
    formatRow('Log rows that contradict the ledger', findings.logMismatches),
    formatRow('Unexplained duplicates', findings.unexplainedDuplicates),
    ...formatHeader('Explained', 'Count'),
    formatRow('Deliveries of HTTP publishes that a standby or backup never had', explained.unreplicated),
    formatRow("Deliveries of events that the run's producer never wrote", explained.unwritten),
    formatRow('Inversions past one of those events', explained.inversions),
    formatRow('Duplicates after a rewind', explained.rewindDuplicates),
    formatRow('Duplicates after a dispatcher crash or a database outage', explained.crashDuplicates),
    formatRow('Duplicates after a logged timeout', explained.timeoutDuplicates),
    ...formatHeader('Fault', 'Count', 'Duplicates', 'Recovery: median, worst, target (s)'),
    ...byFault.map(({ name, count, duplicates, recovery }) =>
      formatRow(`\`${name}\``, count, duplicates, recovery ? Object.values(recovery).join(', ') : ''),
    ),
    '',
    ...problems,
  ].join('\n');
}
