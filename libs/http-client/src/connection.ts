import type { Socket } from 'node:net';
import { Client } from 'undici';
import type { HttpDestination } from './destination.ts';
import type { ConnectionPhase, Dialer } from './dialer.ts';

/** undici's coarse header and body timeouts are disabled, because HttpExchange enforces the deadline. */
const CLIENT_OPTIONS = {
  allowH2: false,
  useMilo: false,
  headersTimeout: 0,
  bodyTimeout: 0,
  maxHeaderSize: 64 * 1024,
  keepAliveTimeout: 30_000,
  keepAliveMaxTimeout: 60_000,
  keepAliveTimeoutThreshold: 1000,
} satisfies Client.Options;

/** One socket and its undici client. It closes with the socket, and never reconnects. */
export class Connection {
  readonly client: Client;
  readonly poolKey: string;
  readonly openedAt = performance.now();
  phase: ConnectionPhase = 'DNS';

  // ConnectionPool owns the next three fields.
  /** Whether it has been idle, so that the receiver may have closed it. */
  isReused = false;
  olderIdle: Connection | null = null;
  newerIdle: Connection | null = null;

  private socket: Socket | null = null;
  private dialController: AbortController | null = new AbortController();
  private onClose: ((connection: Connection) => void) | null;

  constructor(destination: HttpDestination, dialer: Dialer, onClose: (connection: Connection) => void) {
    this.poolKey = destination.poolKey;
    this.onClose = onClose;
    const { signal } = this.dialController!;
    this.client = new Client(destination.origin, {
      ...CLIENT_OPTIONS,
      connect: (_options, callback) => {
        void dialer
          .openSocket(destination, signal, (phase) => (this.phase = phase))
          .then(
            (socket) => {
              this.socket = socket;
              this.dialController = null;
              this.phase = 'the response';
              callback(null, socket);
            },
            (error: Error) => callback(error, null),
          );
      },
    });
    this.client.on('connect', () => patchParser(this.socket!));
    this.client.on('disconnect', (_origin, _targets, error) => this.close(error));
  }

  get isOpen(): boolean {
    return this.onClose !== null && this.socket?.destroyed === false;
  }

  /** Based on backpressure rather than buffered bytes, because a TLS socket reports completed writes late. */
  get hasPendingWrites(): boolean {
    return this.socket?.writableNeedDrain === true;
  }

  /** A request in flight fails with `error`. */
  close(error: Error | null = null): void {
    const { onClose } = this;
    if (!onClose) return;
    this.onClose = null;
    onClose(this);
    this.dialController?.abort();
    this.client.destroy(error, () => {});
  }
}

const PARSE_ERROR = -1;

interface UndiciParser {
  onHeadersComplete(status: number, upgrade: boolean, keepAlive: boolean): number;
}

/**
 * Fixes undici's handling of two kinds of status, for which it has no option:
 * - HTTP allows an unsolicited `100 Continue`, but undici fails the request. It is mapped to 102, which is skipped.
 * - 101 or a status below 100 can throw through the WebAssembly parser that all sockets share. They are rejected.
 */
function patchParser(socket: Socket): void {
  const parserSymbol = Object.getOwnPropertySymbols(socket).find(
    ({ description }) => description === 'parser',
  );
  const parser = Reflect.get(socket, parserSymbol!) as UndiciParser;
  const onHeadersComplete = parser.onHeadersComplete.bind(parser);
  parser.onHeadersComplete = (status, upgrade, keepAlive) =>
    status < 100 || status === 101
      ? PARSE_ERROR
      : onHeadersComplete(status === 100 ? 102 : status, upgrade, keepAlive);
}
