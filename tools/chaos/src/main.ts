import { mkdtemp, rm } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { FAULT_NAMES } from './faults/plan.ts';
import { formatReport, hasPassed } from './report.ts';
import { runChaos, type RunOptions } from './run.ts';

const createIntegerParser = (max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Expected an integer from 0 to ${max}.`);
};

const options = program
  .name('npm run chaos --')
  .description('Runs Aviso under load and faults, and checks that nothing is lost or misdelivered.')
  .option('--seed <number>', 'determines the faults and the responses', createIntegerParser(2 ** 32), 1)
  .option('--faults <count>', 'number of faults to inject', createIntegerParser(2_000), 300)
  .option(
    '--deliveries <count>',
    'minimum number of deliveries; the load lasts as long as the faults',
    createIntegerParser(5_000_000),
    2_000_000,
  )
  .addOption(new Option('--only <faults...>', 'inject only these faults').choices(FAULT_NAMES))
  .option('--plant-loss', 'drop one delivery deliberately, which must fail the run')
  .option('--json', 'print the report as JSON')
  .parse()
  .opts<RunOptions & { json?: boolean }>();

// The `exit` event terminates the child processes, and a signal's default action would skip it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

const directory = await mkdtemp(join(tmpdir(), 'aviso-chaos-'));
console.error(`Data and logs are in ${directory}, which is removed if the run passes.`);
// The timestamp correlates a line with the services' logs.
const log = (message: string) => console.error(`${new Date().toISOString()} ${message}`);
const report = await runChaos(options, directory, log);
console.log(options.json ? JSON.stringify(report) : formatReport(report));
if (hasPassed(report)) await rm(directory, { recursive: true });
else process.exitCode = 1;
