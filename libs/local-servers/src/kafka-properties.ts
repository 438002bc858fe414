import { LOOPBACK } from './ports.ts';

export const KAFKA_VERSION = '4.4.0';
export const CLUSTER_ID = 'YXZpc28tbG9jYWwta2Fmaw';

export type BrokerProperties = Record<string, string | number | boolean>;

/** One node that is both broker and controller. */
export function createBrokerProperties(
  { host, port, controllerPort }: { host: string; port: number; controllerPort: number },
  overrides: BrokerProperties = {},
): BrokerProperties {
  const listeners = Object.entries({
    listeners: `PLAINTEXT://${host}:${port},CONTROLLER://${LOOPBACK}:${controllerPort}`,
    'advertised.listeners': `PLAINTEXT://${LOOPBACK}:${port}`,
    'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT',
  }).map(
    ([key, defaultValue]) =>
      [key, key in overrides ? `${defaultValue},${overrides[key]}` : defaultValue] as const,
  );
  return {
    'node.id': 1,
    'process.roles': 'broker,controller',
    'controller.listener.names': 'CONTROLLER',
    'controller.quorum.voters': `1@${LOOPBACK}:${controllerPort}`,
    'inter.broker.listener.name': 'PLAINTEXT',
    'auto.create.topics.enable': false,
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.replication.factor': 1,
    'share.coordinator.state.topic.min.isr': 1,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    // After a crash the broker can register again only after its previous session has expired.
    'broker.session.timeout.ms': 4000,
    'broker.heartbeat.interval.ms': 500,
    // The default would take a quarter of the heap.
    'log.cleaner.dedupe.buffer.size': 8 * 2 ** 20,
    ...overrides,
    ...Object.fromEntries(listeners),
  };
}
