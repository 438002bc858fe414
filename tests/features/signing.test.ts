import { describe, expect, test } from '@jest/globals';
import { STANDARD } from '../support/contract-expectations.ts';
import { DAY } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { searchStoredData } from '../support/search-stored-data.ts';
import { verifyV1aSignature, verifyWithStandardWebhooks, createV2aVerifier } from '../support/verifiers.ts';

const harness = new Harness({ contracts: ['standard'], deleteEndpoints: true });

const getSignatureVersions = ({ headers }) =>
  headers['webhook-signature'].split(' ').map((signature) => signature.split(',')[0]);

describe('Ed25519', () => {
  test("signatures of deliveries and test events verify with the API's public key", async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { signing: 'ed25519' } });
    const other = await harness.createEndpoint(STANDARD, { fields: { signing: 'ed25519' } });
    const { publicKey } = await endpoint.getState();
    expect([publicKey, endpoint.secret]).toEqual([expect.stringMatching(/^whpk_/), publicKey]);
    await endpoint.produceEvents();
    await endpoint.postAction('test');
    for (const request of await endpoint.waitForRequests(2)) {
      expect(getSignatureVersions(request)).toEqual(['v1a', 'v2a']);
      const verify = ({ id }) => createV2aVerifier(id)(request, publicKey);
      expect([verify(endpoint), verify(other)]).toEqual([true, false]);
      expect([verifyV1aSignature(request, publicKey), verifyV1aSignature(request, other.secret)]).toEqual([
        true,
        false,
      ]);
    }
  });

  test('exposes no private key', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { signing: 'ed25519' } });
    await endpoint.deliverEvent();
    const rotated = await endpoint.postAction('rotate-secret');
    expect(JSON.stringify(rotated)).not.toContain('whsk_');
    expect(await searchStoredData(harness.stack, 'whsk_')).toEqual([]);
  });

  test('signs with both keys for 24 hours after a rotation', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { signing: 'ed25519' } });
    await endpoint.postAction('rotate-secret');
    const keys = [(await endpoint.getState()).publicKey, endpoint.secret];
    const verifyWithEachKey = (request) => keys.map((key) => verifyV1aSignature(request, key));
    expect(verifyWithEachKey(await endpoint.deliverEvent())).toEqual([true, true]);
    harness.clock.advance(DAY);
    expect(verifyWithEachKey(await endpoint.deliverEvent())).toEqual([true, false]);
  });

  test('overlaps with HMAC for 24 hours after a switch in either direction', async () => {
    const endpoint = await harness.createEndpoint(STANDARD);
    expect(await endpoint.getState()).toMatchObject({ signing: 'hmac', publicKey: null });
    const { publicKey } = await endpoint.update({ signing: 'ed25519' });
    expect(await endpoint.update({ signing: 'ed25519' })).toMatchObject({ publicKey });
    const overlapping = await endpoint.deliverEvent();
    expect(getSignatureVersions(overlapping)).toEqual(['v1a', 'v2a', 'v1']);
    expect(verifyV1aSignature(overlapping, publicKey)).toBe(true);
    expect(verifyWithStandardWebhooks(overlapping, endpoint.secret)).toBe(true);
    harness.clock.advance(DAY);
    expect(getSignatureVersions(await endpoint.deliverEvent())).toEqual(['v1a', 'v2a']);

    const { secret } = await endpoint.update({ signing: 'hmac' });
    const hmacRequest = await endpoint.deliverEvent();
    expect([
      verifyWithStandardWebhooks(hmacRequest, secret),
      verifyV1aSignature(hmacRequest, publicKey),
    ]).toEqual([true, true]);
    expect(verifyWithStandardWebhooks(hmacRequest, endpoint.secret)).toBe(false);
  });
});
