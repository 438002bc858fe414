import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MAX_PUBLISH_BYTES } from '#lib/envelope';

export interface Webhook {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

const HOST = '127.0.0.1';
const CLOSE_TIMEOUT_MS = 200;

async function readWebhook(request: IncomingMessage): Promise<Webhook> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_PUBLISH_BYTES)
      throw new RangeError(`Request body exceeds ${MAX_PUBLISH_BYTES} bytes`);
    chunks.push(chunk);
  }
  return {
    method: request.method!,
    path: request.url!,
    headers: request.headers,
    body: Buffer.concat(chunks),
  };
}

/** Starts an HTTP server on loopback. `handleWebhook` returns each request's response status. */
export async function startReceiver(
  port: number,
  handleWebhook: (webhook: Webhook) => number | Promise<number>,
): Promise<{ url: string } & AsyncDisposable> {
  const server = createServer((request, response) => {
    void readWebhook(request)
      .then(handleWebhook, () => 413)
      .then((status) => response.writeHead(status, { connection: 'close' }).end());
  });
  await once(server.listen(port, HOST), 'listening').catch(async (error: unknown) => {
    // Imported lazily, because the library loads Nest.
    const { createListenError } = await import('#lib/observability');
    throw createListenError(error, HOST, port, '--port');
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    async [Symbol.asyncDispose]() {
      // Lets responses in flight complete.
      setTimeout(() => server.closeAllConnections(), CLOSE_TIMEOUT_MS).unref();
      await server[Symbol.asyncDispose]();
    },
  };
}
