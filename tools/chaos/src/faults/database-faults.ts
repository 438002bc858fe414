import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalPostgres } from '#lib/local-servers';
import { BACKLOG_RECOVERY_TARGET_MS, type Fault, type FaultContext, RECOVERY_TARGET_MS } from './fault.ts';
import { createOutageFaults } from './outages.ts';

/**
 * Replaces the primary with a copy that is several seconds behind, while the services run. HTTP publishing is
 * suspended while `freezeCopy` runs and again at the switch, so the publishes that the copy lacks are known exactly.
 */
async function rewindDatabase<Copy>(
  { cluster: { database }, load, random, recordRewind, waitForDeliveries, measureRecovery }: FaultContext,
  freezeCopy: () => Promise<Copy>,
  activateCopy: (copy: Copy) => Promise<LocalPostgres>,
): Promise<void> {
  const { cutoffAt, start, copy } = await load.withHttpSuspended(async (httpCursor) => ({
    cutoffAt: performance.now(),
    start: httpCursor,
    copy: await freezeCopy(),
  }));
  await Promise.all([waitForDeliveries(), sleep(2000 + random * 4000)]);
  const server = await activateCopy(copy);
  await database.killPrimary();
  await load.withHttpSuspended(async (end) => {
    recordRewind({ cutoffAt, switchedAt: performance.now(), unreplicatedEvents: { start, end } });
    await database.replacePrimary(server);
  });
  await measureRecovery();
}

const synchronousFailover: Fault = {
  name: 'failover-sync',
  mayLoseResults: true,
  recoveryTargetMs: RECOVERY_TARGET_MS,
  async inject({ cluster: { database }, waitForDeliveries, measureRecovery }) {
    const standby = await database.startStandby(true);
    await waitForDeliveries();
    await database.killPrimary();
    await standby.promote();
    await Promise.all([measureRecovery(), database.replacePrimary(standby)]);
  },
};

const asynchronousFailover: Fault = {
  name: 'failover-async',
  recoveryTargetMs: BACKLOG_RECOVERY_TARGET_MS,
  async inject(context) {
    const standby = await context.cluster.database.startStandby(false);
    const promoteStandby = () => standby.promote().then(() => standby);
    await rewindDatabase(context, () => standby.pauseReplication(), promoteStandby);
  },
};

const restoreDatabase: Fault = {
  name: 'restore-database',
  recoveryTargetMs: BACKLOG_RECOVERY_TARGET_MS,
  inject(context) {
    const { database } = context.cluster;
    return rewindDatabase(
      context,
      () => database.createBackup(),
      (backup) => database.restoreBackup(backup),
    );
  },
};

export const DATABASE_FAULTS = [
  ...createOutageFaults({
    name: 'database',
    mayLoseResults: true,
    selectServer: ({ cluster }) => cluster.database.primary,
    getProxies: ({ cluster }) => [cluster.database.proxy],
  }),
  synchronousFailover,
  asynchronousFailover,
  restoreDatabase,
];
