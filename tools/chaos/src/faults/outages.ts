import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalServer, TcpProxy } from '#lib/local-servers';
import { type Fault, type FaultContext, RECOVERY_TARGET_MS } from './fault.ts';

interface Dependency {
  name: string;
  mayLoseResults: boolean;
  selectServer: (context: FaultContext) => LocalServer;
  getProxies: (context: FaultContext) => TcpProxy[];
}

/** Returns a dependency's graceful restart, crash and network outage. Recovery is measured from its return. */
export function createOutageFaults({ name, mayLoseResults, selectServer, getProxies }: Dependency): Fault[] {
  const createFault = (kind: string, causeOutage: Fault['inject']): Fault => ({
    name: `${kind}-${name}`,
    mayLoseResults,
    recoveryTargetMs: RECOVERY_TARGET_MS,
    async inject(context) {
      await causeOutage(context);
      await context.measureRecovery();
    },
  });
  const restartServer = async (context: FaultContext, method: 'stop' | 'kill') => {
    const server = selectServer(context);
    await server[method]();
    // Usually brief, and occasionally longer than a lease or a consumer session.
    await sleep(context.random ** 3 * 10_000);
    await server.start();
  };
  return [
    createFault('restart', (context) => restartServer(context, 'stop')),
    createFault('kill', (context) => restartServer(context, 'kill')),
    createFault('silence', async (context) => {
      for (const proxy of getProxies(context)) proxy.startBlackhole();
      await sleep(500 + context.random ** 2 * 9_500);
      for (const proxy of getProxies(context)) proxy.stopBlackhole();
    }),
  ];
}
