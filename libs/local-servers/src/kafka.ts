import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SetupError } from '#lib/config';
import { getCachedDirectory, isCached } from './cache.ts';
import { CLUSTER_ID, createBrokerProperties, KAFKA_VERSION } from './kafka-properties.ts';
import { findFreePort, LOOPBACK } from './ports.ts';
import { isCommandSuccessful, runTool } from './run-tool.ts';
import { type LocalServer, type OnProgress, ServerProcess } from './server-process.ts';

export interface LocalKafkaOptions {
  dataDir: string;
  /** Default: a free port. */
  port?: number | undefined;
  /** Default: a free port. */
  controllerPort?: number;
  /**
   * Additional broker properties. `listeners`, `advertised.listeners` and `listener.security.protocol.map`
   * are appended to the plaintext and controller listeners; any other property replaces the default.
   */
  properties?: Record<string, string | number | boolean>;
  /** For `kafka-storage format`, such as `--add-scram`. */
  formatArguments?: string[];
  onProgress?: OnProgress;
  /** Aborts a start in progress. */
  signal?: AbortSignal;
}

export interface LocalKafka extends LocalServer {
  readonly brokers: string[];
}

const ASSETS_DIRECTORY = resolve(import.meta.dirname, '../assets');
const JARS_CACHE_NAME = `kafka-${KAFKA_VERSION}`;
/** A small heap and the C1 compiler leave the cores to Aviso. */
const JAVA_OPTIONS = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

/** Starts one Apache Kafka node on loopback, and resolves when it accepts requests. */
export async function startLocalKafka(options: LocalKafkaOptions): Promise<LocalKafka> {
  const directory = resolve(options.dataDir);
  const port = options.port ?? (await findFreePort());
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const missingCommand = await findMissingCommand();
  const server = missingCommand
    ? await createContainerBroker(missingCommand, directory, port, options)
    : await createJavaBroker(directory, port, options);
  options.onProgress?.(`Starting Kafka ${KAFKA_VERSION}`);
  await server.start();
  return Object.assign(server, { brokers: [`${LOOPBACK}:${port}`] });
}

async function findMissingCommand(): Promise<string | undefined> {
  if (!(await isCommandSuccessful('java', ['-version']))) return 'java';
  if (!isCached(JARS_CACHE_NAME) && !(await isCommandSuccessful('mvn', ['--version']))) return 'mvn';
  return undefined;
}

async function createContainerBroker(
  missingCommand: string,
  directory: string,
  port: number,
  options: LocalKafkaOptions,
) {
  if (!(await isCommandSuccessful('docker', ['info']))) {
    throw new SetupError(
      `The local Kafka needs Java 25 and Maven, or a running Docker engine, but "${missingCommand}" does not run from the PATH.`,
    );
  }
  const { KafkaContainer } = await import('./kafka-container.ts');
  return new KafkaContainer(directory, port, options.properties);
}

async function createJavaBroker(
  directory: string,
  port: number,
  options: LocalKafkaOptions,
): Promise<LocalServer> {
  const { properties, formatArguments = [], onProgress, signal } = options;
  const jarsDirectory = await getCachedDirectory(JARS_CACHE_NAME, async (outputDirectory) => {
    onProgress?.(`Fetching Kafka ${KAFKA_VERSION} with Maven (about 45 MB, first time only)`);
    const goal = ['dependency:copy-dependencies', `-DoutputDirectory=${outputDirectory}`];
    const project = ['-f', join(ASSETS_DIRECTORY, 'pom.xml'), `-Dkafka.version=${KAFKA_VERSION}`];
    await runTool('fetch Kafka', 'mvn', ['--batch-mode', '--quiet', ...project, ...goal], { signal });
  });
  const logging = `-Dlog4j2.configurationFile=${join(ASSETS_DIRECTORY, 'log4j2.properties')}`;
  const javaArgs = [...JAVA_OPTIONS, logging, '-cp', join(jarsDirectory, '*')];
  const propertiesFile = 'server.properties';

  async function prepareStorage(): Promise<void> {
    const controllerPort = options.controllerPort ?? (await findFreePort());
    const allProperties = createBrokerProperties({ host: LOOPBACK, port, controllerPort }, properties);
    // Relative, since a path with a comma or an accent is invalid in this file's format.
    const lines = Object.entries({ ...allProperties, 'log.dirs': 'data' }).map(
      ([key, value]) => `${key}=${value}\n`,
    );
    await writeFile(join(directory, propertiesFile), lines.join(''));
    if (existsSync(join(directory, 'data', 'meta.properties'))) return;
    const format = ['kafka.tools.StorageTool', 'format', '-t', CLUSTER_ID, '-c', propertiesFile];
    await runTool("format Kafka's data directory", 'java', [...javaArgs, ...format, ...formatArguments], {
      cwd: directory,
    });
  }

  return new ServerProcess({
    name: 'Kafka',
    directory,
    port,
    command: 'java',
    args: [...javaArgs, 'kafka.Kafka', propertiesFile],
    options: { cwd: directory },
    prepare: prepareStorage,
    readyLine: 'Kafka Server started',
    stopSignal: 'SIGTERM',
    signal,
  });
}
