import { Socket } from 'node:net';
import pg from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import { type Settings, SetupError } from '#lib/config';

export type DatabaseSettings = Pick<Settings, 'DATABASE_URL' | 'DATABASE_TLS' | 'DATABASE_CA_FILE'>;

const CONNECT_TIMEOUT_MS = 5_000;
const SOCKET_TIMEOUT_MARGIN_MS = 500;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

function parseUrl(url: string, ignoredParameters: string[]): pg.ClientConfig {
  const remaining = url.replaceAll(/(?<=[?&])(\w+)=[^&]*&?/g, (parameter, name: string) =>
    ignoredParameters.includes(name) ? '' : parameter,
  );
  try {
    return parseIntoClientConfig(remaining);
  } catch (error) {
    throw new SetupError(`DATABASE_URL cannot be parsed: ${(error as Error).message}`);
  }
}

/** The TLS settings override the URL's, since hosted databases issue URLs with their own `sslmode`. */
export function createClientConfig(settings: DatabaseSettings): pg.ClientConfig {
  const { DATABASE_URL: url, DATABASE_CA_FILE: ca } = settings;
  const requiresTls = Boolean(ca) || settings.DATABASE_TLS;
  const config = parseUrl(url, requiresTls ? ['ssl', 'sslmode', ...(ca ? ['sslrootcert'] : [])] : []);
  if (requiresTls) config.ssl = { ...(typeof config.ssl === 'object' && config.ssl), ...(ca && { ca }) };
  return {
    application_name: 'aviso',
    ...config,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    types,
  };
}

/**
 * Closes a connection that stays unresponsive past the server's own statement timeout. The driver's
 * `query_timeout` would leave it open, and TypeORM would return it to the pool.
 */
export function createSocketTimeouts(statementTimeoutMs: number): pg.PoolConfig {
  const openSocket = () => {
    const timeoutMs = statementTimeoutMs + SOCKET_TIMEOUT_MARGIN_MS;
    const socket = new Socket().setTimeout(timeoutMs, () => {
      const error = new Error(`PostgreSQL did not respond within ${timeoutMs} ms`);
      socket.destroy(Object.assign(error, { code: 'ETIMEDOUT' }));
    });
    return socket;
  };
  // Idle connections expire first, so that a retry does not get another unresponsive one.
  return { stream: openSocket, idleTimeoutMillis: statementTimeoutMs - SOCKET_TIMEOUT_MARGIN_MS };
}
