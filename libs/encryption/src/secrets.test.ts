import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { DeliveryIds } from './delivery-ids.ts';
import { Keyring } from './keyring.ts';

const secrets = { signing: [{ secret: 'whsec_ñ', expiresAt: null }] };

test('a ciphertext is decrypted only with a listed key and its own endpoint id', () => {
  const ciphertext = new Keyring(['old']).encrypt('ep_1', secrets);
  expect(Buffer.from(ciphertext.split('.')[1], 'base64').includes('whsec_')).toBe(false);
  expect(new Keyring(['new', 'old']).decrypt('ep_1', ciphertext)).toEqual(secrets);
  expect(() => new Keyring(['old']).decrypt('ep_2', ciphertext)).toThrow('unable to authenticate');
  expect(() => new Keyring(['new']).decrypt('ep_1', ciphertext)).toThrow(
    'AVISO_ENCRYPTION_KEY lacks the key',
  );
});

test('a delivery id decodes to its key, also after an invalid id', async () => {
  const ids = new DeliveryIds();
  ids.setKey(randomBytes(16));
  await fc.assert(
    fc.property(
      fc.maxSafeNat(),
      fc.maxSafeNat(),
      fc.stringMatching(/^[0-9a-g]{0,31}$/),
      (endpoint, seq, invalidId) => {
        expect(ids.decode(invalidId)).toBeNull();
        expect(ids.decode(ids.encode({ endpoint, seq }))).toEqual({ endpoint, seq });
      },
    ),
    { seed: 3 },
  );
});
