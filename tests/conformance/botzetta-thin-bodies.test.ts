import { describe, expect, test } from '@jest/globals';
import { BOTZETTA } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';
import { getApplicationHeaders } from '../support/raw-headers.ts';
import { searchStoredData } from '../support/search-stored-data.ts';

const harness = new Harness({ contracts: ['botzetta'], deleteEndpoints: true });

const DEAL = ['pessoaId', 'pipelineId', 'estagioId'];
const TICKET = ['contatoId', 'filaId'];
const MESSAGE = ['ticketId', 'contatoId'];
/** Each type's scope and context fields. Its resource type is the part before the dot. */
const CATALOG: Record<string, [string, string[]]> = {
  'pessoa.criada': ['pessoas:ler', []],
  'pessoa.atualizada': ['pessoas:ler', []],
  'oportunidade.criada': ['crm:ler', DEAL],
  'oportunidade.movida': ['crm:ler', [...DEAL, 'estagioAnteriorId']],
  'oportunidade.ganha': ['crm:ler', DEAL],
  'oportunidade.perdida': ['crm:ler', DEAL],
  'ticket.aberto': ['tickets:ler', TICKET],
  'ticket.transferido': ['tickets:ler', [...TICKET, 'filaAnteriorId']],
  'ticket.fechado': ['tickets:ler', TICKET],
  'mensagem.recebida': ['mensagens:ler', MESSAGE],
  'mensagem.enviada': ['mensagens:ler', MESSAGE],
};
const TYPES = Object.keys(CATALOG);
const SCOPES = [...new Set(Object.values(CATALOG).map(([scope]) => scope))];
const FIELDS = [...new Set(Object.values(CATALOG).flatMap(([, context]) => context))];
const IDS = Object.fromEntries(FIELDS.toReversed().map((field, index) => [field, index + 1]));
const data = { ...IDS, notaInterna: false, id: 5531 };
const draft = { eventTypes: TYPES, scopes: SCOPES };

describe('thin bodies', () => {
  test('leave no personal data in a request, response, table, topic, log or metric', async () => {
    const name = 'Zuleica';
    const personal = { nome: `${name} Prado`, contato: { email: `${name}@example.com` } };
    const app = await harness.createEndpoint(BOTZETTA, { draft, responses: [500] });
    const accepted = { type: 'ticket.aberto', data: { ...data, ...personal, id: 'retained-id-7410' } };
    const invalidEvents = [
      { type: 'ticket.aberto', data: { id: 1, contatoId: personal.contato } },
      { type: 'ticket.aberto', data: { id: 1, contatoId: personal.nome } },
      { type: 'ticket.aberto', data: { id: personal.contato.email } },
      { type: 'mensagem.enviada', data: { id: 1, notaInterna: name } },
      { type: 'tipo.desconhecido', data: personal },
      { tenant: name },
      { time: name },
    ];
    const rejected = await app.expectRejections(
      invalidEvents.length + 1,
      { ...accepted, subject: name },
      { type: 'mensagem.enviada', data: { ...data, ...personal, notaInterna: true } },
      ...invalidEvents,
      app.buildRecord(`{"nome":${name}}`),
    );
    const responses: unknown[] = [rejected];
    for (const event of [accepted, ...invalidEvents]) {
      const published = { type: 'pessoa.criada', tenant: app.tenant, data, ...event };
      responses.push((await harness.api.post(`/v1/contracts/botzetta/events`, published)).text);
    }
    for (const { id } of await app.expectDeliveries({ httpStatus: 500 }, { httpStatus: 500 })) {
      responses.push(await app.getDelivery(id));
    }

    expect(JSON.stringify([responses, app.getRequests()])).not.toContain(name);
    expect(await searchStoredData(harness.stack, name)).toEqual([]);
    // Positive control: the search covers stored bodies.
    expect(await searchStoredData(harness.stack, accepted.data.id)).not.toEqual([]);
  });

  test("expose an unknown type only in the rejection's type field", async () => {
    const value = 'Wanderleia';
    const app = await harness.createEndpoint(BOTZETTA);
    const events = [{ type: value }];
    const rejections = await app.expectRejections(1, ...events);
    const responses = rejections.map(({ type: _type, ...otherFields }) => otherFields);
    for (const event of events) {
      const published = { type: BOTZETTA.type, tenant: app.tenant, data, ...event };
      responses.push((await harness.api.post(`${app.contractRoute}/events`, published)).text);
    }
    expect(JSON.stringify(responses)).not.toContain(value);
    expect(await searchStoredData(harness.stack, value)).toEqual(['table rejected_events']);
  });

  test('are defined for 14 event types', async () => {
    const { items } = await harness.api.requestOrThrow('GET', `/v1/contracts/botzetta/event-types`);
    const announcements = ['app.instalado', 'app.desinstalado', 'app.escopos-alterados'];
    expect(items.map(({ type }) => type).sort()).toEqual([...TYPES, ...announcements].sort());
  });

  test("contain only the resource and the catalog's context fields", async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft });
    await app.produceEvents(...TYPES.map((type) => ({ type, data, time: '2026-10-27T12:14:00Z' })));
    for (const { id, eventId, type } of await app.expectDeliveries(
      ...TYPES.map((type) => ({ type, status: 'delivered' })),
    )) {
      const request = app.getRequests().find(({ json }) => json.evento === type)!;
      const body = {
        id: eventId,
        evento: type,
        versao: '1',
        companyId: Number(app.tenant),
        recurso: { tipo: type.split('.')[0], id: 5531 },
        contexto: Object.fromEntries(CATALOG[type]![1].map((field) => [field, IDS[field]])),
        ocorridoEm: '2026-10-27T12:14:00.000Z',
      };
      expect(request.text).toBe(JSON.stringify(body));
      expect(id).toMatch(/^ent_[\da-f]+$/);
      expect(getApplicationHeaders(request)).toEqual({
        'User-Agent': 'Aviso',
        Accept: '*/*',
        'Content-Type': 'application/json',
        'X-Botzetta-Evento': type,
        'X-Botzetta-Entrega': id,
        'X-Botzetta-Assinatura': expect.stringMatching(/^t=\d{10},v1=[\da-f]{64}$/),
      });
    }
  });

  test.each(SCOPES)('of exactly the types of %s are sent under that scope', async (scope) => {
    const app = await harness.createEndpoint(BOTZETTA, { draft });
    await app.installApp({ scopes: [scope], announce: false });
    const granted = TYPES.filter((type) => CATALOG[type]![0] === scope);
    const sent = [...granted, granted[0]];
    await app.produceEvents(...[...TYPES, granted[0]].map((type) => ({ type, data })));
    await app.expectDeliveries(...sent.map((type) => ({ type })));
  });

  test('have null for a missing context field', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft });
    const { json } = await app.deliverEvent({ type: 'ticket.aberto', data: { id: 1, contatoId: 2 } });
    expect(json.contexto).toEqual({ contatoId: 2, filaId: null });
  });

  test('preserve the digits of ids above 2^53', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft, tenant: '9007199254740993' });
    const record = app.buildRecord(
      '{"filaId":null,"id":9007199254740995,"contatoId":"c-1"}',
      'ticket.transferido',
    );
    expect((await app.deliverEvent(record)).text).toContain(
      '"companyId":9007199254740993,"recurso":{"tipo":"ticket","id":9007199254740995},' +
        '"contexto":{"contatoId":"c-1","filaId":null,"filaAnteriorId":null}',
    );
  });

  test('stay small for an event above the 256 KB body limit', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const request = await app.deliverEvent({ data: { id: 1, foto: 'x'.repeat(300_000) } });
    expect(request.body.length).toBeLessThan(300);
  });

  test('require an integer company id, as a number or a string', async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    const rejected = await app.expectRejections(
      2,
      { tenant: 'acme' },
      { tenant: 1.5 },
      { tenant: Number(app.tenant) },
      {},
    );
    expect(rejected.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining('tenant')));
    await app.expectDeliveries('delivered', 'delivered');
    expect((await harness.api.put(`/v1/contracts/botzetta/tenants/acme`, {})).status).toBe(422);
  });

  test('are sent for a message only if notaInterna is false', async () => {
    const app = await harness.createEndpoint(BOTZETTA, { draft });
    const events = ['mensagem.recebida', 'mensagem.enviada'].flatMap((type) =>
      [true, undefined, 'false', false].map((notaInterna, id) => ({ type, data: { id, notaInterna } })),
    );
    const rejected = await app.expectRejections(4, ...events);
    expect(rejected.map(({ reason }) => reason)).toEqual(
      Array(4).fill(expect.stringContaining('notaInterna')),
    );
    await app.expectDeliveries('delivered', 'delivered');
    expect(app.getResourceIds()).toEqual([3, 3]);
  });

  test("include the test event, for the app's sandbox company", async () => {
    const app = await harness.createEndpoint(BOTZETTA);
    await app.postAction('test');
    const request = await app.waitForNextRequest();
    expect(request.text).toContain(
      `"evento":"webhook.teste","versao":"1","companyId":${app.sandboxTenant},"recurso":{"tipo":"teste","id":0},"contexto":{}`,
    );
    expect(request.headers).toMatchObject({
      'x-botzetta-evento': 'webhook.teste',
      'x-botzetta-entrega': expect.stringMatching(/^ent_[\da-f]+$/),
    });
  });
});
