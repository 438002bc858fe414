import { getPercentile, type Measurements, THROUGHPUT_LABEL } from './measurements.ts';

/** Each round's measurements, by sender name. */
export type ScenarioResults = Map<string, Measurements[]>;

/** Returns the median of each measurement, but the maximum of those that must be 0. */
export function summarizeRounds(rounds: Measurements[]): Measurements {
  return Object.fromEntries(
    Object.keys(rounds[0]!).map((label) => {
      const values = rounds.map((round) => round[label]!);
      return [label, getPercentile(values, label === 'lost' || label === 'duplicates' ? 1 : 0.5)];
    }),
  );
}

function formatNumber(value = Number.NaN): string {
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });
}

/** Returns a row for each measurement and a column for each sender, of which Aviso is the first. */
export function formatResults(results: ScenarioResults): string {
  const roundsBySender = [...results.values()];
  const summaries = roundsBySender.map(summarizeRounds);
  const rows = [['', ...results.keys()]];
  const addRow = (label: string, values: (number | undefined)[]) =>
    rows.push([label, ...values.map(formatNumber)]);
  for (const label of Object.keys(summaries[0]!))
    addRow(
      label,
      summaries.map((summary) => summary[label]),
    );

  const throughput = summaries[0]![THROUGHPUT_LABEL];
  if (throughput && roundsBySender[0]!.length > 1) {
    for (const index of roundsBySender[0]!.keys()) {
      const values = roundsBySender.map((rounds) => rounds[index]![THROUGHPUT_LABEL]);
      addRow(`${THROUGHPUT_LABEL} in round ${index + 1}`, values);
    }
  }
  if (throughput && summaries.length > 1) {
    const ratios = summaries.map((summary) => throughput / summary[THROUGHPUT_LABEL]!);
    addRow("Aviso's throughput over this one", ratios);
  }
  return rows
    .map(([label, ...cells]) => label!.padEnd(36) + cells.map((cell) => cell.padStart(12)).join(''))
    .join('\n');
}
