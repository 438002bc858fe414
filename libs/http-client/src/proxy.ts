import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { SetupError } from '#lib/config';
import { EgressError } from './errors.ts';
import { DEFAULT_TLS_IDENTITY, type TlsIdentity } from './tls.ts';
import { extractCredentials, formatBasicAuthorization, getPort, normalizeHost } from './url.ts';

export interface ProxyServer {
  host: string;
  port: number;
  isHttps: boolean;
  tls: TlsIdentity;
  headers: Record<string, string>;
}

export function parseProxyUrl(input: string): ProxyServer {
  const url = URL.parse(input);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new SetupError('AVISO_EGRESS_PROXY must be a URL such as http://user:password@proxy.internal:3128');
  }
  const credentials = extractCredentials(url);
  return {
    host: normalizeHost(url.hostname),
    port: getPort(url),
    isHttps: url.protocol === 'https:',
    tls: DEFAULT_TLS_IDENTITY,
    headers: credentials ? { 'proxy-authorization': formatBasicAuthorization(credentials) } : {},
  };
}

/** Sends the validated IP address, never a host name, which the proxy might resolve to a blocked address. */
export async function requestTunnel(
  socket: Socket,
  proxy: ProxyServer,
  address: string,
  port: number,
  signal: AbortSignal,
): Promise<void> {
  const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
  const connectRequest = request({
    method: 'CONNECT',
    path: authority,
    headers: { host: authority, connection: 'keep-alive', ...proxy.headers },
    createConnection: () => socket,
  });
  // Closing the socket after an abort emits another error, when `once` has removed its listener.
  connectRequest.on('error', () => {}).end();
  const [{ statusCode = 0 }] = (await once(connectRequest, 'connect', { signal })) as [IncomingMessage];
  if (statusCode < 200 || statusCode > 299) {
    throw new EgressError('proxy_failed', `The egress proxy returned status ${statusCode} for CONNECT`);
  }
}
