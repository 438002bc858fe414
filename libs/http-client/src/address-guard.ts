import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { withTimeout } from '#lib/common';
import { SetupError } from '#lib/config';
import { TargetError } from './errors.ts';
import type { TargetUrl } from './url.ts';

/** Returns a host name's IP addresses, in the order in which to try them. */
export type Resolver = (host: string) => Promise<string[]>;

type IpAddress = ipaddr.IPv4 | ipaddr.IPv6;
type TargetHost = Pick<TargetUrl, 'host' | 'isHttps'>;

const GLOBAL_UNICAST_RANGE = ipaddr.parseCIDR('2000::/3');
const NAT64_RANGE = ipaddr.parseCIDR('64:ff9b::/96');
const SAVE_DNS_TIMEOUT_MS = 2000;

/** Permits connections to public addresses over https, and to the allowed ranges over http or https. */
export class AddressGuard {
  private readonly allowedRanges: [IpAddress, number][];

  constructor(
    allowedRanges: readonly string[],
    private readonly resolver: Resolver,
  ) {
    this.allowedRanges = allowedRanges.map((range) => {
      if (ipaddr.isValidCIDR(range)) return ipaddr.parseCIDR(range);
      throw new SetupError(`AVISO_EGRESS_ALLOW: "${range}" is not in CIDR notation, such as 10.0.0.0/8`);
    });
  }

  /** Returns at least one address, or throws a TargetError. */
  async resolvePermittedAddresses(target: TargetHost): Promise<string[]> {
    const permitted = (await this.resolveAddresses(target)).filter(
      (address) => this.isInAllowedRange(address) || (target.isHttps && isPublicAddress(address)),
    );
    if (permitted.length === 0) throw createBlockedTargetError(target);
    return permitted;
  }

  /** Accepts an https host name that does not resolve yet, because each connection is checked again. */
  async validateBeforeSave(target: TargetHost): Promise<void> {
    const lookup = this.resolveAddresses(target).catch(() => []);
    const addresses = await withTimeout(SAVE_DNS_TIMEOUT_MS, lookup, []);
    if (addresses.some((address) => this.isInAllowedRange(address))) return;
    if (!target.isHttps || !addresses.every(isPublicAddress)) throw createBlockedTargetError(target);
  }

  private async resolveAddresses({ host, isHttps }: TargetHost): Promise<string[]> {
    if (!isHttps && this.allowedRanges.length === 0) return [];
    if (isIP(host)) return [host];
    // RFC 6761 reserves these names for loopback, regardless of DNS.
    if (`.${host}`.endsWith('.localhost')) return ['127.0.0.1', '::1'];
    return this.resolver(host);
  }

  private isInAllowedRange(address: string): boolean {
    const parsed = ipaddr.parse(address);
    return this.allowedRanges.some((range) => range[0].kind() === parsed.kind() && parsed.match(range));
  }
}

function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.parse(address);
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast';
  // An IPv6-only network reaches IPv4 hosts through NAT64, so the embedded IPv4 address is checked.
  if (parsed.match(NAT64_RANGE)) return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
  return parsed.match(GLOBAL_UNICAST_RANGE) && parsed.range() === 'unicast';
}

function createBlockedTargetError({ host, isHttps }: TargetHost): TargetError {
  if (!isHttps) return new TargetError('https_required', 'The URL must start with https://');
  const reason = isIP(host) ? 'is not a public address' : 'resolves to an address that is not public';
  return new TargetError('blocked_address', `${host} ${reason}`);
}
