import { describe, expect, test } from '@jest/globals';
import { BOTZETTA, STANDARD } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';

const thin = { name: 'thin', extends: 'botzetta', endpoints: { features: ['filter'] } };
const harness = new Harness({ contracts: ['standard', thin], deleteEndpoints: true });

describe('filter', () => {
  test('selects the matching events for its own endpoint only', async () => {
    const all = await harness.createEndpoint(STANDARD);
    const filter = `type.startsWith("order.") && tenant == "${all.tenant}" && data.branch == "São João 😀"`;
    const branch = await harness.createEndpoint(STANDARD, { tenant: all.tenant, fields: { filter } });
    expect(await branch.getState()).toMatchObject({ filter });
    const data = { id: 4, branch: 'São João 😀' };
    await all.produceEvents(
      { data: { id: 1, branch: 'Norte' } },
      2,
      { type: 'user.created', data },
      { data },
    );
    await all.expectDeliveries({}, {}, {}, {});
    await branch.expectDeliveries('delivered');
    expect(branch.getResourceIds()).toEqual([4]);
  });

  test('does not apply to a test event', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { filter: 'data.id == 1' } });
    expect(await endpoint.postAction('test')).toMatchObject({ ok: true });
  });

  test('applies to the next event after it is changed or removed', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { filter: 'data.id == 1' } });
    await endpoint.update({ filter: 'data.id == 9007199254740993' });
    await endpoint.produceEvents(
      1,
      ...['2', '3'].map((last) => endpoint.buildRecord(`{"id":900719925474099${last}}`)),
    );
    const [{ id }] = await endpoint.expectDeliveries('delivered');
    expect((await endpoint.getDelivery(id)).body).toContain('9007199254740993');
    await endpoint.update({ filter: null });
    await endpoint.produceEvents(1);
    await endpoint.expectDeliveries('delivered', 'delivered');
  });

  test('is not replaced by an invalid one', async () => {
    const endpoint = await harness.createEndpoint(STANDARD, { fields: { filter: 'true' } });
    for (const filter of ['data.branch = 3', 'branch == 3', 'type', '', 'data.a == "\0"', 'x'.repeat(2001)]) {
      const { body } = await harness.api.patch(endpoint.route, { filter });
      expect(body).toMatchObject({ status: 422, errors: [{ field: 'filter' }] });
    }
    expect(await endpoint.getState()).toMatchObject({ filter: 'true' });
  });

  test("sees only a thin body's fields, in events and in samples", async () => {
    const expectations = { ...BOTZETTA, contract: 'thin', type: 'ticket.aberto' };
    const draft = { eventTypes: [expectations.type], scopes: ['tickets:ler'] };
    const filter = 'has(data.cpf) || data.filaId == 2';
    const app = await harness.createEndpoint(expectations, { draft, fields: { filter } });
    const [hidden, visible] = [
      { id: 1, filaId: 1, cpf: '1' },
      { id: 2, filaId: 2 },
    ];
    await app.produceEvents({ data: hidden }, { data: visible });
    await app.expectDeliveries('delivered');
    expect(app.getResourceIds()).toEqual([2]);

    const developer = await app.createPortalApi();
    const evaluateFilter = (source: string, data: object) =>
      developer.requestOrThrow('POST', '/v1/contracts/thin/filters/try', {
        filter: source,
        type: expectations.type,
        data,
      });
    expect(await evaluateFilter(filter, hidden)).toEqual({ matches: false, error: null });
    expect(await evaluateFilter(filter, visible)).toEqual({ matches: true, error: null });
    expect(await evaluateFilter('data.cpf == "1"', hidden)).toEqual({
      matches: false,
      error: expect.stringContaining('cpf'),
    });
  });

  test("does not apply to an app's installation events", async () => {
    const app = await harness.createEndpoint(
      { ...BOTZETTA, contract: 'thin' },
      { fields: { filter: 'false' } },
    );
    await app.uninstallApp();
    await app.expectDeliveries({ type: 'app.desinstalado', status: 'delivered' });
  });

  test('is aborted on a large event only if it exceeds the cost limit', async () => {
    const items = Array.from({ length: 6000 }, (_, sku) => ({ sku: `SKU-${sku}`, note: 'x'.repeat(55) }));
    const filter = 'data.items.exists(item, item.sku == "SKU-5999")';
    const ordinary = await harness.createEndpoint(STANDARD, { fields: { filter } });
    const costly = await harness.createEndpoint(STANDARD, {
      tenant: ordinary.tenant,
      fields: { filter: 'data.items.all(a, data.items.all(b, a.note == b.note))' },
    });
    await ordinary.produceEvents({ data: { id: 1, items } }, { data: { id: 2, items: items.slice(-2) } });
    await ordinary.expectDeliveries('delivered', 'delivered');
    await costly.expectDeliveries('delivered');
    expect(Math.max(...ordinary.getRequests().map(({ body }) => body.length))).toBeGreaterThan(500_000);
    expect(costly.getResourceIds()).toEqual([2]);
  });
});
