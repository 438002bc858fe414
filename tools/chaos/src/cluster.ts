import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK } from '#lib/local-servers';
import { type Service, ServiceProcess, SERVICES } from '#tool/launcher';
import { CONTRACT } from './contract.ts';
import { DatabaseCluster } from './database-cluster.ts';
import { KafkaCluster } from './kafka-cluster.ts';

export const REPLICA_COUNT = 2;

const API_TIMEOUT_MS = 5000;
/** The receivers and proxies run in this process, and would time out while replicas start at equal priority. */
const REPLICA_NICE_INCREMENT = 2;

/** Aviso as separate processes, with its own Kafka and PostgreSQL clusters. */
export class Cluster {
  private readonly adminKey = randomBytes(24).toString('hex');
  private readonly replicas = new Set<ServiceProcess>();
  private readonly contractFile: string;
  private createdReplicaCount = 0;
  private apiRequestCount = 0;

  private constructor(
    private readonly directory: string,
    readonly kafka: KafkaCluster,
    readonly database: DatabaseCluster,
  ) {
    this.contractFile = join(directory, 'contract.yaml');
  }

  static async start(directory: string, resources: AsyncDisposableStack): Promise<Cluster> {
    const cluster = new Cluster(
      directory,
      await KafkaCluster.start(join(directory, 'kafka'), resources),
      await DatabaseCluster.start(join(directory, 'postgres'), resources),
    );
    await writeFile(cluster.contractFile, JSON.stringify(CONTRACT));
    resources.defer(async () => {
      await Promise.all([...cluster.replicas].map((replica) => replica.kill()));
    });
    await Promise.all(
      SERVICES.flatMap((service) => Array.from({ length: REPLICA_COUNT }, () => cluster.addReplica(service))),
    );
    return cluster;
  }

  getReplicas(service: Service): ServiceProcess[] {
    return [...this.replicas].filter((replica) => replica.options.services.includes(service));
  }

  async addReplica(service: Service): Promise<void> {
    const replica = await ServiceProcess.create({
      services: [service],
      environment: {
        DATABASE_URL: this.database.proxy.rewriteUrl(this.database.primary.url),
        KAFKA_BROKERS: this.kafka.proxiedBrokers.join(),
        AVISO_ADMIN_KEY: this.adminKey,
        AVISO_ENCRYPTION_KEY: this.adminKey,
        AVISO_CONTRACTS: this.contractFile,
        AVISO_EGRESS_ALLOW: `${LOOPBACK}/32`,
      },
      logFile: join(this.directory, `${service}-${++this.createdReplicaCount}.log`),
      niceIncrement: REPLICA_NICE_INCREMENT,
    });
    this.replicas.add(replica);
    await replica.start();
  }

  async removeReplica(replica: ServiceProcess): Promise<void> {
    await replica.stop();
    this.replicas.delete(replica);
  }

  async waitUntilReady(): Promise<void> {
    await this.kafka.waitUntilBalanced();
    await Promise.all([...this.replicas].map((replica) => replica.waitUntilReady()));
  }

  /** Calls a route of the contract, round-robin across the replicas. */
  async requestApi<ResponseBody>(method: string, path: string, body: string): Promise<ResponseBody> {
    const replicas = this.getReplicas('admin-api');
    const { apiPort } = replicas[this.apiRequestCount++ % replicas.length]!;
    const response = await fetch(`http://${LOOPBACK}:${apiPort}/v1/contracts/${CONTRACT.name}${path}`, {
      method,
      headers: { authorization: `Bearer ${this.adminKey}`, 'content-type': 'application/json' },
      body,
      signal: AbortSignal.timeout(API_TIMEOUT_MS),
    });
    if (!response.ok)
      throw new Error(`${method} ${path} returned ${response.status}: ${await response.text()}`);
    return (await response.json()) as ResponseBody;
  }
}
