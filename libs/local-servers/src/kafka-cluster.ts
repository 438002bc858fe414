import { join } from 'node:path';
import { type LocalKafka, startLocalKafka } from './kafka.ts';
import type { BrokerProperties } from './kafka-properties.ts';
import { findFreePort, LOOPBACK } from './ports.ts';

export const KAFKA_NODE_COUNT = 3;

export interface LocalKafkaClusterOptions {
  dataDir: string;
  /** Returns further properties for a node, as `LocalKafkaOptions.properties`. */
  getProperties?: (nodeIndex: number) => BrokerProperties;
}

export interface LocalKafkaCluster extends AsyncDisposable {
  readonly brokers: string[];
  /** A node's broker id is its index plus 1. The controller quorum needs two nodes. */
  readonly nodes: LocalKafka[];
  /** Sends SIGKILL to every node, since a controlled shutdown blocks once the quorum is lost. */
  kill(): Promise<void>;
  /** Starts every node after `kill`. */
  start(): Promise<void>;
}

/** `default.replication.factor` keeps Kafka's default of 1. */
const CLUSTER_PROPERTIES: BrokerProperties = {
  'offsets.topic.num.partitions': KAFKA_NODE_COUNT,
  'offsets.topic.replication.factor': KAFKA_NODE_COUNT,
  'transaction.state.log.replication.factor': KAFKA_NODE_COUNT,
  'transaction.state.log.min.isr': 2,
};

/** Starts three KRaft nodes on loopback, each a broker and a controller. Requires Java. */
export async function startLocalKafkaCluster(options: LocalKafkaClusterOptions): Promise<LocalKafkaCluster> {
  const controllerPorts = await Promise.all(Array.from({ length: KAFKA_NODE_COUNT }, findFreePort));
  const voters = controllerPorts.map((port, index) => `${index + 1}@${LOOPBACK}:${port}`).join();
  const abortController = new AbortController();
  // No node becomes ready without a quorum, so they start concurrently and fail together.
  const results = await Promise.allSettled(
    controllerPorts.map((controllerPort, index) =>
      startLocalKafka({
        dataDir: join(options.dataDir, `node-${index + 1}`),
        controllerPort,
        properties: {
          ...CLUSTER_PROPERTIES,
          'node.id': index + 1,
          'controller.quorum.voters': voters,
          ...options.getProperties?.(index),
        },
        signal: abortController.signal,
      }).catch((error: unknown) => {
        abortController.abort(error);
        throw error;
      }),
    ),
  );
  const nodes = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const callOnNodes = async (method: 'kill' | 'start') => {
    await Promise.all(nodes.map((node) => node[method]()));
  };
  const kill = () => callOnNodes('kill');
  if (abortController.signal.aborted) await kill();
  abortController.signal.throwIfAborted();
  return {
    brokers: nodes.flatMap((node) => node.brokers),
    nodes,
    kill,
    start: () => callOnNodes('start'),
    [Symbol.asyncDispose]: kill,
  };
}
