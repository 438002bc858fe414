import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { pipeline } from 'node:stream';

// The origins in a fixture's URLs. Nothing listens on them or connects to them.
export const HTTP_ORIGIN = 'http://127.0.0.1:8001';
export const HTTPS_ORIGIN = 'https://127.0.0.1:8002';

/**
 * Starts a proxy for AVISO_EGRESS_PROXY that maps the two origins to loopback ports. A fixture's URLs can't be
 * rewritten, since some are encrypted, and a fixed port may be in use.
 */
export async function startTunnelProxy(httpPort: number, httpsPort: number) {
  const portByAuthority = new Map([
    [new URL(HTTP_ORIGIN).host, httpPort],
    [new URL(HTTPS_ORIGIN).host, httpsPort],
  ]);
  const server = createServer().on('connect', (request, socket) => {
    const port = portByAuthority.get(request.url!);
    if (port === undefined) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void server.close(),
  };
}
