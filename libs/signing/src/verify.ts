import { timingSafeEqual, verify } from 'node:crypto';
import {
  parseEd25519PublicKey,
  decodeHmacKey,
  MAX_SECRETS,
  PUBLIC_KEY_PREFIX,
  derivePublicKey,
} from './secrets.ts';
import { type ContractReference, resolveSignatureSpec } from './receiver-spec.ts';
import { type SignatureSpec, supportsEd25519 } from './signature-spec.ts';
import { compileSplitTemplate } from './signature-template.ts';
import { digestContent, createHmacSigner, concatContent } from './signer.ts';

export interface WebhookToVerify {
  contract: ContractReference;
  /** The endpoint's secret or, for Ed25519, its `whpk_` public key. */
  secret: string;
  /** For Ed25519: verifies the signature that covers this id (`v2a`) instead of the one that doesn't (`v1a`). */
  endpointId?: string;
  headers: Headers | Record<string, string | string[] | undefined>;
  /** The raw request body, before parsing. */
  body: string | Uint8Array;
  /** The maximum absolute difference between the signed timestamp and `now`. Default: 300. */
  toleranceSeconds?: number;
  /** Milliseconds since the epoch. Default: the current time. */
  now?: number;
}

function getHeader(headers: WebhookToVerify['headers'], name: string | null): string {
  if (name === null) return '';
  if (typeof headers.get === 'function') return (headers as Headers).get(name) ?? '';
  const entry = Object.entries(headers).find(([key]) => key.toLowerCase() === name.toLowerCase());
  return String(entry?.[1] ?? '');
}

function compileHeaderPattern(spec: SignatureSpec): RegExp {
  const source = RegExp.escape(spec.value)
    .replace(RegExp.escape('${timestamp}'), '(?<timestamp>\\d{1,15})')
    .replace(RegExp.escape('${signatures}'), '(?<signatures>.+)');
  return new RegExp(`^${source}$`);
}

function isEqualInConstantTime(left: string, right: string): boolean {
  const [leftBytes, rightBytes] = [Buffer.from(left), Buffer.from(right)];
  return leftBytes.length === rightBytes.length && timingSafeEqual(leftBytes, rightBytes);
}

/** Returns whether the request is recent and signed with `secret`. Throws a TypeError for invalid arguments. */
export function verifyWebhook(webhook: WebhookToVerify): boolean {
  const { contract, secret, endpointId, headers, toleranceSeconds = 300, now = Date.now() } = webhook;
  const spec = resolveSignatureSpec(contract);
  // Anyone can sign with an empty key, so an unset environment variable must not be accepted as a secret.
  if (!secret || decodeHmacKey(spec, secret).length === 0) throw new TypeError('secret is empty');
  const body = typeof webhook.body === 'string' ? Buffer.from(webhook.body) : webhook.body;
  if (!ArrayBuffer.isView(body)) throw new TypeError('body must be the raw text or bytes, not parsed JSON');
  const verifyingKey = secret.startsWith(PUBLIC_KEY_PREFIX) ? secret : derivePublicKey(secret);
  if (verifyingKey !== null) {
    if (!supportsEd25519(spec))
      throw new TypeError('secret is an Ed25519 key, and the contract has only HMAC');
    if (spec.ed25519Prefix === null && !endpointId) {
      throw new TypeError("endpointId is required to verify this contract's Ed25519 signatures");
    }
  }

  const headerFields = compileHeaderPattern(spec).exec(getHeader(headers, spec.header))?.groups;
  if (headerFields?.signatures === undefined) return false;
  const timestamp = headerFields.timestamp ?? getHeader(headers, spec.timestampHeader);
  const isRecent = /^\d+$/.test(timestamp) && Math.abs(now / 1000 - Number(timestamp)) <= toleranceSeconds;
  if (spec.content.includes('${timestamp}') && !isRecent) return false;

  const eventId = getHeader(headers, spec.idHeader);
  const contentTemplate = compileSplitTemplate(spec.content, '${body}');
  const before = contentTemplate.renderBefore(eventId, timestamp);
  const after = contentTemplate.renderAfter(eventId, timestamp);
  const signatures = headerFields.signatures.split(spec.separator);

  if (verifyingKey === null) {
    const expected = createHmacSigner(spec, secret)(before, body, after);
    return signatures.some((signature) => isEqualInConstantTime(signature, expected));
  }
  const key = parseEd25519PublicKey(verifyingKey);
  const verifyEd25519 = (prefix: string, message: Buffer) =>
    signatures
      .filter((signature) => signature.startsWith(prefix))
      .slice(0, MAX_SECRETS)
      .some((signature) =>
        verify(null, message, key, Buffer.from(signature.slice(prefix.length), spec.encoding)),
      );
  // With endpointId there is no fallback: the other signature would also verify at another endpoint with this key.
  return endpointId && spec.ed25519DigestPrefix !== null
    ? verifyEd25519(spec.ed25519DigestPrefix, digestContent(endpointId, before, body, after))
    : verifyEd25519(spec.ed25519Prefix!, concatContent(before, body, after));
}
