import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { AddressGuard } from './address-guard.ts';
import type { HttpDestination } from './destination.ts';
import { classifyError, EgressError } from './errors.ts';
import { type ProxyServer, requestTunnel } from './proxy.ts';
import { TlsConnector } from './tls.ts';

/** Starts a TCP connection. The socket emits `connect` or `error` asynchronously. */
export type Connector = (address: string, port: number) => Socket;

/** What a connection is waiting for. The value appears in the timeout message. */
export type ConnectionPhase = 'DNS' | 'the connection' | 'the TLS handshake' | 'the response';

/** The connect timeout for one address while other addresses remain to be tried. */
const ADDRESS_CONNECT_TIMEOUT_MS = 2000;

export const connectTcp: Connector = (host, port) => connect({ host, port, noDelay: true });

/** Opens every outbound socket: validates the host's addresses, connects to one, and starts TLS. */
export class Dialer {
  private readonly tlsConnector = new TlsConnector();

  constructor(
    private readonly guard: AddressGuard,
    private readonly connector: Connector,
    private readonly proxy: ProxyServer | undefined,
  ) {}

  async openSocket(
    destination: HttpDestination,
    signal: AbortSignal,
    onPhase: (phase: ConnectionPhase) => void,
  ): Promise<Socket> {
    const addresses = await this.guard.resolvePermittedAddresses(destination);
    onPhase('the connection');
    const socket = await this.connectToAnyAddress(addresses, destination.port, signal);
    if (!destination.isHttps) return socket;
    onPhase('the TLS handshake');
    try {
      return await this.tlsConnector.startTls(socket, destination, signal);
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  /** Tries addresses sequentially, so that an attempt holds one socket. An address that times out is requeued. */
  private async connectToAnyAddress(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
    const addressQueue = [...addresses];
    let firstError: unknown;
    for (let address = addressQueue.shift(); address !== undefined; address = addressQueue.shift()) {
      signal.throwIfAborted();
      const addressSignal =
        addressQueue.length > 0
          ? AbortSignal.any([signal, AbortSignal.timeout(ADDRESS_CONNECT_TIMEOUT_MS)])
          : signal;
      try {
        return await (this.proxy
          ? this.connectThroughProxy(this.proxy, address, port, addressSignal)
          : this.connectToAddress(address, port, addressSignal));
      } catch (error) {
        if (addressSignal.aborted) addressQueue.push(address);
        else firstError ??= error;
      }
    }
    throw firstError;
  }

  private async connectToAddress(address: string, port: number, signal: AbortSignal): Promise<Socket> {
    // Each phase adds its own error listener. This one prevents an unhandled error between phases.
    const socket = this.connector(address, port).on('error', () => {});
    try {
      await once(socket, 'connect', { signal });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  private async connectThroughProxy(proxy: ProxyServer, address: string, port: number, signal: AbortSignal) {
    let socket: Socket | undefined;
    try {
      socket = await this.connectToAddress(proxy.host, proxy.port, signal);
      if (proxy.isHttps) socket = await this.tlsConnector.startTls(socket, proxy, signal);
      await requestTunnel(socket, proxy, address, port, signal);
      return socket;
    } catch (error) {
      socket?.destroy();
      const { code } = classifyError(error);
      if (code === 'proxy_failed') throw error;
      throw new EgressError('proxy_failed', `The connection to the egress proxy failed (${code})`);
    }
  }
}
