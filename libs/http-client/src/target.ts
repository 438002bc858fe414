import { hash } from 'node:crypto';
import type { ConnectionPool } from './connection-pool.ts';
import { createDestination, type HttpDestination } from './destination.ts';
import { classifyError, type RequestFailure } from './errors.ts';
import { checkExtraHeaders, DEFAULT_HEADERS } from './headers.ts';
import { type OAuth2Options, OAuthClient } from './oauth.ts';
import { createTlsIdentity, type TlsOptions } from './tls.ts';
import type { TokenCache } from './token-cache.ts';
import { type BasicCredentials, formatBasicAuthorization, parseTargetUrl } from './url.ts';

export interface TargetOptions {
  url: string;
  forbiddenHosts: readonly string[];
  /** The lower-case names of the headers that each `post` passes. They override the default headers. */
  headerNames?: ReadonlySet<string>;
  basic?: BasicCredentials | null | undefined;
  headers?: Readonly<Record<string, string>> | null | undefined;
  auth?: OAuth2Options | null | undefined;
  tls?: TlsOptions | null | undefined;
}

/** The precomputed values that all requests to an endpoint share, or the reason why its options are invalid. */
export type Target =
  | {
      validationFailure: null;
      destination: HttpDestination;
      headers: string[];
      oauthClient: OAuthClient | null;
    }
  | { validationFailure: RequestFailure };

export function buildTarget(options: TargetOptions, pool: ConnectionPool, tokenCache: TokenCache): Target {
  try {
    const { forbiddenHosts, auth } = options;
    const url = parseTargetUrl(options.url, forbiddenHosts);
    const tls = createTlsIdentity(options.tls ?? {});
    const headers = buildFixedHeaders(options, options.basic ?? url.basic);

    let oauthClient: OAuthClient | null = null;
    if (auth) {
      const tokenServer = createDestination(parseTargetUrl(auth.tokenUrl, forbiddenHosts), tls);
      // The key includes the receiver's URL, so that one receiver's 401 does not evict another's token.
      const cacheKey = hash('sha256', JSON.stringify([url.url, tls.id, auth]), 'base64');
      oauthClient = new OAuthClient(pool, tokenServer, auth, tokenCache, cacheKey);
    }
    return { validationFailure: null, destination: createDestination(url, tls), headers, oauthClient };
  } catch (error) {
    return { validationFailure: classifyError(error) };
  }
}

/** Returns alternating names and values. Throws a TargetError. */
function buildFixedHeaders(options: TargetOptions, basic: BasicCredentials | null): string[] {
  const { auth, headerNames } = options;
  const extraHeaders = options.headers ?? {};
  checkExtraHeaders(extraHeaders, []);
  // Precedence of Authorization: the OAuth token, then the URL's credentials, then the extra header.
  const headers = Object.entries(extraHeaders)
    .filter(([name]) => !(auth ?? basic) || name.toLowerCase() !== 'authorization')
    .flat();
  if (basic && !auth) headers.push('authorization', formatBasicAuthorization(basic));

  const extraNames = Object.keys(extraHeaders).map((name) => name.toLowerCase());
  for (const [name, value] of Object.entries(DEFAULT_HEADERS)) {
    const lowerCaseName = name.toLowerCase();
    if (!headerNames?.has(lowerCaseName) && !extraNames.includes(lowerCaseName)) headers.push(name, value);
  }
  return headers;
}
