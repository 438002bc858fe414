import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { SetupError } from '#lib/config';

export const LOOPBACK = '127.0.0.1';

export async function isPortFree(port: number, host = LOOPBACK): Promise<boolean> {
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw new SetupError(`Cannot listen on ${host}:${port}: ${(error as Error).message}`);
  }
  await server[Symbol.asyncDispose]();
  return true;
}

/** Returns a port below the ephemeral range, so that no outgoing connection takes it during a restart. */
export async function findFreePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (await isPortFree(port)) return port;
  }
}
