import { createHash, createHmac, createSecretKey, sign } from 'node:crypto';
import {
  detectAlgorithm,
  parseEd25519PrivateKey,
  decodeHmacKey,
  type SigningAlgorithm,
  type SigningSecret,
  isSecretActive,
} from './secrets.ts';
import type { SignatureSpec } from './signature-spec.ts';
import { compileSplitTemplate } from './signature-template.ts';

/** Returns the signature header's value. `timestamp` is `now` in integer seconds, as sent in the request. */
export type Signer = (eventId: string, timestamp: string, body: Uint8Array, now: number) => string;

/** Returns one secret's prefixed signatures of `before + body + after`. */
type SignContent = (before: string, body: Uint8Array, after: string) => string;

export const concatContent = (before: string, body: Uint8Array, after: string): Buffer =>
  Buffer.concat([Buffer.from(before), body, Buffer.from(after)]);

/** The message of a signature with `ed25519DigestPrefix`. */
export const digestContent = (endpointId: string, before: string, body: Uint8Array, after: string): Buffer =>
  createHash('sha256').update(`${endpointId}.${before}`).update(body).update(after).digest();

export function createHmacSigner(spec: SignatureSpec, secret: string): SignContent {
  const key = createSecretKey(decodeHmacKey(spec, secret));
  return (before, body, after) => {
    const hmac = createHmac(spec.hash, key).update(before).update(body);
    return spec.prefix + (after === '' ? hmac : hmac.update(after)).digest(spec.encoding);
  };
}

function createEd25519Signer(spec: SignatureSpec, secret: string, endpointId: string): SignContent {
  const key = parseEd25519PrivateKey(secret);
  const { ed25519Prefix, ed25519DigestPrefix, encoding, separator } = spec;
  const signMessage = (message: Buffer) => sign(null, message, key).toString(encoding);
  return (before, body, after) => {
    const signatures: string[] = [];
    if (ed25519Prefix !== null)
      signatures.push(ed25519Prefix + signMessage(concatContent(before, body, after)));
    if (ed25519DigestPrefix !== null) {
      signatures.push(ed25519DigestPrefix + signMessage(digestContent(endpointId, before, body, after)));
    }
    return signatures.join(separator);
  };
}

/**
 * Parses an endpoint's `secrets`, which are ordered newest first. `algorithm` is that of the newest. An older
 * secret signs with its own algorithm, so that a change of algorithm has an overlap like any rotation.
 */
export function createSigner(
  spec: SignatureSpec,
  secrets: readonly SigningSecret[],
  algorithm: SigningAlgorithm,
  endpointId: string,
): Signer {
  if (secrets[0] === undefined || detectAlgorithm(spec, secrets[0].secret) !== algorithm) {
    throw new Error(`The endpoint has no current ${algorithm} secret`);
  }
  const contentTemplate = compileSplitTemplate(spec.content, '${body}');
  const valueTemplate = compileSplitTemplate(spec.value, '${signatures}');
  const keys = secrets.map(({ secret, expiresAt }) => ({
    expiresAt,
    signContent:
      detectAlgorithm(spec, secret) === 'hmac'
        ? createHmacSigner(spec, secret)
        : createEd25519Signer(spec, secret, endpointId),
  }));

  return (eventId, timestamp, body, now) => {
    const before = contentTemplate.renderBefore(eventId, timestamp);
    const after = contentTemplate.renderAfter(eventId, timestamp);
    let signatures = '';
    for (const key of keys) {
      if (!isSecretActive(key, now)) continue;
      signatures += (signatures === '' ? '' : spec.separator) + key.signContent(before, body, after);
    }
    return (
      valueTemplate.renderBefore(eventId, timestamp) +
      signatures +
      valueTemplate.renderAfter(eventId, timestamp)
    );
  };
}
