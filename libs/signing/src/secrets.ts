import { createPrivateKey, createPublicKey, type KeyObject, randomBytes } from 'node:crypto';
import { type SignatureSpec, supportsEd25519 } from './signature-spec.ts';

export type SigningAlgorithm = 'hmac' | 'ed25519';

export interface SigningSecret {
  secret: string;
  /** Expiry time in milliseconds since the epoch; null for the current secret. */
  expiresAt: number | null;
}

export const MAX_SECRETS = 5;

// Standard Webhooks' serialisation of Ed25519 keys.
const PRIVATE_KEY_PREFIX = 'whsk_';
export const PUBLIC_KEY_PREFIX = 'whpk_';
// The fixed DER that wraps a raw Ed25519 key (RFC 8410).
const PKCS8_DER_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const SPKI_DER_PREFIX = Buffer.from('302a300506032b6570032100', 'hex');
const KEY_BYTES = 32;

const BASE64_PATTERN = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/;
const TEXT_SECRET_PATTERN = /^[!-~][ -~]{6,254}[!-~]$/;

const stripPrefix = (text: string, prefix: string) =>
  text.startsWith(prefix) ? text.slice(prefix.length) : text;

export function detectAlgorithm(spec: SignatureSpec, secret: string): SigningAlgorithm {
  return supportsEd25519(spec) && secret.startsWith(PRIVATE_KEY_PREFIX) ? 'ed25519' : 'hmac';
}

export function decodeHmacKey(spec: SignatureSpec, secret: string): Buffer {
  return spec.key === 'text'
    ? Buffer.from(secret)
    : Buffer.from(stripPrefix(secret, spec.secretPrefix), 'base64');
}

/** libsodium and Go append the public key to the seed, so only the first 32 bytes are used. */
export function parseEd25519PrivateKey(secret: string): KeyObject {
  const seed = Buffer.from(stripPrefix(secret, PRIVATE_KEY_PREFIX), 'base64').subarray(0, KEY_BYTES);
  return createPrivateKey({ key: Buffer.concat([PKCS8_DER_PREFIX, seed]), format: 'der', type: 'pkcs8' });
}

export function parseEd25519PublicKey(text: string): KeyObject {
  const raw = Buffer.from(stripPrefix(text, PUBLIC_KEY_PREFIX), 'base64');
  return createPublicKey({ key: Buffer.concat([SPKI_DER_PREFIX, raw]), format: 'der', type: 'spki' });
}

/** Derives the `whpk_` public key of an Ed25519 secret. Returns null for an HMAC secret. */
export function derivePublicKey(secret: string): string | null {
  if (!secret.startsWith(PRIVATE_KEY_PREFIX)) return null;
  const der = createPublicKey(parseEd25519PrivateKey(secret)).export({ format: 'der', type: 'spki' });
  return PUBLIC_KEY_PREFIX + der.subarray(SPKI_DER_PREFIX.length).toString('base64');
}

export function generateSecret(spec: SignatureSpec, algorithm: SigningAlgorithm = 'hmac'): string {
  const bytes = randomBytes(KEY_BYTES);
  if (algorithm === 'ed25519') return PRIVATE_KEY_PREFIX + bytes.toString('base64');
  return spec.secretPrefix + bytes.toString(spec.key === 'base64' ? 'base64' : 'hex');
}

function getDecodedLength(text: string): number {
  return text.length <= 256 && BASE64_PATTERN.test(text) ? Buffer.byteLength(text, 'base64') : 0;
}

/** Returns a validation message, which never includes `secret`, or null if `secret` is valid for `spec`. */
export function checkImportedSecret(
  spec: SignatureSpec,
  secret: string,
  algorithm: SigningAlgorithm = 'hmac',
): string | null {
  if (algorithm === 'ed25519') {
    if (!supportsEd25519(spec)) return 'this contract has no Ed25519 signatures';
    const length = getDecodedLength(secret.slice(PRIVATE_KEY_PREFIX.length));
    return secret.startsWith(PRIVATE_KEY_PREFIX) && (length === KEY_BYTES || length === 2 * KEY_BYTES)
      ? null
      : `an Ed25519 secret must be ${PRIVATE_KEY_PREFIX} followed by 32 or 64 bytes in base64`;
  }
  if (secret.startsWith(PRIVATE_KEY_PREFIX) || secret.startsWith(PUBLIC_KEY_PREFIX)) {
    return 'the secret is an Ed25519 key, and the endpoint signs with HMAC';
  }
  if (spec.key === 'base64') {
    const length = getDecodedLength(stripPrefix(secret, spec.secretPrefix));
    return length >= 16 && length <= 128
      ? null
      : `the secret must be 16 to 128 bytes in base64, after the optional prefix "${spec.secretPrefix}"`;
  }
  if (!secret.startsWith(spec.secretPrefix)) return `the secret must start with ${spec.secretPrefix}`;
  return TEXT_SECRET_PATTERN.test(secret)
    ? null
    : 'the secret must be 8 to 256 printable ASCII characters, with no space at either end';
}

export const isSecretActive = ({ expiresAt }: Pick<SigningSecret, 'expiresAt'>, now: number): boolean =>
  expiresAt === null || now < expiresAt;

/** Returns the secrets, newest first. Older ones retain their expiry, and an `overlapMs` of 0 revokes them all. */
export function rotateSecrets(
  secrets: readonly SigningSecret[],
  newSecret: string,
  overlapMs: number,
  now: number,
): SigningSecret[] {
  const retained =
    overlapMs > 0
      ? secrets.filter((previous) => isSecretActive(previous, now) && previous.secret !== newSecret)
      : [];
  return [
    { secret: newSecret, expiresAt: null },
    ...retained.map(({ secret, expiresAt }) => ({ secret, expiresAt: expiresAt ?? now + overlapMs })),
  ].slice(0, MAX_SECRETS);
}
