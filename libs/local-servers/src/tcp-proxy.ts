import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { findFreePort, LOOPBACK } from './ports.ts';

/** The server side of a blackholed connection is closed after this time, as TCP keep-alive would close it. */
const KEEP_ALIVE_TIMEOUT_MS = 90_000;

/** A loopback TCP proxy that stands for a load balancer, a DNS name or an unreliable network. */
export class TcpProxy implements Disposable {
  private readonly server = createServer({ noDelay: true }, (client) => this.acceptConnection(client));
  private readonly sockets = new Set<Socket>();
  /** The server socket of each client socket that is being forwarded. */
  private readonly connections = new Map<Socket, Socket>();
  private isBlackholed = false;

  private constructor(
    readonly port: number,
    private targetPort: number,
  ) {}

  static async start(targetPort: number): Promise<TcpProxy> {
    const proxy = new TcpProxy(await findFreePort(), targetPort);
    await once(proxy.server.listen(proxy.port, LOOPBACK), 'listening');
    return proxy;
  }

  /** Returns `url` with the proxy's port. */
  rewriteUrl(url: string): string {
    return Object.assign(new URL(url), { port: String(this.port) }).href;
  }

  /** Forwards new connections to `targetPort`. Open connections keep their target, as after a DNS change. */
  setTarget(targetPort: number): void {
    this.targetPort = targetPort;
  }

  closeConnections(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Open connections, and those accepted before `stopBlackhole`, stay open and never carry data again. */
  startBlackhole(): void {
    this.isBlackholed = true;
    for (const [client, server] of this.connections) {
      client.unpipe().resume();
      server.unpipe().resume();
      setTimeout(() => server.destroy(), KEEP_ALIVE_TIMEOUT_MS).unref();
    }
    this.connections.clear();
  }

  stopBlackhole(): void {
    this.isBlackholed = false;
  }

  [Symbol.dispose](): void {
    this.server.close();
    this.closeConnections();
  }

  private acceptConnection(client: Socket): void {
    this.trackSocket(client);
    if (this.isBlackholed) return void client.resume();
    const server = this.trackSocket(connect({ host: LOOPBACK, port: this.targetPort, noDelay: true }));
    this.connections.set(client, server);
    client.pipe(server).pipe(client);
    client.on('close', () => this.connections.delete(client) && server.destroySoon());
    server.on('close', () => this.connections.delete(client) && client.destroySoon());
  }

  private trackSocket(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }
}
