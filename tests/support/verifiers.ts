// Signature verification as receivers do it. None of this uses Aviso's own signing code.
import { createHmac, createPublicKey, verify } from 'node:crypto';
import { expect, jest } from '@jest/globals';
import { Webhook, WebhookAsymmetric } from 'standardwebhooks';
import { Stripe } from 'stripe';
import { type ContractExpectations, parseSignatureFields } from './contract-expectations.ts';

export interface SignedRequest {
  headers: Record<string, string>;
  body: Buffer;
  /** Read from the stack's clock. */
  arrivedAt: number;
}

export type Verifier = (request: SignedRequest, secret: string) => boolean;

const TOLERANCE_SECONDS = 300;

const isRecent = (seconds: string, { arrivedAt }: SignedRequest) =>
  /^\d+$/.test(seconds) && Math.abs(arrivedAt / 1000 - Number(seconds)) <= TOLERANCE_SECONDS;

const computeHexSignature = (secret: string, seconds: string, body: Buffer) =>
  createHmac('sha256', secret).update(`${seconds}.`).update(body).digest('hex');

/** BDC AI's receivers parse the header into a dictionary, so they use its last `v1`, and decode the body as text. */
export const verifyLastSignature: Verifier = (request, secret) => {
  const { t = '', v1 } = Object.fromEntries(parseSignatureFields(request.headers['x-bdcai-signature']!));
  return isRecent(t, request) && v1 === computeHexSignature(secret, t, Buffer.from(request.body.toString()));
};

/** Botzetta's receivers use the first `t`, and any `v1` in lower-case hex. */
export const verifyAnySignature: Verifier = (request, secret) => {
  const fields = parseSignatureFields(request.headers['x-botzetta-assinatura']!);
  const seconds = fields.get('t') ?? '';
  return isRecent(seconds, request) && fields.has('v1', computeHexSignature(secret, seconds, request.body));
};

/** The packages throw on a bad request, and compare its timestamp with the real time. */
function runPackageVerifier({ arrivedAt }: SignedRequest, check: () => unknown): boolean {
  using _now = jest.spyOn(Date, 'now').mockReturnValue(arrivedAt);
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

export const createStripeVerifier =
  (header: string): Verifier =>
  (request, secret) =>
    runPackageVerifier(request, () =>
      Stripe.webhooks.signature!.verifyHeader(
        request.body,
        request.headers[header]!,
        secret,
        TOLERANCE_SECONDS,
      ),
    );

export const verifyWithStandardWebhooks: Verifier = (request, secret) =>
  runPackageVerifier(request, () => new Webhook(secret).verify(request.body, request.headers));

/** Standard Webhooks' `v2a`. */
export const createV2aVerifier =
  (endpointId: string): Verifier =>
  (request, publicKey) =>
    runPackageVerifier(request, () =>
      new WebhookAsymmetric(endpointId, [publicKey]).verify(request.body, request.headers),
    );

/** Standard Webhooks' `v1a`, which its package doesn't verify. */
export const verifyV1aSignature: Verifier = ({ headers, body }, publicKey) => {
  const x = Buffer.from(publicKey.replace(/^whpk_/, ''), 'base64').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  const content = Buffer.concat([
    Buffer.from(`${headers['webhook-id']}.${headers['webhook-timestamp']}.`),
    body,
  ]);
  return headers['webhook-signature']!.split(' ')
    .filter((signature) => signature.startsWith('v1a,'))
    .some((signature) => verify(null, content, key, Buffer.from(signature.slice(4), 'base64')));
};

const VERIFIERS_BY_CONTRACT: Record<string, Verifier[]> = {
  bdcai: [verifyLastSignature, createStripeVerifier('x-bdcai-signature')],
  botzetta: [verifyAnySignature, createStripeVerifier('x-botzetta-assinatura')],
  standard: [verifyWithStandardWebhooks],
};

/** Returns whether the contract's verifiers accept `request`. Fails if they disagree. */
export function verifySignature(
  { contract }: ContractExpectations,
  request: SignedRequest,
  secret: string,
): boolean {
  const [isValid, ...otherResults] = VERIFIERS_BY_CONTRACT[contract]!.map((verifier) =>
    verifier(request, secret),
  );
  expect(otherResults).not.toContain(!isValid);
  return isValid!;
}
