import { readFileSync } from 'node:fs';
import { sign as signLikeGitHub } from '@octokit/webhooks-methods';
import { describe, expect, test } from '@jest/globals';
import { Webhook, WebhookAsymmetricSigner } from 'standardwebhooks';
import Stripe from 'stripe';
import { parse } from 'yaml';
import { BUILT_IN_SIGNATURES, generateSecret, verifyWebhook } from './index.ts';
import { resolveSignatureSpec } from './receiver-spec.ts';

const { standard } = BUILT_IN_SIGNATURES;
const body = '{"name":"Zoë"}';
const now = new Date();
const timestamp = String(Math.floor(now.getTime() / 1000));
const readContract = (path) => parse(readFileSync(path, 'utf8'));

describe.each(['standard', 'bdcai', 'botzetta'])('the file of %s', (name) => {
  const file = readContract(`libs/contract/builtin/${name}.yaml`);
  test.each([
    ['whole', file],
    ['signature block', file.signature],
  ])('resolves to its built-in spec (%s)', (_part, contract) => {
    expect(resolveSignatureSpec(contract)).toEqual(BUILT_IN_SIGNATURES[name]);
  });
});

test("verifyWebhook applies the contract format's defaults to a signature block", async () => {
  const { signature: contract } = readContract('docs/contracts/examples/github.yaml');
  const headers = { 'x-hub-signature-256': await signLikeGitHub('a secret', body) };
  expect(verifyWebhook({ contract, secret: 'a secret', headers, body })).toBe(true);
  expect(verifyWebhook({ contract, secret: 'another secret', headers, body })).toBe(false);
});

test('verifyWebhook applies the keys that a contract inherits', () => {
  const contract = { extends: 'bdcai', signature: { header: 'Acme-Signature' } };
  const signature = Stripe.webhooks.generateTestHeaderString({ payload: body, secret: 'a secret' });
  expect(
    verifyWebhook({ contract, secret: 'a secret', headers: { 'acme-signature': signature }, body }),
  ).toBe(true);
});

describe('a contract with its own id and timestamp headers', () => {
  const secret = generateSecret(standard);
  const signature = {
    ...readContract('libs/contract/builtin/standard.yaml').signature,
    header: 'X-Signature',
  };
  const headers = {
    'x-id': 'msg_1',
    'x-time': timestamp,
    'x-signature': new Webhook(secret).sign('msg_1', now, body),
  };

  test.each([
    { signature, headers: { 'X-Id': '${eventId}', 'X-Time': '${timestamp}' } },
    { ...signature, idHeader: 'X-Id', timestampHeader: 'X-Time' },
  ])('verifies when they are named (%#)', (contract) => {
    expect(verifyWebhook({ contract, secret, headers, body })).toBe(true);
  });

  test('throws when they are not named', () => {
    expect(() => verifyWebhook({ contract: signature, secret, headers, body })).toThrow('set idHeader');
  });
});

describe('a v2a signature of the standardwebhooks library', () => {
  const signer = new WebhookAsymmetricSigner(generateSecret(standard, 'ed25519'));
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': timestamp,
    'webhook-signature': signer.sign('ep_1', 'msg_1', now, body),
  };
  const webhook = { contract: 'standard', secret: signer.publicKey(), headers, body };

  test.each([
    ['ep_1', true],
    ['ep_2', false],
  ])('with endpointId %s verifies as %s', (endpointId, expected) => {
    expect(verifyWebhook({ ...webhook, endpointId })).toBe(expected);
  });

  test('requires endpointId if the contract has no other Ed25519 signature', () => {
    const contract = { extends: 'standard', signature: { ed25519Prefix: null, ed25519DigestPrefix: 'v2a,' } };
    expect(() => verifyWebhook({ ...webhook, contract })).toThrow('endpointId is required');
  });
});

test.each([
  { ed25519Prefix: 'ed=' },
  { ed25519Prefix: null },
  { separator: ';' },
  { ed25519DigestPrefix: null },
])('a contract that extends standard with %j has no v2a signature', (signature) => {
  expect(resolveSignatureSpec({ extends: 'standard', signature }).ed25519DigestPrefix).toBeNull();
});
