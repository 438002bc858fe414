import { Connection } from './connection.ts';
import type { HttpDestination } from './destination.ts';
import type { Dialer } from './dialer.ts';
import { EgressError, SHUTDOWN_FAILURE } from './errors.ts';

/** A connection is not reused after this age, so that traffic follows DNS changes. */
const MAX_CONNECTION_AGE_MS = 5 * 60_000;

/** The connections of one origin and TLS identity. */
interface ConnectionGroup {
  openCount: number;
  /** Last in, first out, so that surplus connections reach their keep-alive timeout. */
  idleStack: Connection[];
}

/** Acquires connections in constant time, and evicts the least recently used to stay within `maxSockets`. */
export class ConnectionPool {
  isClosed = false;
  private readonly connections = new Set<Connection>();
  private readonly groups = new Map<string, ConnectionGroup>();
  // A linked list, because a Set slows down when the same few entries are repeatedly added and deleted.
  private oldestIdle: Connection | null = null;
  private newestIdle: Connection | null = null;

  constructor(
    private readonly dialer: Dialer,
    private readonly maxSockets: number,
  ) {}

  get size(): number {
    return this.connections.size;
  }

  acquireConnection(destination: HttpDestination): Connection {
    const connection = this.groups.get(destination.poolKey)?.idleStack.pop();
    if (!connection) return this.openConnection(destination);
    this.unlinkFromIdleList(connection);
    return connection;
  }

  openConnection(destination: HttpDestination): Connection {
    if (this.size >= this.maxSockets) this.oldestIdle?.close();
    const connection = new Connection(destination, this.dialer, this.removeConnection);
    const group = this.groups.getOrInsert(connection.poolKey, { openCount: 0, idleStack: [] });
    group.openCount++;
    this.connections.add(connection);
    return connection;
  }

  releaseConnection(connection: Connection, now: number): void {
    if (
      !connection.isOpen ||
      this.size > this.maxSockets ||
      now - connection.openedAt > MAX_CONNECTION_AGE_MS
    ) {
      return connection.close();
    }
    connection.isReused = true;
    this.groups.get(connection.poolKey)!.idleStack.push(connection);
    connection.olderIdle = this.newestIdle;
    if (this.newestIdle) this.newestIdle.newerIdle = connection;
    else this.oldestIdle = connection;
    this.newestIdle = connection;
  }

  close(): void {
    this.isClosed = true;
    const error = new EgressError(SHUTDOWN_FAILURE.code, SHUTDOWN_FAILURE.message);
    for (const connection of this.connections) connection.close(error);
  }

  private readonly removeConnection = (connection: Connection): void => {
    this.connections.delete(connection);
    const group = this.groups.get(connection.poolKey)!;
    if (--group.openCount === 0) this.groups.delete(connection.poolKey);
    if (connection.newerIdle || connection === this.newestIdle) {
      group.idleStack.splice(group.idleStack.indexOf(connection), 1);
      this.unlinkFromIdleList(connection);
    }
  };

  private unlinkFromIdleList(connection: Connection): void {
    const { olderIdle, newerIdle } = connection;
    if (olderIdle) olderIdle.newerIdle = newerIdle;
    else this.oldestIdle = newerIdle;
    if (newerIdle) newerIdle.olderIdle = olderIdle;
    else this.newestIdle = olderIdle;
    connection.olderIdle = connection.newerIdle = null;
  }
}
