import { AddressGuard, type Resolver } from './address-guard.ts';
import { ConnectionPool } from './connection-pool.ts';
import type { HttpDestination } from './destination.ts';
import { type Connector, connectTcp, Dialer } from './dialer.ts';
import { DnsResolver } from './dns-resolver.ts';
import { HttpExchange } from './http-exchange.ts';
import { createFailedResult, MAX_EXCERPT_BYTES, type ResultCallback } from './http-result.ts';
import { parseProxyUrl } from './proxy.ts';
import { readSystemDnsConfig } from './system-dns-config.ts';
import { buildTarget, type Target, type TargetOptions } from './target.ts';
import { createTokenCache } from './token-cache.ts';
import { type BasicCredentials, parseTargetUrl } from './url.ts';

export interface EgressOptions {
  /** Non-public CIDR ranges that are allowed as targets, over http as well as https. */
  allow: readonly string[];
  /** Idle sockets are closed to stay within this limit. The caller must limit the requests in flight. */
  maxSockets: number;
  /** The URL of an HTTP proxy through which every connection is tunnelled. */
  proxy?: string | undefined;
  resolver?: Resolver | undefined;
  connector?: Connector | undefined;
}

export interface CheckedUrl {
  url: string;
  basic: BasicCredentials | null;
}

/** The HTTP client for all customer-supplied URLs. It prevents server-side request forgery. */
export class GuardedHttpClient {
  private readonly dnsResolver: DnsResolver;
  private readonly guard: AddressGuard;
  private readonly pool: ConnectionPool;
  private readonly tokenCache = createTokenCache();

  constructor({ allow, maxSockets, proxy, resolver, connector = connectTcp }: EgressOptions) {
    // The hosts file and the search domains resolve to private addresses, which need an allowed range.
    this.dnsResolver = new DnsResolver(allow.length > 0 ? { systemConfig: readSystemDnsConfig() } : {});
    this.guard = new AddressGuard(allow, resolver ?? ((host) => this.dnsResolver.resolveHost(host)));
    const dialer = new Dialer(this.guard, connector, proxy ? parseProxyUrl(proxy) : undefined);
    this.pool = new ConnectionPool(dialer, maxSockets);
  }

  /** Includes idle, active and connecting sockets. */
  get openSocketCount(): number {
    return this.pool.size;
  }

  /** Validates a URL before it is saved, and separates its credentials. Throws a TargetError. */
  async checkUrl(input: string, forbiddenHosts: readonly string[]): Promise<CheckedUrl> {
    const parsed = parseTargetUrl(input, forbiddenHosts);
    await this.guard.validateBeforeSave(parsed);
    return { url: parsed.url, basic: parsed.basic };
  }

  /** Never throws: requests to an invalid target fail instead. Reuse the target while `options` is unchanged. */
  createTarget(options: TargetOptions): Target {
    return buildTarget(options, this.pool, this.tokenCache);
  }

  /**
   * Makes one attempt. `headers` alternates names and values. `onResult` is called exactly once, and never
   * synchronously.
   */
  post(target: Target, headers: string[], body: Buffer, timeoutMs: number, onResult: ResultCallback): void {
    if (target.validationFailure) {
      // Not a microtask: a caller that posts again from `onResult` would starve the event loop.
      setImmediate(onResult, createFailedResult(target.validationFailure));
      return;
    }
    const { destination, oauthClient } = target;
    const allHeaders = headers.concat(target.headers);
    if (!oauthClient) return this.sendRequest(destination, allHeaders, body, timeoutMs, onResult);
    oauthClient.sendWithToken(
      (authorization, remainingMs, callback) =>
        this.sendRequest(
          destination,
          [...allHeaders, 'authorization', authorization],
          body,
          remainingMs,
          callback,
        ),
      timeoutMs,
      onResult,
    );
  }

  /** Closes every socket. Attempts that have no status yet fail with `shutdown`. */
  close(): void {
    this.pool.close();
    this.dnsResolver.close();
  }

  private sendRequest(
    destination: HttpDestination,
    headers: string[],
    body: Buffer,
    timeoutMs: number,
    onResult: ResultCallback,
  ) {
    new HttpExchange(this.pool, destination, headers, body, MAX_EXCERPT_BYTES, onResult).start(timeoutMs);
  }
}
