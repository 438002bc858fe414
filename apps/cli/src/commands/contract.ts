import { stringify } from 'yaml';
import { type Contract, ContractError, loadContracts, toAsyncApi } from '#lib/contract';
import { CommandError } from '../command-error.ts';

/** Validates each file separately, so that an invalid one does not hide the errors in the others. */
export function checkContracts(references: string[]): void {
  const errorMessages: string[] = [];
  for (const reference of references) {
    try {
      console.log(formatSummary(loadContracts([reference]).all[0]!));
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      errorMessages.push(error.message);
    }
  }
  if (errorMessages.length > 0) throw new CommandError(errorMessages.join('\n'));
  // Checks that names and topics are unique across the contracts.
  loadContracts(references);
}

export function printAsyncApi(reference: string, format: 'json' | 'yaml'): void {
  const document = toAsyncApi(loadContracts([reference]).all[0]!);
  process.stdout.write(
    format === 'json'
      ? `${JSON.stringify(document, null, 2)}\n`
      : stringify(document, { aliasDuplicateObjects: false }),
  );
}

function formatDuration(milliseconds: number): string {
  const rounded = Temporal.Duration.from({ milliseconds }).round({ largestUnit: 'days' });
  return new Intl.DurationFormat('en', { style: 'narrow' }).format(rounded);
}

function formatSummary(contract: Contract): string {
  const { name, topics, catalog, signature, timeoutMs, retry, log, testType } = contract;
  const rows = {
    Topics: topics.join(', '),
    Events: `${catalog.entries.length} in the catalog, ${catalog.open ? 'and any other type' : 'and no others'}`,
    Headers: [...contract.headerNames].join(', '),
    Signature: `HMAC-${signature.hash.toUpperCase()} of ${signature.content}`,
    Body: contract.renderExampleBody(catalog.entries[0]?.type ?? testType),
    Timeout: formatDuration(timeoutMs),
    Retries: retry.delaysMs.map(formatDuration).join(', ') || 'none',
    Log: formatDuration(log.retentionMs),
  };
  return [
    `${name} is valid`,
    ...Object.entries(rows).map(([label, text]) => `  ${label.padEnd(10)} ${text}`),
  ].join('\n');
}
