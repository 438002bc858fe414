/** How a contract signs its requests. */
export interface SignatureSpec {
  /** The name of the signature header. */
  header: string;
  /** Template of the signed content: `${body}`, and optionally literal text, `${eventId}` and `${timestamp}`. */
  content: string;
  /** Template of the header value: `${signatures}`, and optionally literal text and `${timestamp}`. */
  value: string;
  /** Prefix of each HMAC signature, such as `v1=`. */
  prefix: string;
  /** Prefix of each Ed25519 signature of the content itself; null if the contract has none. */
  ed25519Prefix: string | null;
  /** Prefix of each Ed25519 signature of SHA-256(`<endpoint id>.<content>`); null if the contract has none. */
  ed25519DigestPrefix: string | null;
  /** The delimiter between signatures. */
  separator: string;
  hash: 'sha1' | 'sha256' | 'sha512';
  encoding: 'hex' | 'base64';
  secretPrefix: string;
  /** The HMAC key is the whole secret as text, or the base64 after its prefix. */
  key: 'text' | 'base64';
  /** The header that contains the event id; null if the id is not signed. */
  idHeader: string | null;
  /** The header that contains the timestamp; null if the timestamp is not signed or is part of `value`. */
  timestampHeader: string | null;
}

const TIMESTAMPED_HEX_FORMAT = {
  content: '${timestamp}.${body}',
  value: 't=${timestamp},${signatures}',
  prefix: 'v1=',
  ed25519Prefix: null,
  ed25519DigestPrefix: null,
  separator: ',',
  hash: 'sha256',
  encoding: 'hex',
  key: 'text',
  idHeader: null,
  timestampHeader: null,
} as const;

/** For receivers, which don't load contract files. A test asserts that these match the files. */
export const BUILT_IN_SIGNATURES = {
  standard: {
    header: 'webhook-signature',
    content: '${eventId}.${timestamp}.${body}',
    value: '${signatures}',
    prefix: 'v1,',
    ed25519Prefix: 'v1a,',
    ed25519DigestPrefix: 'v2a,',
    separator: ' ',
    hash: 'sha256',
    encoding: 'base64',
    secretPrefix: 'whsec_',
    key: 'base64',
    idHeader: 'webhook-id',
    timestampHeader: 'webhook-timestamp',
  },
  bdcai: { ...TIMESTAMPED_HEX_FORMAT, header: 'X-BDCAI-Signature', secretPrefix: '' },
  botzetta: { ...TIMESTAMPED_HEX_FORMAT, header: 'X-Botzetta-Assinatura', secretPrefix: 'whsec_' },
} as const satisfies Record<string, SignatureSpec>;

/** The values of the keys that a contract file omits from `signature`. */
export const SIGNATURE_DEFAULTS = {
  value: '${signatures}',
  prefix: '',
  ed25519Prefix: null,
  separator: ',',
  hash: 'sha256',
  encoding: 'hex',
  secretPrefix: '',
  key: 'text',
} as const satisfies Partial<SignatureSpec>;

const STANDARD_FORMAT_KEYS = ['content', 'value', 'separator', 'encoding', 'ed25519Prefix'] as const;

/**
 * Returns `ed25519DigestPrefix` or its default: `v2a,` if the format is that of Standard Webhooks, else null.
 * It is not inherited through `extends`, since receivers of another format may reject a second signature.
 */
export function resolveDigestPrefix(
  signature: Pick<SignatureSpec, (typeof STANDARD_FORMAT_KEYS)[number]> & Partial<SignatureSpec>,
): string | null {
  if (signature.ed25519DigestPrefix !== undefined) return signature.ed25519DigestPrefix;
  const { standard } = BUILT_IN_SIGNATURES;
  return STANDARD_FORMAT_KEYS.every((key) => signature[key] === standard[key])
    ? standard.ed25519DigestPrefix
    : null;
}

export function supportsEd25519(spec: Pick<SignatureSpec, 'ed25519Prefix' | 'ed25519DigestPrefix'>): boolean {
  return spec.ed25519Prefix !== null || spec.ed25519DigestPrefix !== null;
}
