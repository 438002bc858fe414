import { describe, expect, test } from '@jest/globals';
import { BOTZETTA } from '../support/contract-expectations.ts';
import { DAY } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { createNumericId, TestEndpoint } from '../support/test-endpoint.ts';
import { verifySignature } from '../support/verifiers.ts';

const harness = new Harness({ contracts: ['botzetta'], deleteEndpoints: true });

const PERSON = { type: 'pessoa.criada' };
const DEAL = { type: 'oportunidade.ganha' };
const peopleOnly = { eventTypes: [PERSON.type], scopes: ['pessoas:ler'] };
const dealsOnly = { eventTypes: [DEAL.type], scopes: ['crm:ler'] };
const peopleAndDeals = { eventTypes: [PERSON.type, DEAL.type], scopes: ['crm:ler', 'pessoas:ler'] };

async function createCompany(fields = {}): Promise<string> {
  const tenant = String(createNumericId());
  await harness.api.requestOrThrow('PUT', `/v1/contracts/botzetta/tenants/${tenant}`, fields);
  return tenant;
}

describe('an app', () => {
  test('has a whsec_ secret', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    expect(app.secret).toMatch(/^whsec_\S{24,}$/);
  });

  test('cannot set event types on its endpoint', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    expect((await harness.api.patch(app.route, { eventTypes: [DEAL.type] })).status).toBe(422);
  });

  test('has at most one endpoint, even if that is paused', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const { url } = app;
    await app.postAction('pause');
    expect((await harness.api.post(`${app.ownerRoute}/endpoints`, { url })).body.code).toBe('endpoint_limit');
  });

  test('is the only kind of owner', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const { url } = app;
    expect((await harness.api.post(`${app.tenantRoute}/endpoints`, { url })).status).toBe(422);
  });

  test('receives the events of exactly the companies that installed it', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const [installed, notInstalled] = [await createCompany(), await createCompany()];
    await app.installApp({ scopes: ['pessoas:ler'], announce: false }, installed);
    await app.produceEvents({ tenant: notInstalled }, { tenant: installed }, {});
    await app.expectDeliveries({ tenant: installed, status: 'delivered' }, { tenant: app.tenant });
  });

  test('receives what its draft lists only once the draft is published', async () => {
    const app = await harness.createEndpoint(BOTZETTA, {
      draft: { ...peopleAndDeals, eventTypes: [PERSON.type] },
    });
    const developer = await app.createPortalApi();
    await developer.requestOrThrow('PUT', `${app.ownerRoute}/draft`, {
      ...peopleAndDeals,
      eventTypes: [DEAL.type],
    });
    await app.produceEvents(DEAL, PERSON);
    await app.expectDeliveries(PERSON);
    await developer.requestOrThrow('POST', `${app.ownerRoute}/versions`);
    await app.produceEvents(PERSON, DEAL);
    await app.expectDeliveries(PERSON, DEAL);
  });

  test('receives no event of a new scope until the company consents', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft: dealsOnly });
    await app.publishVersion(peopleAndDeals);
    await app.produceEvents(PERSON, DEAL);
    await app.expectDeliveries({ ...DEAL, status: 'delivered' });
    await app.installApp({ scopes: peopleAndDeals.scopes });
    await app.produceEvents(PERSON);
    await app.expectDeliveries(DEAL, { type: 'app.escopos-alterados' }, PERSON);
  });

  test.each<[string, (app: TestEndpoint) => Promise<unknown>, string]>([
    ['it is uninstalled', (app) => app.uninstallApp(), 'not_installed'],
    ['the company revokes the scope', (app) => app.installApp({ scopes: ['crm:ler'] }), 'scope_revoked'],
    ['its new version drops the scope', (app) => app.publishVersion(dealsOnly), 'scope_revoked'],
  ])('has a retry discarded when %s', async (_, revoke, reason) => {
    const app = await harness.createEndpoint(BOTZETTA, { draft: peopleAndDeals, responses: [500, 200] });
    await app.produceEvents();
    const [failed] = await app.expectDeliveries({ attemptCount: 1 });
    await revoke(app);
    harness.advanceClockToRetry(failed);
    await app.expectDeliveries({ status: 'discarded', reason, attemptCount: 1 }, 'delivered');
    expect((await harness.api.post(`/v1/deliveries/${failed.id}/resend`)).status).toBe(409);
    await app.expectDeliveries({ status: 'discarded', reason, attemptCount: 1 }, 'delivered');
  });

  test('has a held delivery discarded when the plan expired before the reactivation', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    await app.postAction('pause');
    await app.produceEvents();
    await app.expectDeliveries('held');
    await harness.api.requestOrThrow('PUT', app.tenantRoute, { entitled: false });
    await app.postAction('resume');
    await app.expectDeliveries({ status: 'discarded', reason: 'not_entitled', attemptCount: 0 });
  });
});

describe('app.* events', () => {
  test('report each installation change to that app only, regardless of subscription and plan', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft: peopleAndDeals });
    const otherApp = await harness.createEndpoint(BOTZETTA);
    const company = await createCompany({ entitled: false });
    await otherApp.installApp({ scopes: [], announce: false }, company);
    const expectNextEvent = async (evento: string, id: number, contexto: object) => {
      const request = await app.waitForNextRequest();
      const { id: _id, ocorridoEm, ...body } = request.json;
      const recurso = { tipo: 'instalacao', id };
      expect(body).toEqual({ evento, versao: '1', companyId: Number(company), recurso, contexto });
      expect(Date.parse(ocorridoEm)).toBeLessThanOrEqual(request.arrivedAt);
      expect(verifySignature(BOTZETTA, request, app.secret)).toBe(true);
    };

    // Each round makes the same changes, and its events must not be treated as duplicates.
    for (const _ of [1, 2]) {
      const { id } = await app.installApp({ scopes: ['crm:ler', 'tickets:ler'] }, company);
      await expectNextEvent('app.instalado', id, { escopos: ['crm:ler'] });
      await app.installApp({ scopes: ['crm:ler'] }, company);
      await app.installApp({ scopes: peopleAndDeals.scopes }, company);
      await expectNextEvent('app.escopos-alterados', id, { escopos: peopleAndDeals.scopes });
      await app.uninstallApp(company);
      await expectNextEvent('app.desinstalado', id, {});
    }
    const log = await app.expectDeliveries(...Array(6).fill('delivered'));
    expect(new Set(log.map(({ eventId }) => eventId)).size).toBe(6);
    expect(await otherApp.listDeliveries()).toEqual([]);
  });

  test("report a new version only where it changes a company's effective scopes", async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft: peopleAndDeals });
    await app.installApp({ scopes: peopleOnly.scopes, announce: false }, await createCompany());
    await app.publishVersion(peopleOnly);
    await app.expectDeliveries({ type: 'app.escopos-alterados', tenant: app.tenant });
    expect((await app.waitForNextRequest()).json.contexto).toEqual({ escopos: peopleOnly.scopes });
  });

  test('include an app.desinstalado that outlives the erasure of the company', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { responses: [200, 500, 200] });
    await app.deliverEvent();
    await app.expectDeliveries('delivered');
    await harness.api.requestOrThrow('DELETE', app.tenantRoute);
    const request = await app.waitForNextRequest();
    expect(request.json).toMatchObject({ evento: 'app.desinstalado', companyId: Number(app.tenant) });
    await app.waitForAttempt(request.headers['x-botzetta-entrega']!, 1);
    harness.clock.advance(DAY);
    await app.expectDeliveries({ type: 'app.desinstalado', status: 'delivered', attemptCount: 2 });
  });

  test('are held for the deactivated webhook of an app with no published version', async () => {
    const route = `/v1/contracts/botzetta/apps/unpublished`;
    await harness.api.requestOrThrow('PUT', route, { sandboxTenant: 1 });
    const { id } = await harness.api.requestOrThrow('POST', `${route}/endpoints`, {
      url: harness.receiver.getUrl(route),
    });
    await harness.api.requestOrThrow('POST', `/v1/endpoints/${id}/pause`);
    await harness.api.requestOrThrow('PUT', `${route}/installations/${await createCompany()}`, {
      scopes: peopleAndDeals.scopes,
    });
    const { items } = await harness.api.requestOrThrow('GET', `/v1/endpoints/${id}/deliveries`);
    expect(items).toMatchObject([{ status: 'held' }]);
    await harness.api.requestOrThrow('POST', `/v1/endpoints/${id}/resume`);
    const { json } = await harness.receiver.takeNextRequest(route);
    expect(json).toMatchObject({ evento: 'app.instalado', contexto: { escopos: [] } });
  });

  test('start with the first change after an installation is imported', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const company = await createCompany();
    await app.installApp({ scopes: peopleOnly.scopes, id: 700_001, announce: false }, company);
    await app.uninstallApp(company);
    await app.expectDeliveries({ type: 'app.desinstalado' });
    expect((await app.waitForNextRequest()).json.recurso).toEqual({ tipo: 'instalacao', id: 700_001 });
  });

  test('cannot be published by upstream', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const types = ['app.instalado', 'app.escopos-alterados', 'app.desinstalado'];
    const rejected = await app.expectRejections(3, ...types.map((type) => ({ type })), PERSON);
    expect(rejected.map(({ code }) => code)).toEqual(types.map(() => 'reserved_type'));
    await app.expectDeliveries(PERSON);
  });
});
