import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';
import { DAY_MS } from '../../time.ts';

const EXPIRE_TOKENS = {
  name: 'expire-portal-tokens',
  text: 'DELETE FROM portal_tokens WHERE expires_at <= @cutoff',
};

@Injectable()
export class TokenExpiryRepository {
  constructor(private readonly database: Database) {}

  /** A portal token is retained for a day after its expiry, so that its link can report the expiry. */
  async expireTokens(now: number): Promise<void> {
    await this.database.run(EXPIRE_TOKENS, { cutoff: new Date(now - DAY_MS) });
  }
}
