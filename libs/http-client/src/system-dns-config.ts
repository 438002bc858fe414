import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';

/** The hosts file and the search domains. A direct DNS query uses neither. */
export interface SystemDnsConfig {
  addressesByHost: Map<string, string[]>;
  searchDomains: string[];
}

export function readSystemDnsConfig(
  hostsPath = '/etc/hosts',
  resolvConfPath = '/etc/resolv.conf',
): SystemDnsConfig {
  const addressesByHost = new Map<string, string[]>();
  for (const [address = '', ...hosts] of readFieldsByLine(hostsPath)) {
    if (!isIP(address)) continue;
    for (const host of hosts) addressesByHost.set(host, [...(addressesByHost.get(host) ?? []), address]);
  }
  const searchLine = readFieldsByLine(resolvConfPath).findLast(
    ([key]) => key === 'search' || key === 'domain',
  );
  return { addressesByHost, searchDomains: searchLine?.slice(1).filter((domain) => domain !== '.') ?? [] };
}

/** Returns each line's whitespace-separated fields, in lower case and without comments. */
function readFieldsByLine(path: string): string[][] {
  if (!existsSync(path)) return [];
  return readFileSync(path, 'utf8')
    .toLowerCase()
    .split('\n')
    .map((line) =>
      line
        .replace(/[#;].*/s, '')
        .trim()
        .split(/\s+/),
    );
}
