import { readFileSync } from 'node:fs';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import type { DevOptions } from './commands/dev.ts';
import type { ListenOptions } from './commands/listen.ts';
import type { PublishOptions } from './commands/publish.ts';
import { DEFAULT_DATA_DIRECTORY } from './data-directory.ts';
import { SERVICE_NAMES, type ServiceName } from './services.ts';

const USAGE_EXIT_CODE = 2;

const { version, description } = JSON.parse(
  readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
) as Record<'version' | 'description', string>;

const createIntegerParser = (min: number, max: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
};
const parsePort = createIntegerParser(0, 65_535);

function parseHttpUrl(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? '')) return text.replace(/\/+$/, '');
  throw new InvalidArgumentError('Expected an http or https URL.');
}

const formatExamples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
const createDataDirOption = () =>
  new Option(
    '--data-dir <directory>',
    `the data directory of the running "aviso dev" (default: the nearest ${DEFAULT_DATA_DIRECTORY})`,
  );

/** Each action imports its command lazily, to minimize the startup time. */
export const program = new Command('aviso')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help for the usage.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_EXIT_CODE));

program
  .command('dev')
  .summary('run Aviso with a local Kafka and PostgreSQL')
  .description(
    'Starts Kafka, PostgreSQL and all five services on loopback, and allows loopback targets. ' +
      'Data and keys persist across restarts. The AVISO_* settings apply.',
  )
  .option('--port <port>', 'the port of the API and the portal (default: AVISO_PORT, or 8080)', parsePort)
  .option('--metrics-port <port>', 'the port of /metrics (default: AVISO_METRICS_PORT, or 9464)', parsePort)
  .option(
    '--kafka-port <port>',
    "the broker's port (default: the previous port, or a free one)",
    createIntegerParser(1, 65_535),
  )
  .option('--data-dir <directory>', 'the directory for data and keys', DEFAULT_DATA_DIRECTORY)
  .addHelpText(
    'after',
    formatExamples('aviso dev', 'AVISO_CONTRACTS=standard,./acme.yaml aviso dev --port 3000'),
  )
  .action(async (options: DevOptions) => (await import('./commands/dev.ts')).runDev(options));

program
  .command('run')
  .summary('run services against your own Kafka and PostgreSQL')
  .description(
    'Runs services in one process until SIGTERM or SIGINT, migrating and creating topics as needed. ' +
      'Requires DATABASE_URL and KAFKA_BROKERS. dispatcher, health-monitor and admin-api also require ' +
      'AVISO_ENCRYPTION_KEY, and admin-api requires AVISO_ADMIN_KEY.',
  )
  .addArgument(new Argument('[service...]', 'by default, all of them').choices(SERVICE_NAMES))
  .addHelpText('after', formatExamples('aviso run', 'aviso run dispatcher retry-scheduler'))
  .action(async (services: ServiceName[]) => (await import('./commands/run.ts')).runServices(services));

program
  .command('demo')
  .summary('deliver sample events from Kafka to a local receiver')
  .description(
    'Against a running "aviso dev": creates a tenant and an endpoint, produces three events to Kafka, ' +
      'and verifies their deliveries, one of which is retried.',
  )
  .addOption(createDataDirOption())
  .action(async (options: { dataDir?: string }) => (await import('./commands/demo.ts')).runDemo(options));

program
  .command('publish')
  .summary('publish one event, or a file of them')
  .description(
    'Publishes through the API, by default that of a running "aviso dev". The bytes of data are preserved. ' +
      'Rejected lines of a file are reported, and the others are published.',
  )
  .argument('[file]', 'JSON Lines with one event per line, or - for standard input')
  .option('-c, --contract <name>', 'the contract to publish under', 'standard')
  .option('--type <type>', "one event's type")
  .option('--tenant <id>', "one event's tenant")
  .option('--data <json>', "one event's data (default: {})")
  .option('--id <id>', "one event's id, for deduplication (default: generated)")
  .addOption(
    new Option('--url <url>', 'the URL of another installation').env('AVISO_URL').argParser(parseHttpUrl),
  )
  .addOption(new Option('--key <key>', 'its publish key or admin key').env('AVISO_KEY'))
  .addOption(createDataDirOption())
  .addHelpText(
    'after',
    formatExamples(
      `aviso publish --tenant acme --type order.paid --data '{"total":19.90}'`,
      'aviso publish events.jsonl --contract bdcai',
    ),
  )
  .action(async (file: string | undefined, options: PublishOptions, command: Command) => {
    const { type, tenant, data, id } = options;
    if (file === undefined && (type === undefined || tenant === undefined)) {
      command.error('error: either a file or --type and --tenant are required');
    }
    if (file !== undefined && (type ?? tenant ?? data ?? id) !== undefined) {
      command.error('error: --type, --tenant, --data and --id cannot be combined with a file');
    }
    await (await import('./commands/publish.ts')).publishEvents(file, options);
  });

program
  .command('listen')
  .summary('receive webhooks, verify them and print them')
  .description(
    'Listens on loopback, and responds with 401 to an invalid signature. With --tenant it creates ' +
      'an endpoint in the running "aviso dev" and deletes it on exit. With --secret it receives for an existing endpoint.',
  )
  .addOption(new Option('--tenant <id>', 'the tenant whose events to receive').conflicts('secret'))
  .option('--secret <secret>', "an existing endpoint's secret, or its public key")
  .addOption(
    new Option(
      '--endpoint-id <id>',
      'with a public key: verify the signature that covers this id (v2a)',
    ).conflicts('tenant'),
  )
  .option('-c, --contract <contract>', 'a built-in name or a contract file', 'standard')
  .option('--port <port>', 'the port to listen on', parsePort, 4000)
  .option('--status <code>', 'the response status for a verified request', createIntegerParser(200, 599), 200)
  .option('--count <n>', 'exit after this many verified requests', createIntegerParser(1, 1e9))
  .addOption(createDataDirOption())
  .addHelpText(
    'after',
    formatExamples('aviso listen --tenant acme', 'aviso listen --secret whsec_… --status 503'),
  )
  .action(async (options: ListenOptions, command: Command) => {
    if (!options.tenant && !options.secret) command.error('error: either --tenant or --secret is required');
    await (await import('./commands/listen.ts')).listenForWebhooks(options);
  });

const contract = program.command('contract').description('check and describe contract files');

contract
  .command('check')
  .description('validate contracts, and print a summary of each')
  .argument('<contract...>', 'files or built-in names')
  .addHelpText('after', formatExamples('aviso contract check acme.yaml'))
  .action(async (references: string[]) =>
    (await import('./commands/contract.ts')).checkContracts(references),
  );

contract
  .command('asyncapi')
  .description("print a contract's catalog as an AsyncAPI 3 document")
  .argument('<contract>', 'a file or a built-in name')
  .addOption(new Option('--format <format>', 'the output format').choices(['json', 'yaml']).default('json'))
  .addHelpText('after', formatExamples('aviso contract asyncapi bdcai --format yaml > asyncapi.yaml'))
  .action(async (reference: string, { format }: { format: 'json' | 'yaml' }) =>
    (await import('./commands/contract.ts')).printAsyncApi(reference, format),
  );
