import { unescape } from 'node:querystring';
import { domainToASCII } from 'node:url';
import { TargetError } from './errors.ts';

export const MAX_URL_LENGTH = 2048;

export interface BasicCredentials {
  username: string;
  password: string;
}

export interface TargetUrl {
  /** The input without its credentials and fragment, and otherwise not normalized. */
  url: string;
  basic: BasicCredentials | null;
  origin: string;
  isHttps: boolean;
  /** A lower-case ASCII name with no trailing dot, or an IP address with no brackets. */
  host: string;
  port: number;
  /** The path and query of the request line. */
  path: string;
}

/** `URL` normalizes the path and query, which invalidates a presigned URL, so they are taken from the input. */
const URL_PARTS_PATTERN = /^(https?:\/\/)(?:[^/?\\]*@)?([^/?\\@]+)([/?].*)?$/is;

export function parseTargetUrl(input: string, forbiddenHosts: readonly string[]): TargetUrl {
  const text = input.replace(/#.*/, '').trim();
  if (text.length > MAX_URL_LENGTH) {
    throw new TargetError('invalid_url', `The URL is longer than ${MAX_URL_LENGTH} characters`);
  }
  if (/[\p{Cc}\p{Cs}]/u.test(text)) {
    throw new TargetError('invalid_url', 'The URL contains a line break or another control character');
  }
  const [, scheme, authority, pathAndQuery = ''] = URL_PARTS_PATTERN.exec(text) ?? [];
  const parsed = URL.parse(text);
  const host = parsed ? normalizeHost(parsed.hostname) : '';
  if (!scheme || !parsed || parsed.port === '0' || host.split('.').includes('')) {
    throw new TargetError(
      'invalid_url',
      'The URL must be an absolute HTTP URL, such as https://example.com/webhooks',
    );
  }

  const forbiddenHost = forbiddenHosts.find((name) =>
    `.${host}`.endsWith(`.${normalizeHost(domainToASCII(name))}`),
  );
  if (forbiddenHost !== undefined) {
    throw new TargetError('forbidden_host', `Webhooks can't be sent to ${forbiddenHost} or its subdomains`);
  }

  const isHttps = parsed.protocol === 'https:';
  return {
    url: `${scheme}${authority}${pathAndQuery}`,
    basic: extractCredentials(parsed),
    origin: parsed.origin,
    isHttps,
    host,
    port: getPort(parsed),
    path: (pathAndQuery.startsWith('/') ? pathAndQuery : `/${pathAndQuery}`).replace(
      /[^!-~]+/g,
      encodeURIComponent,
    ),
  };
}

/** Removes the brackets of an IPv6 address, or the trailing dot of a name. */
export function normalizeHost(hostname: string): string {
  return hostname.replace(/^\[|[\].]$/g, '');
}

export function getPort({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

export function extractCredentials({ username, password }: URL): BasicCredentials | null {
  return username || password ? { username: unescape(username), password: unescape(password) } : null;
}

export function formatBasicAuthorization({ username, password }: BasicCredentials): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}
