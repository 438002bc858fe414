import { isHttpTenant } from '../events.ts';
import { pickItem } from '../random.ts';
import { BACKLOG_RECOVERY_TARGET_MS, type Fault, type FaultContext, RECOVERY_TARGET_MS } from './fault.ts';
import { createOutageFaults } from './outages.ts';
import { restartReplica } from './service-faults.ts';

const selectBroker = ({ cluster, random }: FaultContext) => pickItem(cluster.kafka.servers.nodes, random);

/** The broker returns only after deliveries have resumed without it. */
const loseBroker: Fault = {
  name: 'lose-broker',
  recoveryTargetMs: RECOVERY_TARGET_MS,
  async inject(context) {
    const broker = selectBroker(context);
    await broker.kill();
    await context.measureRecovery().finally(() => broker.start());
  },
};

/** Without any broker, a dispatcher and an admin-api must restart, and HTTP publishes must be delivered. */
const loseKafka: Fault = {
  name: 'lose-kafka',
  recoveryTargetMs: BACKLOG_RECOVERY_TARGET_MS,
  async inject({ cluster, random, waitForDeliveries, measureRecovery }) {
    const services = ['dispatcher', 'admin-api'] as const;
    await cluster.kafka.servers.kill();
    await Promise.all(
      services.map((service) => restartReplica(pickItem(cluster.getReplicas(service), random))),
    )
      .then(() => waitForDeliveries(isHttpTenant))
      .finally(() => cluster.kafka.servers.start());
    await measureRecovery();
  },
};

const deleteTopics: Fault = {
  name: 'delete-topics',
  recoveryTargetMs: BACKLOG_RECOVERY_TARGET_MS,
  async inject({ cluster, measureRecovery }) {
    await cluster.kafka.deleteWakeupTopics();
    await measureRecovery();
  },
};

const deleteOffsets: Fault = {
  name: 'delete-offsets',
  recoveryTargetMs: BACKLOG_RECOVERY_TARGET_MS,
  async inject({ cluster, measureRecovery }) {
    const replicas = cluster.getReplicas('ingest');
    await Promise.all(replicas.map((replica) => replica.stop()));
    await cluster.kafka.deleteIngestGroups();
    await Promise.all([measureRecovery(), ...replicas.map((replica) => replica.start())]);
  },
};

export const EXCLUSIVE_KAFKA_FAULTS = [
  ...createOutageFaults({
    name: 'broker',
    mayLoseResults: false,
    selectServer: selectBroker,
    getProxies: ({ cluster }) => cluster.kafka.proxies,
  }),
  loseBroker,
  loseKafka,
  deleteTopics,
  deleteOffsets,
];

export const CONCURRENT_KAFKA_FAULTS: Fault[] = [
  { name: 'change-leaders', inject: ({ cluster }) => cluster.kafka.rotateLeaders() },
  {
    name: 'disconnect-broker',
    inject: async ({ cluster, random }) => pickItem(cluster.kafka.proxies, random).closeConnections(),
  },
];
