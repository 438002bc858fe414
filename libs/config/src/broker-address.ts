import { isIPv6 } from 'node:net';

export interface BrokerAddress {
  /** An IPv6 address has no brackets here. */
  host: string;
  port: number;
}

/** Parses `host:port` or `[IPv6]:port`. Returns undefined for any other text. */
export function parseBrokerAddress(address: string): BrokerAddress | undefined {
  const [, ipv6, name, port] = /^(?:\[(.+)\]|([^\s/:[\]]+)):(\d+)$/.exec(address) ?? [];
  if (!(Number(port) < 65_536) || (ipv6 !== undefined && !isIPv6(ipv6))) return undefined;
  return { host: ipv6 ?? name!, port: Number(port) };
}

export function formatBrokerAddress({ host, port }: BrokerAddress): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}
