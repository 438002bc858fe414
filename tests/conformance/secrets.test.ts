import { randomBytes } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { HOUR, MINUTE } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { searchStoredData } from '../support/search-stored-data.ts';
import { ADMIN_KEY, ENCRYPTION_KEY } from '../support/stack.ts';
import { type TimestampedRequest } from '../support/test-endpoint.ts';
import { verifySignature } from '../support/verifiers.ts';
import { waitUntil } from '../support/wait-until.ts';

const harness = new Harness({ deleteEndpoints: true });

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  /** Returns, for each signature of `request`, the index in `secrets` of the secret that produced it. */
  function findSigningSecrets(request: TimestampedRequest, secrets: string[]): number[] {
    const { signatures } = expectations.parseRequest(request);
    return signatures.map((retained) => {
      const corruptOtherSignatures = (value: string) =>
        signatures.reduce(
          (text, signature) =>
            signature === retained ? text : text.replace(signature, signature.replace(/\w{8}/, '00000000')),
          value,
        );
      const entries = Object.entries(request.headers).map(([name, value]) => [
        name,
        corruptOtherSignatures(value),
      ]);
      const singleSignatureRequest = { ...request, headers: Object.fromEntries(entries) };
      return secrets.findIndex((secret) => verifySignature(expectations, singleSignatureRequest, secret));
    });
  }

  describe('a secret', () => {
    test('appears in no later response, table, topic, log or metric', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500] });
      const portal = await harness.api.requestOrThrow('POST', `${endpoint.ownerRoute}/portal-links`, {
        role: 'admin',
      });
      await endpoint.deliverEvent();
      const rotated = await endpoint.postAction('rotate-secret');
      const [{ id }] = await endpoint.expectDeliveries({ httpStatus: 500 });
      const responses = JSON.stringify([
        await endpoint.update({ description: 'Production' }),
        await endpoint.postAction('test'),
        await endpoint.postAction('pause'),
        await endpoint.getState(),
        await endpoint.getDelivery(id),
        await harness.api.as(portal.token).requestOrThrow('GET', `${endpoint.ownerRoute}/endpoints`),
        await harness.api.requestOrThrow('GET', endpoint.ownerRoute),
      ]);
      await waitUntil(async () =>
        expect(JSON.stringify(await harness.stack.readNotices())).toContain(endpoint.id),
      );

      const keys = [endpoint.secret, rotated.secret].map((secret) => secret.replace('whsec_', ''));
      const secrets = [...keys, endpoint.credentials.clientSecret, portal.token].filter(Boolean);
      expect(JSON.stringify(rotated)).not.toContain(keys[0]);
      expect(secrets.filter((secret) => responses.includes(secret))).toEqual([]);
      const decoded = keys.map((key) => Buffer.from(key, 'base64'));
      expect(
        await searchStoredData(harness.stack, ...secrets, ...decoded, ADMIN_KEY, ENCRYPTION_KEY),
      ).toEqual([]);
      // Positive control for the search.
      expect(await searchStoredData(harness.stack, endpoint.id)).toEqual(
        expect.arrayContaining(['table endpoints', `topic ${harness.stack.topics.notices}`]),
      );
    });

    test('can be imported', async () => {
      const secret = `whsec_${randomBytes(24).toString('base64')}`;
      const endpoint = await harness.createEndpoint(expectations, { fields: { secret } });
      expect(verifySignature(expectations, await endpoint.deliverEvent(), secret)).toBe(true);
    });

    test('cannot overlap for longer than the contract allows', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const tooLong = { overlap: `${expectations.rotationOverlapMs / 1000 + 1}s` };
      expect((await harness.api.post(`${endpoint.route}/rotate-secret`, tooLong)).status).toBe(422);
    });

    test('stops signing immediately after a rotation with no overlap', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const secrets = [endpoint.secret, (await endpoint.postAction('rotate-secret')).secret];
      secrets.push((await endpoint.postAction('rotate-secret', { overlap: '0s' })).secret);
      expect(findSigningSecrets(await endpoint.deliverEvent(), secrets)).toEqual([2]);
    });

    if (expectations.rotationOverlapMs === 0) return;

    test(`keeps signing for ${expectations.rotationOverlapMs / HOUR} hours after its own rotation`, async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const secrets = [endpoint.secret, (await endpoint.postAction('rotate-secret')).secret];
      const firstRotation = harness.clock.now();
      expect(findSigningSecrets(await endpoint.deliverEvent(), secrets)).toEqual([1, 0]);
      harness.clock.advance(HOUR);
      secrets.push((await endpoint.postAction('rotate-secret')).secret);

      for (const [offset, expected] of [
        [-MINUTE, [2, 1, 0]],
        [0, [2, 1]],
        [HOUR - MINUTE, [2, 1]],
        [HOUR + MINUTE, [2]],
      ] as const) {
        harness.advanceClockTo(firstRotation, expectations.rotationOverlapMs + offset);
        expect(findSigningSecrets(await endpoint.deliverEvent(), secrets)).toEqual(expected);
      }
    });

    test('is one of at most five that sign', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const secrets = [endpoint.secret];
      while (secrets.length < 7) secrets.push((await endpoint.postAction('rotate-secret')).secret);
      expect(findSigningSecrets(await endpoint.deliverEvent(), secrets)).toEqual([6, 5, 4, 3, 2]);
    });

    test('does not sign the retry of a delivery that was queued before its overlap ended', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      const secrets = [
        endpoint.secret,
        (await endpoint.postAction('rotate-secret', { overlap: '1h' })).secret,
      ];
      expect(findSigningSecrets(await endpoint.deliverEvent(), secrets)).toEqual([1, 0]);
      await endpoint.expectDeliveries({ attemptCount: 1 });
      harness.clock.advance(HOUR);
      expect(findSigningSecrets(await endpoint.waitForNextRequest(), secrets)).toEqual([1]);
    });
  });
});
