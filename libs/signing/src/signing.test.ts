import { createPublicKey, verify } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Webhook, WebhookAsymmetric } from 'standardwebhooks';
import Stripe from 'stripe';
import {
  BUILT_IN_SIGNATURES,
  checkImportedSecret,
  createSigner,
  generateSecret,
  derivePublicKey,
  rotateSecrets,
  verifyWebhook,
} from './index.ts';

const { standard, bdcai, botzetta } = BUILT_IN_SIGNATURES;
const NOW = Date.now();
const DAY_MS = 86_400_000;
const body = Buffer.from('{"name":"Zoë 😀"}');
const createSecretList = (secret) => [{ secret, expiresAt: null }];

function buildSignedHeaders(spec, secrets, { algorithm = 'hmac', now = NOW } = {}) {
  const timestamp = String(Math.floor(now / 1000));
  const signature = createSigner(spec, secrets, algorithm, 'ep_1')('msg_1', timestamp, body, now);
  return { 'webhook-id': 'msg_1', 'webhook-timestamp': timestamp, [spec.header]: signature };
}

describe('third-party verifiers', () => {
  test('standardwebhooks accepts either secret of a rotation', () => {
    const [oldSecret, newSecret] = [generateSecret(standard), generateSecret(standard)];
    const headers = buildSignedHeaders(
      standard,
      rotateSecrets(createSecretList(oldSecret), newSecret, DAY_MS, NOW),
    );
    for (const secret of [oldSecret, newSecret])
      expect(new Webhook(secret).verify(body, headers)).toEqual({ name: 'Zoë 😀' });
  });

  test.each([bdcai, botzetta])('stripe accepts $header', (spec) => {
    const secret = generateSecret(spec);
    const header = buildSignedHeaders(spec, createSecretList(secret))[spec.header];
    expect(header).toMatch(/^t=\d+,v1=[\da-f]{64}$/);
    expect(Stripe.webhooks.constructEvent(body, header, secret)).toEqual({ name: 'Zoë 😀' });
  });

  test('standardwebhooks accepts the v2a signature of either key of a rotation', () => {
    const [oldSecret, newSecret] = [generateSecret(standard, 'ed25519'), generateSecret(standard, 'ed25519')];
    const headers = buildSignedHeaders(
      standard,
      rotateSecrets(createSecretList(oldSecret), newSecret, DAY_MS, NOW),
      { algorithm: 'ed25519' },
    );
    for (const secret of [oldSecret, newSecret]) {
      expect(new WebhookAsymmetric('ep_1', [derivePublicKey(secret)]).verify(body, headers)).toEqual({
        name: 'Zoë 😀',
      });
    }
  });

  test('a v1a signature verifies with the raw public key', () => {
    const secret = generateSecret(standard, 'ed25519');
    const headers = buildSignedHeaders(standard, createSecretList(secret), { algorithm: 'ed25519' });
    const x = Buffer.from(derivePublicKey(secret).slice('whpk_'.length), 'base64').toString('base64url');
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    const [version, signature] = headers['webhook-signature'].split(/[, ]/);
    const content = Buffer.from(`msg_1.${headers['webhook-timestamp']}.${body.toString()}`);
    expect([version, verify(null, content, key, Buffer.from(signature, 'base64'))]).toEqual(['v1a', true]);
  });
});

describe('verifyWebhook', () => {
  describe.each([
    ['standard', 'hmac'],
    ['standard', 'ed25519'],
    ['bdcai', 'hmac'],
    ['botzetta', 'hmac'],
  ])('under %s with %s', (contract, algorithm) => {
    const spec = BUILT_IN_SIGNATURES[contract];
    const secret = generateSecret(spec, algorithm);
    const headers = buildSignedHeaders(spec, createSecretList(secret), { algorithm });
    const verifyWith = (overrides) =>
      verifyWebhook({
        contract,
        secret: derivePublicKey(secret) ?? secret,
        headers,
        body,
        now: NOW,
        ...overrides,
      });

    test.each([{}, { body: body.toString() }, { headers: new Headers(headers) }, { now: NOW + 299_000 }])(
      'accepts a valid request (%#)',
      (overrides) => expect(verifyWith(overrides)).toBe(true),
    );

    test.each([
      { body: '{}' },
      { secret: generateSecret(spec, algorithm) },
      { now: NOW + 301_000 },
      { now: NOW - 302_000 },
      { headers: {} },
    ])('rejects a modified request (%#)', (overrides) => expect(verifyWith(overrides)).toBe(false));

    test('rejects an arbitrary signature header', async () => {
      const arbitraryHeader = fc.tuple(
        fc.constantFrom('', 'v1,', 'v1a,', `t=${Math.floor(NOW / 1000)},v1=`),
        fc.string(),
      );
      await fc.assert(
        fc.property(
          arbitraryHeader,
          (parts) => !verifyWith({ headers: { ...headers, [spec.header]: parts.join('') } }),
        ),
        { seed: 1 },
      );
    });
  });

  test.each([
    [{ secret: '' }, 'secret is empty'],
    [{ secret: 'whsec_' }, 'secret is empty'],
    [{ body: {} }, 'not parsed JSON'],
    [{ contract: 'other' }, 'one of standard'],
  ])('throws for the invalid argument %j', (overrides, message) => {
    const call = { contract: 'standard', secret: generateSecret(standard), headers: {}, body, ...overrides };
    expect(() => verifyWebhook(call)).toThrow(message);
  });
});

describe('rotation', () => {
  function rotateSixTimes() {
    let secrets = createSecretList('s0');
    for (let step = 1; step <= 6; step++) secrets = rotateSecrets(secrets, `s${step}`, 100, step);
    return secrets;
  }

  test('retains the five newest secrets with their expiry times', () => {
    const secrets = rotateSixTimes();
    expect(secrets.map(({ secret, expiresAt }) => `${secret}:${expiresAt}`).join()).toBe(
      's6:null,s5:106,s4:105,s3:104,s2:103',
    );
  });

  test('removes expired secrets', () => {
    expect(rotateSecrets(rotateSixTimes(), 's7', 100, 105).map(({ secret }) => secret)).toEqual([
      's7',
      's6',
      's5',
    ]);
  });

  test('without an overlap revokes all previous secrets', () => {
    expect(rotateSecrets(rotateSixTimes(), 's7', 0, 7)).toEqual(createSecretList('s7'));
  });

  test('a previous secret expires in an existing signer', () => {
    const signer = createSigner(
      botzetta,
      rotateSecrets(createSecretList('whsec_old'), 'whsec_new', DAY_MS, 0),
      'hmac',
    );
    const signWithOnly = (secret) =>
      createSigner(botzetta, createSecretList(secret), 'hmac')('', '1', body, 0);
    expect(signer('', '1', body, DAY_MS - 1)).toBe(
      signWithOnly('whsec_new') + signWithOnly('whsec_old').slice('t=1'.length),
    );
    expect(signer('', '1', body, DAY_MS)).toBe(signWithOnly('whsec_new'));
  });

  test('a change of algorithm has an overlap', () => {
    const secrets = rotateSecrets(
      createSecretList(generateSecret(standard)),
      generateSecret(standard, 'ed25519'),
      DAY_MS,
      NOW,
    );
    expect(buildSignedHeaders(standard, secrets, { algorithm: 'ed25519' })['webhook-signature']).toMatch(
      /^v1a,\S+ v2a,\S+ v1,\S+$/,
    );
  });

  test('the algorithm must be that of the newest secret', () => {
    const secrets = rotateSecrets(
      createSecretList(generateSecret(standard)),
      generateSecret(standard, 'ed25519'),
      DAY_MS,
      NOW,
    );
    expect(() => buildSignedHeaders(standard, secrets)).toThrow('no current hmac secret');
  });
});

describe('an imported secret', () => {
  test.each([
    [standard, 'hmac', generateSecret(standard)],
    [standard, 'hmac', Buffer.alloc(24, 7).toString('base64')],
    [standard, 'ed25519', `whsk_${Buffer.alloc(64, 7).toString('base64')}`],
    [bdcai, 'hmac', 'any old passphrase'],
    [botzetta, 'hmac', generateSecret(botzetta)],
  ])('is accepted (%#)', (spec, algorithm, secret) => {
    expect(checkImportedSecret(spec, secret, algorithm)).toBeNull();
  });

  test.each([
    [standard, 'hmac', 'whsec_not base64 at all, not at all', 'base64'],
    [standard, 'hmac', 'whsec_c2hvcnQ=', '16 to 128 bytes'],
    [standard, 'hmac', generateSecret(standard, 'ed25519'), 'Ed25519 key'],
    [standard, 'ed25519', generateSecret(standard), 'whsk_'],
    [bdcai, 'ed25519', generateSecret(standard, 'ed25519'), 'no Ed25519'],
    [bdcai, 'hmac', 'pasted with a line end\n', 'printable'],
    [botzetta, 'hmac', 'no-prefix-here', 'start with whsec_'],
  ])('is rejected (%#)', (spec, algorithm, secret, cause) => {
    expect(checkImportedSecret(spec, secret, algorithm)).toContain(cause);
  });
});

test('the v2a signature equals the example of the Standard Webhooks specification', () => {
  const secrets = createSecretList('whsk_4uKPjji/dhB8w6GW3YYDnIMYvXcdHrvH6lidTr4Z+EY=');
  const payload = Buffer.from(
    '{"type":"contact.created","timestamp":"2022-11-03T20:26:10.344522Z","data":{"id":"1f81eb52-5198-4599-803e-771906343485"}}',
  );
  const signer = createSigner(standard, secrets, 'ed25519', 'ep_2fVZdC8Kx9TR4ZoCqHWt3NnLgRb');
  expect(signer('msg_2KWPBgLlAfxdpx2AI54pPJ85f4W', '1674087231', payload, NOW).split(' ')).toContain(
    'v2a,kG9XaxZjAEpKB8KeQQb5G1Xp73YH5Rf5gxoWe7cg1kYMiyspdtZXe9w+dAwKeOurAwxfqmlOG/QR4m9s37DzAg==',
  );
});
