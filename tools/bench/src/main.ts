import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Aviso } from './aviso.ts';
import { BareLoop } from './bare-loop.ts';
import { BenchmarkRun } from './benchmark-run.ts';
import { type ChartGroup, drawChart } from './chart.ts';
import { type Infrastructure, startInfrastructure } from './infrastructure.ts';
import { THROUGHPUT_LABEL } from './measurements.ts';
import { Outpost } from './outpost.ts';
import { Receiver } from './receiver.ts';
import type { Scenario } from './scenario.ts';
import { SCENARIOS } from './scenarios.ts';
import type { Sender } from './sender.ts';
import { formatResults, type ScenarioResults, summarizeRounds } from './summary.ts';

const USAGE = `Usage: npm run bench -- [scenario… | all] [options]

  --rounds N         Run each sender N times, interleaved, and report the medians (default 1)
  --size F           Scale the amount of work (default 1)
  --baseline DIR     Also run the built checkout of Aviso in DIR, on its own database and topics
  --outpost URL      Also drive the Outpost at URL, with --outpost-key KEY
  --outpost-pid PID  Outpost's process, for its CPU time and memory
  --chart FILE       Write an SVG of the throughputs that were compared with Outpost's

Scenarios (default: kafka):
${Object.entries(SCENARIOS)
  .map(([name, { description }]) => `  ${name.padEnd(19)}${description}`)
  .join('\n')}`;

/** Outpost gets less work, so that its run lasts about as long as Aviso's. */
const OUTPOST_SCALE = 0.15;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '1' },
    size: { type: 'string', default: '1' },
    baseline: { type: 'string' },
    outpost: { type: 'string' },
    'outpost-key': { type: 'string', default: '' },
    'outpost-pid': { type: 'string' },
    chart: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const [roundCount, scale] = [Number(values.rounds), Number(values.size)];
const scenarioNames = positionals.includes('all')
  ? Object.keys(SCENARIOS)
  : positionals.length > 0
    ? positionals
    : ['kafka'];

interface SenderFactory {
  createSender(receiver: Receiver): Sender;
  scale: number;
}

function findUsageError(): string | undefined {
  const unknownName = scenarioNames.find((name) => !Object.hasOwn(SCENARIOS, name));
  if (unknownName) return `Unknown scenario: ${unknownName}`;
  if (!(roundCount >= 1)) return `--rounds must be at least 1, but is ${values.rounds}`;
  if (!(scale > 0)) return `--size must be above 0, but is ${values.size}`;
  if (values.baseline !== undefined && !existsSync(join(values.baseline, 'apps/cli/dist/index.js')))
    return `--baseline must be a built checkout, but ${values.baseline} has no apps/cli/dist/index.js`;
  return undefined;
}

function getSenderFactories(scenario: Scenario, infrastructure: Infrastructure): SenderFactory[] {
  const { aviso = {}, bareLoopConcurrency } = scenario;
  const { baseline, outpost: url, 'outpost-key': key, 'outpost-pid': pid } = values;
  const factories: SenderFactory[] = (baseline ? [undefined, baseline] : [undefined]).map(
    (baselineDirectory) => ({
      createSender: (receiver) =>
        new Aviso(infrastructure, {
          ...(typeof aviso === 'function' ? aviso(receiver) : aviso),
          baselineDirectory,
        }),
      scale,
    }),
  );
  if (url && !scenario.avisoOnly && scenario.outpost) {
    const createSender = () => new Outpost({ url, key, pid: pid ? Number(pid) : undefined });
    factories.push({ createSender, scale: scale * OUTPOST_SCALE });
  }
  if (bareLoopConcurrency)
    factories.push({ createSender: () => new BareLoop(bareLoopConcurrency, infrastructure.tls.cert), scale });
  return factories;
}

async function runScenario(scenario: Scenario, infrastructure: Infrastructure): Promise<ScenarioResults> {
  const results: ScenarioResults = new Map();
  const factories = getSenderFactories(scenario, infrastructure);
  for (let round = 0; round < roundCount; round++) {
    // The order alternates, so that no sender always runs on the colder broker and database server.
    for (const factory of round % 2 === 0 ? factories : factories.toReversed()) {
      // The receiver is disposed of first, so that the sender does not wait for hanging requests.
      await using resources = new AsyncDisposableStack();
      using receiver = await Receiver.start(scenario.https ? infrastructure.tls : undefined);
      const sender = resources.use(factory.createSender(receiver));
      await sender.start?.();
      const measurements = await scenario.measure(new BenchmarkRun(sender as Aviso, receiver), factory.scale);
      results.getOrInsert(sender.name, []).push(measurements);
    }
  }
  return results;
}

const usageError = findUsageError();
if (values.help) console.log(USAGE);
else if (usageError) {
  console.error(`${usageError}\n\n${USAGE}`);
  process.exitCode = 2;
} else {
  await using resources = new AsyncDisposableStack();
  // The data can reach gigabytes, so an interrupted run deletes it too.
  process.once('SIGINT', () => void resources.disposeAsync().finally(() => process.exit(130)));
  const infrastructure = await startInfrastructure(resources);
  const chartGroups: ChartGroup[] = [];
  for (const name of scenarioNames) {
    const scenario = SCENARIOS[name]!;
    console.log(`\n${name}: ${scenario.description}`);
    const results = await runScenario(scenario, infrastructure);
    console.log(formatResults(results));

    const summary = summarizeRounds(results.get('Aviso')!);
    if (summary.lost || summary.duplicates) process.exitCode = 1;
    if (!values.chart || !summary[THROUGHPUT_LABEL] || !results.has('Outpost')) continue;
    chartGroups.push({
      title: scenario.description,
      rates: [...results].map(([sender, rounds]) => [sender, summarizeRounds(rounds)[THROUGHPUT_LABEL]!]),
    });
    await writeFile(values.chart, drawChart(chartGroups));
  }
}
