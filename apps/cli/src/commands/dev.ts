import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import { type Environment, readSettings, type Settings } from '#lib/config';
import { BUILT_IN_CONTRACTS, type Contracts, loadContracts } from '#lib/contract';
import {
  findFreePort,
  isPortFree,
  type LocalKafka,
  type LocalPostgres,
  LOOPBACK,
  startLocalKafka,
  startLocalPostgres,
} from '#lib/local-servers';
import { createListenError, ProbeServer, Readiness } from '#lib/observability';
import { DEFAULT_DATA_DIRECTORY, DataDirectory, type DevInstance } from '../data-directory.ts';
import { withKafka } from '../kafka-client.ts';
import { SERVICE_NAMES, startProcess } from '../services.ts';
import { handleShutdownSignals } from '../shutdown-signal.ts';

export interface DevOptions {
  dataDir: string;
  port?: number;
  metricsPort?: number;
  kafkaPort?: number;
}

const UPSTREAM_TOPIC_CONFIG = { partitions: 4, retentionMs: 7 * 86_400_000 };

export async function runDev(options: DevOptions): Promise<void> {
  const shutdown = handleShutdownSignals();
  const dataDirectory = new DataDirectory(options.dataDir);
  // Validates the settings before the slow server startup. The servers' addresses are filled in afterwards.
  const initialSettings = readSettings(buildEnvironment(options, dataDirectory));
  const contracts = loadContracts(initialSettings.AVISO_CONTRACTS);
  await requireFreePorts(initialSettings);

  await using resources = new AsyncDisposableStack();
  const servers = await startServers(dataDirectory, options, resources, shutdown.signal).catch(
    (error: unknown) => {
      if (!shutdown.signal.aborted) throw error;
    },
  );
  if (!servers) return;
  const { brokers } = servers.kafka;
  const topics = contracts.all.flatMap((contract) => contract.topics);
  await withKafka(brokers, (kafka) =>
    kafka.ensureTopics(topics.map((name) => ({ name, ...UPSTREAM_TOPIC_CONFIG }))),
  );

  printProgress('Starting the services');
  const settings = { ...initialSettings, DATABASE_URL: servers.postgres.url, KAFKA_BROKERS: brokers };
  const services = resources.adopt(await startProcess(settings, SERVICE_NAMES), (started) => started.stop());
  const readiness = services.get(Readiness);
  while (!shutdown.signal.aborted && (await readiness.findUnmetConditions()).length > 0) await sleep(50);
  if (shutdown.signal.aborted) return;

  const instance: DevInstance = {
    url: services.url!,
    adminKey: settings.AVISO_ADMIN_KEY[0]!,
    brokers,
    contracts: settings.AVISO_CONTRACTS.map((name) =>
      BUILT_IN_CONTRACTS.includes(name) ? name : resolve(name),
    ),
  };
  resources.use(dataDirectory.registerInstance(instance));
  printBanner(instance, contracts, services.get(ProbeServer).port, dataDirectory);

  await shutdown.requested;
  printProgress('\nStopping');
}

function printProgress(message: string): void {
  console.error(styleText('dim', message, { stream: process.stderr }));
}

/** Reads only the AVISO_* variables, so that production DATABASE_* and KAFKA_* values are never used. */
function buildEnvironment({ port, metricsPort }: DevOptions, dataDirectory: DataDirectory): Environment {
  const avisoVariables = Object.fromEntries(
    Object.entries(process.env).filter(([name, value]) => name.startsWith('AVISO_') && value?.trim()),
  );
  return {
    AVISO_ADMIN_KEY: dataDirectory.getOrCreateKey('admin-key'),
    AVISO_ENCRYPTION_KEY: dataDirectory.getOrCreateKey('encryption-key'),
    AVISO_LOG_LEVEL: 'warn',
    ...avisoVariables,
    AVISO_PORT: port?.toString() ?? avisoVariables.AVISO_PORT,
    AVISO_METRICS_PORT: metricsPort?.toString() ?? avisoVariables.AVISO_METRICS_PORT,
    AVISO_EGRESS_ALLOW: `127.0.0.0/8,::1/128,${avisoVariables.AVISO_EGRESS_ALLOW ?? ''}`,
    DATABASE_URL: `postgres://${LOOPBACK}`,
    KAFKA_BROKERS: `${LOOPBACK}:0`,
  };
}

async function requireFreePorts(settings: Settings): Promise<void> {
  for (const name of ['AVISO_PORT', 'AVISO_METRICS_PORT'] as const) {
    if (await isPortFree(settings[name], settings.AVISO_HOST)) continue;
    throw createListenError({ code: 'EADDRINUSE' }, settings.AVISO_HOST, settings[name], name);
  }
}

/** Reuses the previous port if it is free, since producers are configured with the broker's address. */
async function selectKafkaPort(dataDirectory: DataDirectory): Promise<number> {
  const previousPort = Number(dataDirectory.readFile('kafka-port'));
  return previousPort && (await isPortFree(previousPort)) ? previousPort : findFreePort();
}

async function startServers(
  dataDirectory: DataDirectory,
  options: DevOptions,
  resources: AsyncDisposableStack,
  shutdownSignal: AbortSignal,
): Promise<{ kafka: LocalKafka; postgres: LocalPostgres }> {
  const abortController = new AbortController();
  const commonOptions = {
    onProgress: printProgress,
    signal: AbortSignal.any([shutdownSignal, abortController.signal]),
  };
  const port = options.kafkaPort ?? (await selectKafkaPort(dataDirectory));
  const starts = [
    startLocalKafka({ ...commonOptions, dataDir: join(dataDirectory.path, 'kafka'), port }),
    startLocalPostgres({ ...commonOptions, dataDir: join(dataDirectory.path, 'postgres') }),
  ] as const;
  resources.defer(async () => {
    abortController.abort();
    await Promise.allSettled(starts.map(async (start) => (await start).stop()));
  });
  const [kafka, postgres] = await Promise.all(starts);
  dataDirectory.writeFile('kafka-port', String(port));
  return { kafka, postgres };
}

function printBanner(
  instance: DevInstance,
  contracts: Contracts,
  metricsPort: number,
  dataDirectory: DataDirectory,
): void {
  const { url, adminKey, brokers } = instance;
  const rows = {
    API: url,
    'Admin key': adminKey,
    Portal: `${url}/portal/#token=${encodeURIComponent(adminKey)}`,
    'API docs': `${url}/docs`,
    Metrics: `http://${new URL(url).hostname}:${metricsPort}/metrics`,
    Kafka: brokers.join(),
    Topics: contracts.all.flatMap(({ topics }) => topics).join(', '),
    Data: dataDirectory.path,
  };
  const dataDirOption =
    dataDirectory.path === resolve(DEFAULT_DATA_DIRECTORY)
      ? ''
      : ` --data-dir ${JSON.stringify(dataDirectory.path)}`;
  const lines = [
    `\n${styleText(['green', 'bold'], 'Aviso is running.')} Ctrl-C stops it.\n`,
    ...Object.entries(rows).map(([label, value]) => `  ${label.padEnd(10)} ${value}`),
    `\nNext, in another terminal: ${styleText('bold', `npx aviso demo${dataDirOption}`)}\n`,
  ];
  console.log(lines.join('\n'));
}
