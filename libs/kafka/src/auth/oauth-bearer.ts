import type kafkajs from 'kafkajs';
import { CredentialsRejectedError } from '../errors.ts';
import type { BearerAuthentication } from '../types.ts';

const SEPARATOR = '\u0001';
const SIZE_PREFIX_BYTES = 4;

/**
 * SASL OAUTHBEARER (RFC 7628). A broker rejects a token with a challenge and no error code. kafkajs's own
 * implementation takes that for success, so the rejection would appear as a closed connection.
 */
export function createOAuthBearerMechanism({
  tokens,
  extensions = [],
}: BearerAuthentication): kafkajs.Mechanism {
  return {
    mechanism: 'OAUTHBEARER',
    authenticationProvider: ({ saslAuthenticate }) => ({
      async authenticate() {
        const token = await tokens.getToken();
        const message = Buffer.from(
          ['n,,', `auth=Bearer ${token}`, ...extensions, SEPARATOR].join(SEPARATOR),
        );
        const sizePrefix = Buffer.alloc(SIZE_PREFIX_BYTES);
        sizePrefix.writeInt32BE(message.length);
        const challenge = await saslAuthenticate({
          request: { encode: () => Buffer.concat([sizePrefix, message]) },
          response: {
            decode: (bytes) => bytes.subarray(SIZE_PREFIX_BYTES),
            parse: (bytes) => bytes.toString(),
          },
        });
        if (!challenge) return;
        tokens.evictToken(token);
        throw new CredentialsRejectedError(`SASL OAUTHBEARER authentication failed: ${challenge}`);
      },
    }),
  };
}
