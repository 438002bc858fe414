import type { RecordWithTtl } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { LRUCache } from 'lru-cache';
import { withTimeout } from '#lib/common';
import { EgressError, getErrorCode } from './errors.ts';
import type { SystemDnsConfig } from './system-dns-config.ts';

const MIN_TTL_S = 5;
const MAX_TTL_S = 300;
/** How long to wait for AAAA records once A records have arrived. Some name servers ignore AAAA queries. */
const AAAA_TIMEOUT_MS = 100;

/**
 * A caching resolver with asynchronous I/O. `dns.lookup` blocks a thread of the libuv pool, so a few
 * unresponsive name servers would delay every lookup.
 */
export class DnsResolver {
  private readonly resolver = new Resolver({ timeout: 2000, maxTimeout: 4000, tries: 4 });
  private readonly cache = new LRUCache<string, Promise<string[]>>({ max: 20_000 });
  private readonly systemConfig: SystemDnsConfig | undefined;

  constructor({ systemConfig, servers }: { systemConfig?: SystemDnsConfig; servers?: string[] }) {
    this.systemConfig = systemConfig;
    if (servers) this.resolver.setServers(servers);
  }

  resolveHost(host: string): Promise<string[]> {
    const hostsFileAddresses = this.systemConfig?.addressesByHost.get(host);
    if (hostsFileAddresses) return Promise.resolve(hostsFileAddresses);
    const cached = this.cache.get(host);
    if (cached) return cached;

    const setTtl = (seconds: number) => {
      this.cache.set(host, lookup, { ttl: Math.max(seconds, MIN_TTL_S) * 1000 });
    };
    const lookup: Promise<string[]> = this.queryWithSearchDomains(host).then(
      (records) => {
        setTtl(Math.min(MAX_TTL_S, ...records.map(({ ttl }) => ttl)));
        return records.map(({ address }) => address);
      },
      (error: unknown) => {
        setTtl(MIN_TTL_S);
        throw error;
      },
    );
    this.cache.set(host, lookup);
    return lookup;
  }

  close(): void {
    this.resolver.cancel();
  }

  private async queryWithSearchDomains(host: string): Promise<RecordWithTtl[]> {
    const names = [host, ...(this.systemConfig?.searchDomains ?? []).map((domain) => `${host}.${domain}`)];
    let firstErrorCode: string | undefined;
    for (const name of names) {
      try {
        const records = await this.queryRecords(name);
        if (records.length > 0) return records;
      } catch (error) {
        firstErrorCode ??= getErrorCode(error);
        // Local resolvers return SERVFAIL for a single-label name. A qualified name may exist despite an error.
        if (host.includes('.') || getErrorCode(error) === 'ECANCELLED') break;
      }
    }
    throw firstErrorCode === undefined
      ? new EgressError('unknown_host', `Host ${host} has no A or AAAA record`)
      : new EgressError('dns_failed', `The DNS lookup of ${host} failed (${firstErrorCode})`);
  }

  /** Returns IPv4 records first, because many networks have no IPv6 route. */
  private async queryRecords(name: string): Promise<RecordWithTtl[]> {
    let firstError: unknown;
    const handleError = (error: unknown): RecordWithTtl[] => {
      if (!['ENOTFOUND', 'ENODATA', 'EBADNAME'].includes(getErrorCode(error))) firstError ??= error;
      return [];
    };
    const ipv6Query = this.resolver.resolve6(name, { ttl: true }).catch(handleError);
    const ipv4Records = await this.resolver.resolve4(name, { ttl: true }).catch(handleError);
    const ipv6Records = await (ipv4Records.length > 0
      ? withTimeout(AAAA_TIMEOUT_MS, ipv6Query, [])
      : ipv6Query);
    if (firstError && ipv4Records.length + ipv6Records.length === 0) throw firstError;
    return [...ipv4Records, ...ipv6Records];
  }
}
