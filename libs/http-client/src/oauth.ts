import { withTimeout } from '#lib/common';
import type { ConnectionPool } from './connection-pool.ts';
import type { HttpDestination } from './destination.ts';
import { createTimeoutFailure, type RequestFailure } from './errors.ts';
import { DEFAULT_HEADERS } from './headers.ts';
import { HttpExchange, MAX_RESPONSE_BODY_BYTES } from './http-exchange.ts';
import { createFailedResult, type HttpResult, type ResultCallback } from './http-result.ts';
import type { CachedToken, TokenCache } from './token-cache.ts';
import { formatBasicAuthorization } from './url.ts';

export interface OAuth2Options {
  type: 'oauth2';
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string | undefined;
  audience?: string | undefined;
}

type SendAuthorizedRequest = (authorization: string, timeoutMs: number, onResult: ResultCallback) => void;
type TokenResult = CachedToken | RequestFailure;

const DEFAULT_TOKEN_LIFETIME_S = 3600;
const MAX_RENEWAL_MARGIN_S = 60;
/** With less time than this remaining, an attempt does not start another token request. */
const MIN_FETCH_TIMEOUT_MS = 50;
/** How long a token is retained despite 401s if the previous token got a 401 too. It doubles each time. */
const MIN_RENEWAL_BACKOFF_MS = 60_000;
const MAX_RENEWAL_BACKOFF_MS = 15 * 60_000;
const TOKEN_REQUEST_HEADERS = Object.entries({
  'content-type': 'application/x-www-form-urlencoded',
  accept: 'application/json',
  'user-agent': DEFAULT_HEADERS['User-Agent'],
}).flat();
const TOKEN_TIMEOUT_FAILURE = createTimeoutFailure('the OAuth token');

/** The OAuth 2 client credentials grant (RFC 6749, section 4.4) for one endpoint. */
export class OAuthClient {
  private pendingFetch: Promise<TokenResult> | null = null;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly tokenServer: HttpDestination,
    private readonly options: OAuth2Options,
    private readonly tokenCache: TokenCache,
    private readonly cacheKey: string,
  ) {}

  /** Sends a request with a token. After a 401 it may renew the token and send once more, within `timeoutMs`. */
  sendWithToken(sendRequest: SendAuthorizedRequest, timeoutMs: number, onResult: ResultCallback): void {
    const startedAt = performance.now();
    const getElapsedMs = () => Math.round(performance.now() - startedAt);
    const getRemainingMs = () => Math.max(timeoutMs - getElapsedMs(), 1);
    const tryRequest = (rejectedToken: CachedToken | null) => {
      this.acquireToken(rejectedToken, getRemainingMs(), (token) => {
        if ('code' in token) {
          // A shared fetch has the deadline of the attempt that started it, which may be earlier than this one's.
          if (token.code === 'timeout' && getRemainingMs() > MIN_FETCH_TIMEOUT_MS)
            return tryRequest(rejectedToken);
          return onResult(createFailedResult(token, getElapsedMs()));
        }
        sendRequest(token.authorization, getRemainingMs(), (result) => {
          if (result.status === 401) {
            if (!rejectedToken && performance.now() >= token.replaceableAt) return tryRequest(token);
          } else if (result.status !== null) {
            token.rejectedCount = token.replaceableAt = 0;
          }
          result.durationMs = getElapsedMs();
          onResult(result);
        });
      });
    };
    tryRequest(null);
  }

  private acquireToken(
    rejectedToken: CachedToken | null,
    timeoutMs: number,
    onToken: (token: TokenResult) => void,
  ): void {
    const cached = this.tokenCache.get(this.cacheKey);
    // A concurrent attempt may have replaced `rejectedToken` already.
    if (cached && cached !== rejectedToken && !this.pendingFetch && performance.now() < cached.renewAt) {
      return onToken(cached);
    }
    const rejectedCount = rejectedToken ? rejectedToken.rejectedCount + 1 : (cached?.rejectedCount ?? 0);
    this.pendingFetch ??= this.fetchToken(
      cached?.credentialsInBody ?? false,
      rejectedCount,
      timeoutMs,
    ).finally(() => (this.pendingFetch = null));
    void withTimeout(timeoutMs, this.pendingFetch, TOKEN_TIMEOUT_FAILURE).then(onToken);
  }

  private async fetchToken(
    credentialsInBody: boolean,
    rejectedCount: number,
    timeoutMs: number,
  ): Promise<TokenResult> {
    const requestedAt = performance.now();
    let result = await this.postTokenRequest(credentialsInBody, timeoutMs);
    // RFC 6749 allows the credentials in the header or in the body, and many servers support only one location.
    if (result.status === 400 || result.status === 401) {
      const fallback = await this.postTokenRequest(
        !credentialsInBody,
        Math.max(timeoutMs - result.durationMs, 1),
      );
      if (fallback.status === 200) credentialsInBody = !credentialsInBody;
      if (fallback.status !== 400 && fallback.status !== 401) result = fallback;
    }

    if (result.error?.code === 'timeout') return TOKEN_TIMEOUT_FAILURE;
    if (result.error?.code === 'shutdown') return result.error;
    if (result.error) return createOAuthFailure(result.error.message);
    const { access_token: accessToken, expires_in: expiresIn, error } = parseTokenResponse(result.excerpt);
    if (result.status! >= 300) {
      const errorSuffix = typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
      return createOAuthFailure(`auth.tokenUrl returned status ${result.status}${errorSuffix}`);
    }
    if (typeof accessToken !== 'string' || !/^[ -~]+$/.test(accessToken)) {
      return createOAuthFailure('The response is not JSON with an access_token');
    }

    const lifetimeS = Number(expiresIn) > 0 ? Number(expiresIn) : DEFAULT_TOKEN_LIFETIME_S;
    const backoffMs = Math.min(MIN_RENEWAL_BACKOFF_MS * 2 ** (rejectedCount - 1), MAX_RENEWAL_BACKOFF_MS);
    const token = {
      authorization: `Bearer ${accessToken}`,
      renewAt: requestedAt + (lifetimeS - Math.min(lifetimeS / 10, MAX_RENEWAL_MARGIN_S)) * 1000,
      credentialsInBody,
      rejectedCount,
      replaceableAt: rejectedCount > 0 ? requestedAt + backoffMs : 0,
    };
    this.tokenCache.set(this.cacheKey, token);
    return token;
  }

  private postTokenRequest(credentialsInBody: boolean, timeoutMs: number): Promise<HttpResult> {
    const { clientId, clientSecret, scope, audience } = this.options;
    const form = new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
      ...(credentialsInBody && { client_id: clientId, client_secret: clientSecret }),
    });
    const headers = [...TOKEN_REQUEST_HEADERS];
    if (!credentialsInBody) {
      const credentials = { username: encodeFormValue(clientId), password: encodeFormValue(clientSecret) };
      headers.push('authorization', formatBasicAuthorization(credentials));
    }
    const body = Buffer.from(form.toString());
    return new Promise((resolve) => {
      new HttpExchange(this.pool, this.tokenServer, headers, body, MAX_RESPONSE_BODY_BYTES, resolve).start(
        timeoutMs,
      );
    });
  }
}

function encodeFormValue(value: string): string {
  return encodeURIComponent(value.toWellFormed());
}

function parseTokenResponse(body: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(body.trim()) };
  } catch {
    return {};
  }
}

function createOAuthFailure(cause: string): RequestFailure {
  return { code: 'oauth_failed', message: `OAuth token request failed: ${cause}` };
}
