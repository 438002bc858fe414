import { type Service, type ServiceProcess, SERVICES } from '#tool/launcher';
import { REPLICA_COUNT } from '../cluster.ts';
import { pickItem } from '../random.ts';
import { type Fault, RECOVERY_TARGET_MS } from './fault.ts';

export async function restartReplica(replica: ServiceProcess): Promise<void> {
  await replica.stop();
  await replica.start();
}

const createKillFault = (service: Service): Fault => ({
  name: `kill-${service}`,
  async inject({ cluster, random }) {
    const replica = pickItem(cluster.getReplicas(service), random);
    await replica.kill();
    await replica.start();
  },
});

const createRollFault = (service: Service): Fault => ({
  name: `roll-${service}`,
  async inject({ cluster }) {
    for (const replica of cluster.getReplicas(service)) await restartReplica(replica);
  },
});

/** Alternately adds and removes a replica. */
const createScaleFault = (service: Service): Fault => ({
  name: `scale-${service}`,
  inject({ cluster, random }) {
    const replicas = cluster.getReplicas(service);
    return replicas.length > REPLICA_COUNT
      ? cluster.removeReplica(pickItem(replicas, random))
      : cluster.addReplica(service);
  },
});

const killDispatcher: Fault = {
  name: 'kill-dispatcher',
  mayLoseResults: true,
  recoveryTargetMs: RECOVERY_TARGET_MS,
  async inject({ cluster, random, measureRecovery }) {
    const replica = pickItem(cluster.getReplicas('dispatcher'), random);
    await replica.kill();
    await Promise.all([measureRecovery(), replica.start()]);
  },
};

/** The process continues after the others have taken over, with stale responses and prefetched rows. */
const freezeDispatcher: Fault = {
  name: 'freeze-dispatcher',
  mayLoseResults: true,
  recoveryTargetMs: RECOVERY_TARGET_MS,
  async inject({ cluster, random, measureRecovery }) {
    const replica = pickItem(cluster.getReplicas('dispatcher'), random);
    replica.sendSignal('SIGSTOP');
    await measureRecovery().finally(() => replica.sendSignal('SIGCONT'));
  },
};

/** A dispatcher crash has double weight, since it interrupts requests in flight. */
export const EXCLUSIVE_SERVICE_FAULTS = [killDispatcher, killDispatcher, freezeDispatcher];

/** One list for each service. A rolling restart takes longest, so the other faults have double weight. */
export const CONCURRENT_SERVICE_FAULTS = SERVICES.map((service) => {
  const quickFaults = [
    createScaleFault(service),
    ...(service === 'dispatcher' ? [] : [createKillFault(service)]),
  ];
  return [createRollFault(service), ...quickFaults, ...quickFaults];
});
