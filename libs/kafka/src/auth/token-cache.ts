import { CredentialsRejectedError } from '../errors.ts';

export interface AccessToken {
  value: string;
  lifetimeMs: number;
}

export type TokenSource = () => Promise<AccessToken>;

/** kafkajs re-authenticates 10 seconds before a session expires, and must present a new token by then. */
const MIN_RENEWAL_MARGIN_MS = 15_000;
const RENEWAL_MARGIN_FRACTION = 0.2;

/** One token for all of a process's connections, renewed when a connection authenticates close to its expiry. */
export class TokenCache {
  private cached: { value: string; renewAt: number; expiresAt: number } | undefined;
  private renewing: Promise<string> | undefined;

  constructor(private readonly requestToken: TokenSource) {}

  async getToken(): Promise<string> {
    if (this.cached && performance.now() < this.cached.renewAt) return this.cached.value;
    return (this.renewing ??= this.renewToken().finally(() => (this.renewing = undefined)));
  }

  /** Evicts `value` after a broker has rejected it, for example because its signing key was rotated. */
  evictToken(value: string): void {
    if (this.cached?.value === value) this.cached = undefined;
  }

  private async renewToken(): Promise<string> {
    const requestedAt = performance.now();
    try {
      const { value, lifetimeMs } = await this.requestToken();
      const expiresAt = requestedAt + lifetimeMs;
      const marginMs = Math.max(MIN_RENEWAL_MARGIN_MS, lifetimeMs * RENEWAL_MARGIN_FRACTION);
      this.cached = { value, expiresAt, renewAt: expiresAt - marginMs };
      return value;
    } catch (error) {
      // An unexpired token bridges an outage of its issuer.
      const isOutage = !(error instanceof CredentialsRejectedError);
      if (isOutage && this.cached && performance.now() < this.cached.expiresAt) return this.cached.value;
      throw error;
    }
  }
}
