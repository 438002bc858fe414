import { describe, expect, test } from '@jest/globals';
import { startApiReplica } from '../support/api-replica.ts';
import { createAuthority } from '../support/certificates.ts';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';
import { waitUntil } from '../support/wait-until.ts';

const harness = new Harness({ deleteEndpoints: true });

const LOOPBACK = ['127.0.0.1', 'LOCALHOST.', '[::1]', '[::ffff:7f00:1]', '2130706433', '0x7f.1', '0.0.0.0'];
const PRIVATE = ['10.0.0.1', '192.168.0.1', '100.64.0.1', '169.254.0.1', '[fd00::1]', '[64:ff9b::a00:1]'];
/** All of these are rejected without a DNS lookup. */
const FORBIDDEN_TARGETS = {
  https_required: ['http://127.0.0.1/'],
  blocked_address: [...LOOPBACK, ...PRIVATE].map((host) => `https://${host}/`),
};

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  describe('a tenant that is not entitled', () => {
    test('receives no event or retry until it is entitled again', async () => {
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      await endpoint.produceEvents(1);
      const [failed] = await endpoint.expectDeliveries({ attemptCount: 1 });
      await harness.api.requestOrThrow('PUT', endpoint.tenantRoute, { entitled: false });
      const getUnmatchedCount = () =>
        harness.stack.readMetric('aviso_events_total', { outcome: 'unmatched' });
      const before = await getUnmatchedCount();
      await endpoint.produceEvents(2);
      await waitUntil(async () => expect(await getUnmatchedCount()).toBe(before + 1));
      harness.advanceClockToRetry(failed);
      await endpoint.expectDeliveries({ status: 'discarded', reason: 'not_entitled', attemptCount: 1 });

      await harness.api.requestOrThrow('PUT', endpoint.tenantRoute, { entitled: true });
      await endpoint.produceEvents(3);
      await endpoint.expectDeliveries('discarded', 'delivered');
      expect(endpoint.getResourceIds()).toEqual([1, 3]);
    });

    if (expectations.owner !== 'tenant') return;

    test('has its portal tokens rejected with not_entitled', async () => {
      const { tenantRoute } = await harness.createEndpoint(expectations);
      const link = await harness.api.post(`${tenantRoute}/portal-links`, { role: 'admin' });
      await harness.api.requestOrThrow('PUT', tenantRoute, { entitled: false });
      expect(
        (await harness.api.as(link.body.token).get(`/v1/contracts/${expectations.contract}/event-types`))
          .body,
      ).toMatchObject({
        status: 403,
        code: 'not_entitled',
        detail: expect.stringMatching(/plan|entitled/),
      });
    });
  });

  describe('an owner', () => {
    test(`is limited to ${expectations.maxActiveEndpoints} active endpoints under concurrent requests`, async () => {
      const { ownerRoute, route, url } = await harness.createEndpoint(expectations);
      await harness.api.requestOrThrow('DELETE', route);
      const responses = await Promise.all(
        Array.from({ length: expectations.maxActiveEndpoints + 10 }, () =>
          harness.api.post(`${ownerRoute}/endpoints`, { url }),
        ),
      );
      const rejected = responses.filter(({ status }) => status !== 201);
      expect(rejected.map(({ body }) => body.code)).toEqual(Array(10).fill('endpoint_limit'));
    });

    test('can save only https URLs with public addresses', async () => {
      const { ownerRoute, route } = await harness.createEndpoint(expectations);
      await harness.api.requestOrThrow('DELETE', route);
      await using strictReplica = await startApiReplica(harness.stack, { AVISO_EGRESS_ALLOW: '' });
      for (const [code, urls] of Object.entries(FORBIDDEN_TARGETS)) {
        for (const url of urls) {
          const { body } = await strictReplica.api.post(`${ownerRoute}/endpoints`, { url });
          expect({ url, ...body }).toMatchObject({ url, status: 422, code, errors: [{ field: 'url' }] });
        }
      }
    });

    test('receives nothing at a saved URL that has become forbidden', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      await using strictReplica = await startApiReplica(harness.stack, { AVISO_EGRESS_ALLOW: '' });
      expect(await strictReplica.api.requestOrThrow('POST', `${endpoint.route}/test`)).toMatchObject({
        ok: false,
        errorCode: 'https_required',
      });
      expect(endpoint.getRequests()).toEqual([]);
    });

    test(`can set only the optional fields ${expectations.features.join(', ')}`, async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const values = {
        maxConcurrency: 4,
        rateLimit: 10,
        ordered: true,
        filter: 'true',
        headers: { 'X-Team': 'billing' },
        auth: { type: 'oauth2', tokenUrl: endpoint.url, clientId: 'id', clientSecret: 'secret' },
        tls: { ca: (await createAuthority()).ca },
        signing: 'ed25519',
      };
      for (const [field, value] of Object.entries(values)) {
        const rejected = { status: 422, body: { code: 'not_offered', errors: [{ field }] } };
        expect(await harness.api.patch(endpoint.route, { [field]: value })).toMatchObject(
          expectations.features.includes(field) ? { status: 200 } : rejected,
        );
      }
    });

    test(`has a portal session in ${expectations.locale}`, async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const admin = await endpoint.createPortalApi();
      expect(await admin.requestOrThrow('GET', '/v1/session')).toMatchObject({
        role: 'admin',
        locale: expectations.locale,
      });
    });

    test('can manage an endpoint with an admin token', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const admin = await endpoint.createPortalApi();
      await admin.requestOrThrow('POST', `${endpoint.route}/rotate-secret`);
      expect(await admin.requestOrThrow('POST', `${endpoint.route}/test`)).toMatchObject({ ok: true });
    });

    test(`${expectations.hasViewers ? 'has a read-only' : 'has no'} viewer role`, async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const link = await harness.api.post(`${endpoint.ownerRoute}/portal-links`, { role: 'viewer' });
      expect(link.status).toBe(expectations.hasViewers ? 201 : 422);
      if (!expectations.hasViewers) return;
      const viewer = harness.api.as(link.body.token);
      expect((await viewer.get(`${endpoint.route}/deliveries`)).status).toBe(200);
      expect((await viewer.post(`${endpoint.route}/rotate-secret`)).status).toBe(403);
    });
  });
});
