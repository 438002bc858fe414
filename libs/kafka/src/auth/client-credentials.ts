import { z } from 'zod';
import { CredentialsRejectedError, getRootCause } from '../errors.ts';
import type { AccessToken } from './token-cache.ts';

export interface ClientCredentials {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
}

const REQUEST_TIMEOUT_MS = 10_000;
/** `expires_in` is optional in RFC 6749. */
const DEFAULT_LIFETIME_SECONDS = 60;
const REJECTED_STATUSES = [400, 401, 403];

const tokenResponseSchema = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().positive().catch(DEFAULT_LIFETIME_SECONDS),
});

/** Requests a token with OAuth 2.0's client credentials grant. Errors never quote the response body. */
export async function requestOAuthToken(credentials: ClientCredentials): Promise<AccessToken> {
  const { tokenUrl, clientId, clientSecret, scope } = credentials;
  const basicCredentials = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
  const response = await fetch(tokenUrl, {
    method: 'POST',
    headers: { authorization: `Basic ${basicCredentials}`, accept: 'application/json' },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    redirect: 'manual',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw new Error(`The request to KAFKA_OAUTH_TOKEN_URL failed: ${getRootCause(error).message}`);
  });
  const body: unknown = await response.json().catch(() => undefined);
  if (!response.ok) {
    const ErrorClass = REJECTED_STATUSES.includes(response.status) ? CredentialsRejectedError : Error;
    throw new ErrorClass(`KAFKA_OAUTH_TOKEN_URL responded with status ${response.status}`);
  }
  const { data } = tokenResponseSchema.safeParse(body);
  if (!data) throw new Error('The response from KAFKA_OAUTH_TOKEN_URL has no access_token');
  return { value: data.access_token, lifetimeMs: data.expires_in * 1000 };
}
