import net from 'node:net';
import tls from 'node:tls';
import kafkajs from 'kafkajs';
import { withTimeout } from '#lib/common';
import { parseBrokerAddress } from '#lib/config';
import { createOAuthBearerMechanism } from './auth/oauth-bearer.ts';
import { FrameReader } from './patches/frames.ts';
import type { KafkaOptions } from './types.ts';
import './patches/apply.ts';

/** Every field is explicit because `NODE_ENV=test` changes the defaults. After a longer failure the client is replaced. */
export const RETRY_OPTIONS = {
  retries: 2,
  initialRetryTime: 50,
  maxRetryTime: 300,
  factor: 0.2,
  multiplier: 2,
};
const CONNECT_TIMEOUT_MS = 4000;
const DISCONNECT_TIMEOUT_MS = 2500;

const ESCAPED_COLON = '%3A';

let clientCount = 0;

/** kafkajs splits a bootstrap address at its first colon, so those of an IPv6 host are escaped until connecting. */
function escapeAddress(address: string): string {
  const { host, port } = parseBrokerAddress(address)!;
  return `${host.replaceAll(':', ESCAPED_COLON)}:${port}`;
}

/** A kafkajs client whose sockets can all be closed, in any client state. */
export class Client {
  readonly kafkajs: kafkajs.Kafka;
  private readonly sockets = new Set<net.Socket>();
  private isDestroyed = false;

  constructor({ brokers, clientId, sasl, tls: tlsOptions }: KafkaOptions, retries = RETRY_OPTIONS.retries) {
    // kafkajs always tries the first broker first, so each new client rotates the list.
    const rotation = clientCount++ % brokers.length;
    this.kafkajs = new kafkajs.Kafka({
      brokers: [...brokers.slice(rotation), ...brokers.slice(0, rotation)].map(escapeAddress),
      clientId,
      sasl:
        sasl?.mechanism === 'oauthbearer' ? createOAuthBearerMechanism(sasl) : (sasl as kafkajs.SASLOptions),
      // Every failure also reaches a caller, which logs it once.
      logLevel: kafkajs.logLevel.NOTHING,
      retry: { ...RETRY_OPTIONS, retries },
      connectionTimeout: CONNECT_TIMEOUT_MS,
      enforceRequestTimeout: false,
      socketFactory: ({ host, port, onConnect }) =>
        this.createSocket(host.replaceAll(ESCAPED_COLON, ':'), port, tlsOptions, onConnect),
    });
  }

  /** Waits up to `DISCONNECT_TIMEOUT_MS` for `disconnecting`, and then closes every socket. */
  async closeAfter(disconnecting: Promise<unknown>): Promise<void> {
    await withTimeout(
      DISCONNECT_TIMEOUT_MS,
      disconnecting.catch(() => {}),
    );
    this.destroy();
  }

  destroy(): void {
    this.isDestroyed = true;
    for (const socket of this.sockets) socket.destroy(new Error('The Kafka client is closed'));
  }

  /** The socket emits whole responses. kafkajs would retain a partial one across a reconnect, and misread the next. */
  private createSocket(
    host: string,
    port: number,
    tlsOptions: KafkaOptions['tls'],
    onConnect: () => void,
  ): net.Socket {
    if (this.isDestroyed) throw new Error('The Kafka client is closed');
    const frames = new FrameReader((frame) => socket.emit('data', frame));
    const onread = {
      buffer: () => frames.getReadBuffer(),
      callback: (length: number): boolean => {
        try {
          frames.handleRead(length);
        } catch (error) {
          socket.destroy(error as Error);
        }
        return true;
      },
    };
    const target = { host, port, onread, servername: net.isIP(host) ? undefined : host };
    const socket = tlsOptions
      ? tls.connect({ ...target, ...tlsOptions }, onConnect)
      : net.connect(target, onConnect);
    this.sockets.add(socket);
    // Each of kafkajs's many disconnects of a closed socket adds a listener, and Node would warn in the log.
    socket.setMaxListeners(0);
    return socket.setNoDelay(true).once('close', () => this.sockets.delete(socket));
  }
}
