import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

const COUNT_UNDECRYPTABLE = {
  name: 'count-unreadable-secrets',
  text: `SELECT count(*) FROM endpoints WHERE split_part(sealed, '.', 1) <> ALL (@keyIds)`,
};

const COUNT_OUTDATED = {
  name: 'count-outdated-secrets',
  text: 'SELECT count(*) FROM endpoints WHERE NOT starts_with(sealed, @keyId)',
};

// A running process that encrypts with another key may lack this one, or would undo the re-encryption.
const READ_OUTDATED = {
  name: 'read-outdated-secrets',
  text: /* sql */ `
    SELECT key, id, sealed AS ciphertext FROM endpoints
    WHERE key > @afterKey AND NOT starts_with(sealed, @keyId)
      AND NOT EXISTS (SELECT FROM sealing_keys WHERE key_id <> @keyId AND expires_at > now())
    ORDER BY key LIMIT 200`,
};

// The old value guards against a rotation of the endpoint's secret in between.
const REPLACE_SECRETS = {
  name: 'replace-secrets',
  text: /* sql */ `
    WITH unchanged AS (
      SELECT key, after FROM endpoints
      JOIN unnest(@keys::bigint[], @oldCiphertexts::text[], @newCiphertexts::text[]) secret (key, before, after) USING (key)
      WHERE sealed = before FOR NO KEY UPDATE OF endpoints SKIP LOCKED
    )
    UPDATE endpoints SET sealed = after FROM unchanged WHERE endpoints.key = unchanged.key`,
};

/** Endpoints' encrypted secrets. Each ciphertext starts with the id of its key. */
@Injectable()
export class EndpointSecretRepository {
  constructor(private readonly database: Database) {}

  /** Counts the endpoints whose secrets are encrypted with none of `keyIds`. */
  async countUndecryptableSecrets(keyIds: string[]): Promise<number> {
    return (await this.database.run<{ count: number }>(COUNT_UNDECRYPTABLE, { keyIds }))[0]!.count;
  }

  /** Counts the endpoints whose secrets are not encrypted with `keyId`. */
  async countOutdatedSecrets(keyId: string): Promise<number> {
    return (await this.database.run<{ count: number }>(COUNT_OUTDATED, { keyId }))[0]!.count;
  }

  /** One chunk, in order of endpoint key. Empty while a running process encrypts with another key than `keyId`. */
  readOutdatedSecrets(query: {
    keyId: string;
    afterKey: number;
  }): Promise<{ key: number; id: string; ciphertext: string }[]> {
    return this.database.run(READ_OUTDATED, query);
  }

  /** Skips each endpoint that is locked or whose stored value is not `oldCiphertext`. */
  async replaceSecrets(
    replacements: { key: number; oldCiphertext: string; newCiphertext: string }[],
  ): Promise<void> {
    await this.database.run(REPLACE_SECRETS, {
      keys: replacements.map(({ key }) => key),
      oldCiphertexts: replacements.map(({ oldCiphertext }) => oldCiphertext),
      newCiphertexts: replacements.map(({ newCiphertext }) => newCiphertext),
    });
  }
}
