import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline, Transform } from 'node:stream';

/** A loopback proxy that flips one bit in the first response that contains `marker`. */
export async function startCorruptingProxy(targetPort: number, marker: string) {
  let hasCorrupted = false;
  const server = createServer((client) => {
    const corrupter = new Transform({
      transform(chunk: Buffer, _encoding, callback) {
        const index = hasCorrupted ? -1 : chunk.indexOf(marker);
        if (index >= 0) {
          chunk[index] ^= 1;
          hasCorrupted = true;
        }
        callback(null, chunk);
      },
    });
    pipeline(client, connect(targetPort, '127.0.0.1'), corrupter, client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}
