import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LOOPBACK } from '#lib/local-servers';
import { ENDPOINT_COUNT } from './events.ts';
import type { Ledger } from './ledger.ts';

/** Some responses are delayed, so that every fault occurs with requests in flight. */
const REQUESTS_PER_SLOW_RESPONSE = 20;
const SLOW_RESPONSE_MS = 150;

/**
 * Starts a server for each endpoint, and returns their URLs. Node.js accepts one connection per port in each
 * event-loop iteration, so a shared port would be a bottleneck after a dispatcher starts.
 */
export function startReceivers(ledger: Ledger, resources: AsyncDisposableStack): Promise<string[]> {
  let requestCount = 0;
  const startReceiver = async (endpoint: number) => {
    const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
      const chunks: Buffer[] = [];
      request.on('data', (chunk: Buffer) => chunks.push(chunk));
      request.on('end', () => {
        const planned = ledger.recordRequest(
          endpoint,
          request.headers,
          Buffer.concat(chunks),
          performance.now(),
        );
        if (planned === 'hang') return;
        const sendResponse = () =>
          planned === 'reset' ? response.destroy() : response.writeHead(planned).end();
        if (++requestCount % REQUESTS_PER_SLOW_RESPONSE === 0) setTimeout(sendResponse, SLOW_RESPONSE_MS);
        else sendResponse();
      });
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    resources.defer(() => server.close().closeAllConnections());
    return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  };
  return Promise.all(Array.from({ length: ENDPOINT_COUNT }, (_, endpoint) => startReceiver(endpoint)));
}
