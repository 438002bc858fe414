import kafkajs from 'kafkajs';
import { Client } from './client.ts';
import { getRootCause, UnsupportedBrokerError } from './errors.ts';
import { type ApiDefinition, type ProtocolRequest, requireInternal, toEncoder } from './patches/internals.ts';
import type { KafkaOptions } from './types.ts';

type ApiName =
  | 'Metadata'
  | 'ListOffsets'
  | 'Fetch'
  | 'Produce'
  | 'CreateTopics'
  | 'GroupCoordinator'
  | 'OffsetFetch';

/** The internals of kafkajs's `Broker` that requests need. */
interface Broker {
  versions: Record<number, { maxVersion: number } | undefined>;
  lookupRequest(apiKey: number, definition: ApiDefinition): (fields: object) => ProtocolRequest;
  connectionPool: { pool: [{ isConnected(): boolean; send(request: ProtocolRequest): Promise<unknown> }] };
}

interface RequestOptions {
  /** How long the request allows the broker to wait before it responds. */
  waitMs?: number;
  /** The encoded `fields`, which replace the output of kafkajs's encoder. */
  body?: Buffer;
}

interface Connection {
  client: Client;
  connecting: Promise<Broker>;
  broker?: Broker;
  inFlightCount: number;
  lastUsedAt: number;
}

const { requests } = requireInternal<{ requests: Record<ApiName, ApiDefinition> }>('protocol/requests');
const apiKeys = requireInternal<Record<ApiName, number>>('protocol/requests/apiKeys');
/** The only version that `decodeFetch` reads. Kafka 2.3 introduced it. */
const FETCH_VERSION = 11;

/** When any pool of this process last lost a connection, by broker address. */
const connectionLostAt = new Map<string, number>();

/** kafkajs exposes its broker connections only through the cluster object that it passes to a partition assigner. */
async function connectBroker(client: Client, address: string): Promise<Broker> {
  let cluster!: kafkajs.Cluster;
  const captureCluster: kafkajs.PartitionAssigner = (context) => {
    cluster = context.cluster;
    return kafkajs.PartitionAssigners.roundRobin(context);
  };
  client.kafkajs.consumer({ groupId: 'never-joined', partitionAssigners: [captureCluster] });
  await cluster.connect();
  const broker = (cluster as unknown as { brokerPool: { seedBroker: Broker } }).brokerPool.seedBroker;
  const fetchVersion = broker.versions[apiKeys.Fetch]?.maxVersion ?? -1;
  if (fetchVersion < FETCH_VERSION) {
    throw new UnsupportedBrokerError(
      `broker ${address} supports Fetch up to version ${fetchVersion}, and Aviso requires version ${FETCH_VERSION} (Kafka 2.3 or later)`,
    );
  }
  return broker;
}

/** One connection for each broker, replaced after a failure, so that no broker delays requests to another. */
export class BrokerPool {
  private readonly connections = new Map<string, Connection>();
  private isClosed = false;

  constructor(private readonly options: KafkaOptions) {}

  /** Returns the response with its error codes: kafkajs's parsers would reject all of it for one partition's error. */
  async request<Response>(
    address: string,
    api: ApiName,
    fields: object,
    { waitMs = 0, body }: RequestOptions = {},
  ): Promise<Response> {
    const connection = this.getConnection(address);
    connection.inFlightCount++;
    try {
      const broker = (connection.broker ??= await connection.connecting);
      const { request, response } = broker.lookupRequest(apiKeys[api], requests[api])(fields);
      return (await broker.connectionPool.pool[0].send({
        request: body ? { ...request, encode: () => toEncoder(body) } : request,
        response: { ...response, parse: (decoded: unknown) => decoded },
        requestTimeout: waitMs,
      })) as Response;
    } catch (error) {
      if (this.connections.get(address) === connection) {
        if (!this.isClosed) connectionLostAt.set(address, performance.now());
        this.disconnect(address);
      }
      throw getRootCause(error);
    } finally {
      connection.inFlightCount--;
      connection.lastUsedAt = performance.now();
    }
  }

  close(): void {
    this.isClosed = true;
    for (const address of this.connections.keys()) this.disconnect(address);
  }

  private getConnection(address: string): Connection {
    if (this.isClosed) throw new Error('The Kafka client is closed');
    const existing = this.connections.get(address);
    if (existing?.inFlightCount === 0) {
      // What broke another connection has probably broken an idle one, which would take a timeout to detect.
      const isSuspect = existing.lastUsedAt < (connectionLostAt.get(address) ?? 0);
      if (isSuspect || !existing.broker?.connectionPool.pool[0].isConnected()) this.disconnect(address);
    }
    return this.connections.getOrInsertComputed(address, () => {
      const client = new Client({ ...this.options, brokers: [address] }, 0);
      return { client, connecting: connectBroker(client, address), inFlightCount: 0, lastUsedAt: 0 };
    });
  }

  private disconnect(address: string): void {
    this.connections.get(address)?.client.destroy();
    this.connections.delete(address);
  }
}
