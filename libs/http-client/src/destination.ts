import type { TlsIdentity } from './tls.ts';
import type { TargetUrl } from './url.ts';

/** The origin, path and TLS identity of a request. */
export interface HttpDestination extends Omit<TargetUrl, 'url' | 'basic'> {
  tls: TlsIdentity;
  /** Destinations with the same key share connections. */
  poolKey: string;
}

export function createDestination(
  { origin, isHttps, host, port, path }: TargetUrl,
  tls: TlsIdentity,
): HttpDestination {
  return { origin, isHttps, host, port, path, tls, poolKey: tls.id ? `${origin} ${tls.id}` : origin };
}
