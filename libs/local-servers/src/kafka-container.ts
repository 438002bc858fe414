import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { GenericContainer, type StartedTestContainer, Wait } from 'testcontainers';
import {
  type BrokerProperties,
  createBrokerProperties,
  CLUSTER_ID,
  KAFKA_VERSION,
} from './kafka-properties.ts';
import { LOOPBACK } from './ports.ts';
import type { LocalServer } from './server-process.ts';

const CONTAINER_DATA_DIRECTORY = '/var/lib/kafka/data';

/** Testcontainers publishes ports on every interface, and this broker has no authentication. */
class LoopbackContainer extends GenericContainer {
  withLoopbackPort(port: number): this {
    this.withExposedPorts({ container: port, host: port });
    this.hostConfig.PortBindings = { [`${port}/tcp`]: [{ HostIp: LOOPBACK, HostPort: String(port) }] };
    return this;
  }
}

/** The same broker from Apache's image, for machines with Docker and no Java. */
export class KafkaContainer implements LocalServer {
  readonly pid = undefined;
  private container: StartedTestContainer | undefined;

  constructor(
    private readonly directory: string,
    readonly port: number,
    private readonly properties?: BrokerProperties,
  ) {}

  async start(): Promise<void> {
    const hostDirectory = join(this.directory, 'container-data');
    await mkdir(hostDirectory, { recursive: true });
    // The image runs as its own user. The parent directory's mode denies access to other users.
    await chmod(hostDirectory, 0o777);
    const addresses = { host: '0.0.0.0', port: this.port, controllerPort: this.port + 1 };
    const variables = Object.entries({
      ...createBrokerProperties(addresses, this.properties),
      'log.dirs': CONTAINER_DATA_DIRECTORY,
    }).map(([key, value]) => [`KAFKA_${key.toUpperCase().replaceAll('.', '_')}`, String(value)] as const);
    this.container = await new LoopbackContainer(`apache/kafka:${KAFKA_VERSION}`)
      .withLoopbackPort(this.port)
      .withEnvironment({ CLUSTER_ID, ...Object.fromEntries(variables) })
      .withBindMounts([{ source: hostDirectory, target: CONTAINER_DATA_DIRECTORY }])
      .withWaitStrategy(Wait.forLogMessage('Kafka Server started'))
      .start();
  }

  async stop(): Promise<void> {
    await this.container?.stop({ timeout: 30_000 });
  }

  async kill(): Promise<void> {
    await this.container?.stop({ timeout: 0 });
  }
}
