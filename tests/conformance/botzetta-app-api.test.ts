import { describe, expect, test } from '@jest/globals';
import { startApiReplica } from '../support/api-replica.ts';
import { BOTZETTA } from '../support/contract-expectations.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { createNumericId } from '../support/test-endpoint.ts';

const harness = new Harness({
  contracts: ['botzetta', { name: 'derived', extends: 'botzetta' }],
  deleteEndpoints: true,
});

const WEBHOOK_ROUTE = '/plataforma/v1/webhook';

describe("the app's own API", () => {
  test.each(['botzetta', 'derived'])('returns the webhook state of a %s app', async (contract) => {
    const app = await harness.createEndpoint({ ...BOTZETTA, contract });
    expect(await harness.api.as(app.credentials).requestOrThrow('GET', WEBHOOK_ROUTE)).toEqual({
      url: app.url,
      eventos: ['pessoa.criada'],
      status: 'ativo',
      desativadoEm: null,
      motivo: null,
      falhandoDesde: null,
    });
  });

  test('accepts imported credentials until their secret is rotated', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const imported = { clientId: 'cli_legado', clientSecret: 'segredo:antigo' };
    await harness.api.requestOrThrow('PUT', app.ownerRoute, imported);
    const getStatus = async (credential) => (await harness.api.as(credential).get(WEBHOOK_ROUTE)).status;
    expect([await getStatus(imported), await getStatus(null)]).toEqual([200, 401]);
    const { clientSecret } = await harness.api.requestOrThrow(
      'POST',
      `${app.ownerRoute}/rotate-client-secret`,
    );
    expect([await getStatus(imported), await getStatus({ ...imported, clientSecret })]).toEqual([401, 200]);
  });

  /** Creates an app with a delivered, a dead, a discarded and a pending delivery, in that order. */
  async function createAppWithDeliveries() {
    const eventTypes = ['pessoa.criada', 'pessoa.atualizada'];
    const app = await harness.createEndpoint(BOTZETTA, {
      draft: { eventTypes, scopes: ['pessoas:ler'] },
      responses: [200, 503],
    });
    const listDeliveries = (query = '') =>
      harness.api.as(app.credentials).requestOrThrow('GET', `${WEBHOOK_ROUTE}/entregas?${query}`);
    const listStatuses = async (query: string) =>
      (await listDeliveries(query)).entregas.map(({ status }) => status);
    const other = String(createNumericId());
    await harness.api.requestOrThrow('PUT', `/v1/contracts/botzetta/tenants/${other}`, {});
    await app.installApp({ scopes: ['pessoas:ler'], announce: false }, other);

    await app.deliverEvent({ type: 'pessoa.atualizada' });
    await app.produceEvents();
    await harness.retryUntilCompleted(app, (await app.expectDeliveries({}, {}))[1].id);
    await app.produceEvents({ tenant: other });
    const [, , revoked] = await app.expectDeliveries({}, {}, { attemptCount: 1 });
    await app.installApp({ scopes: [], announce: false }, other);
    harness.advanceClockToRetry(revoked);
    await app.produceEvents();
    const log = await app.expectDeliveries('delivered', 'dead', 'discarded', { httpStatus: 503 });

    return { app, log, otherCompany: other, listDeliveries, listStatuses };
  }

  test('lists deliveries in its own field names', async () => {
    const { app, log, listDeliveries } = await createAppWithDeliveries();
    const all = await listDeliveries('status=&evento=&companyId=&limite=&antesDe=');
    expect(all.antesDe).toBeNull();
    expect(all.entregas[0]).toEqual({
      id: app.getRequests().at(-1)!.headers['x-botzetta-entrega'],
      eventoId: app.getRequests().at(-1)!.json.id,
      evento: 'pessoa.criada',
      companyId: Number(app.tenant),
      status: 'pendente',
      tentativas: 1,
      statusHttp: 503,
      erro: expect.any(String),
      criadaEm: log[3].createdAt,
      proximaTentativaEm: log[3].nextAttemptAt,
    });
  });

  test('filters deliveries by status, type and company', async () => {
    const { otherCompany, listStatuses } = await createAppWithDeliveries();
    const names = ['pendente', 'descartada', 'falhou', 'entregue'];
    expect(await listStatuses('')).toEqual(names);
    for (const name of names) expect(await listStatuses(`status=${name}`)).toEqual([name]);
    expect(await listStatuses('evento=pessoa.atualizada')).toEqual(['entregue']);
    expect(await listStatuses(`companyId=${otherCompany}`)).toEqual(['descartada']);
  });

  test('paginates deliveries, newest first', async () => {
    const { log, listDeliveries } = await createAppWithDeliveries();
    const all = await listDeliveries();
    expect(await listDeliveries('limite=2')).toEqual({
      entregas: all.entregas.slice(0, 2),
      antesDe: log[2].id,
    });
    expect(await listDeliveries(`limite=2&antesDe=${log[2].id}`)).toEqual({
      entregas: all.entregas.slice(2),
      antesDe: null,
    });
  });

  test('resends nothing when an active webhook is reactivated', async () => {
    const { app, listDeliveries } = await createAppWithDeliveries();
    await harness.api.as(app.credentials).requestOrThrow('POST', `${WEBHOOK_ROUTE}/reativar`);
    harness.clock.advance(10 * SECOND);
    await (await harness.createEndpoint(BOTZETTA)).deliverEvent();
    expect((await listDeliveries('status=falhou')).entregas).toMatchObject([{ tentativas: 9 }]);
  });

  test("lists a paused webhook's pending delivery as retida", async () => {
    const { app, listStatuses } = await createAppWithDeliveries();
    await app.postAction('pause');
    expect([await listStatuses('status=retida'), await listStatuses('status=pendente')]).toEqual([
      ['retida'],
      [],
    ]);
  });

  test('resends a delivery unchanged, for its own app only', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const other = await harness.createEndpoint(BOTZETTA, { tenant: app.tenant });
    const first = await app.deliverEvent();
    const id = first.headers['x-botzetta-entrega'];
    expect((await other.waitForNextRequest()).headers['x-botzetta-entrega']).not.toBe(id);
    await app.expectDeliveries('delivered');

    const route = `${WEBHOOK_ROUTE}/entregas/${id}/reenviar`;
    expect((await harness.api.as(other.credentials).post(route)).status).toBe(404);
    expect((await harness.api.as(app.credentials).post(route)).status).toBe(202);
    expect(await app.waitForNextRequest()).toMatchObject({
      text: first.text,
      headers: { 'x-botzetta-entrega': id },
    });
    await app.expectDeliveries({ id, status: 'delivered', attemptCount: 2 });
  });

  test('does not reactivate a suspended webhook', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    await app.postAction('suspend');
    const api = harness.api.as(app.credentials);
    expect((await api.post(`${WEBHOOK_ROUTE}/reativar`)).status).toBe(403);
    expect(await api.requestOrThrow('GET', WEBHOOK_ROUTE)).toMatchObject({ status: 'desativado' });
  });

  test('limits an app to 120 authenticated requests a minute across replicas', async () => {
    const [app, other] = [await harness.createEndpoint(BOTZETTA), await harness.createEndpoint(BOTZETTA)];
    await using replica = await startApiReplica(harness.stack);
    const sendRequests = (count: number, credential) =>
      Promise.all(
        Array.from({ length: count }, (_, index) =>
          (index % 2 ? replica : harness).api.as(credential).get(WEBHOOK_ROUTE),
        ),
      );
    harness.clock.advance(MINUTE - (harness.clock.now() % MINUTE));

    const unauthorized = await sendRequests(10, { ...app.credentials, clientSecret: 'wrong' });
    expect(new Set(unauthorized.map(({ status }) => status))).toEqual(new Set([401]));
    const responses = Object.groupBy(await sendRequests(125, app.credentials), ({ status }) => status);
    expect([responses[200]?.length, responses[429]?.length]).toEqual([120, 5]);
    expect(await sendRequests(1, other.credentials)).toMatchObject([{ status: 200 }]);

    const retryAfter = Number(responses[429]![0]!.headers.get('retry-after'));
    expect(retryAfter).toBeGreaterThan(0);
    expect(retryAfter).toBeLessThanOrEqual(60);
    harness.clock.advance(retryAfter * SECOND);
    expect(await sendRequests(1, app.credentials)).toMatchObject([{ status: 200 }]);
  });
});

describe('deactivation', () => {
  test('is not triggered by a failure count or a 410', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { responses: [410] });
    const events = Array.from({ length: 60 }, () => ({}));
    await app.produceEvents(...events);
    await app.expectDeliveries(...events.map(() => ({ status: 'pending', httpStatus: 410 })));
    harness.clock.advance(MINUTE / 2);
    await (await harness.createEndpoint(BOTZETTA)).deliverEvent();
    expect(await app.getState()).toMatchObject({ status: 'active' });
  });

  test('ends with a reactivation that sends held deliveries and those dead for under 7 days', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { responses: [500] });
    const api = harness.api.as(app.credentials);
    const createDeadDelivery = async (resourceId: number) => {
      await app.produceEvents(resourceId);
      await app.waitForRequests(9 * (resourceId - 1) + 1);
      return harness.retryUntilCompleted(app, (await app.listDeliveries()).at(-1).id);
    };
    const oldestDead = await createDeadDelivery(1);
    await createDeadDelivery(2);
    const { failingSince } = await app.getState();
    harness.advanceClockTo(failingSince, 3 * DAY);
    const { pausedAt } = await app.expectState({ status: 'paused' });
    await app.produceEvents(3);
    await app.expectDeliveries('dead', 'dead', 'held');
    expect(await api.requestOrThrow('GET', WEBHOOK_ROUTE)).toMatchObject({
      status: 'desativado',
      desativadoEm: pausedAt,
      motivo: expect.any(String),
      falhandoDesde: failingSince,
    });

    app.setResponses(200);
    harness.advanceClockTo(oldestDead.endedAt, 7 * DAY + MINUTE);
    expect(await api.post(`${WEBHOOK_ROUTE}/reativar`)).toMatchObject({
      status: 200,
      body: { url: app.url, status: 'ativo', desativadoEm: null, motivo: null, falhandoDesde: null },
    });
    await app.expectDeliveries(
      { status: 'dead', attemptCount: 9 },
      { status: 'delivered', attemptCount: 10 },
      { status: 'delivered', attemptCount: 1 },
    );
  });

  test('holds each new event for 7 days', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    await app.postAction('pause');
    await app.produceEvents(4);
    const [held] = await app.expectDeliveries('held');
    harness.clock.advance(HOUR);
    await app.produceEvents(5);
    await app.expectDeliveries('held', 'held');
    harness.advanceClockTo(held.createdAt, 7 * DAY + HOUR - MINUTE);
    await (await app.createPortalApi()).requestOrThrow('POST', `${app.route}/resume`);
    await app.expectDeliveries({ status: 'discarded', attemptCount: 0 }, 'delivered');
  });
});
