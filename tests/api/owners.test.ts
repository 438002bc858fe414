import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { createUniqueName } from '../support/infrastructure.ts';
import { ADMIN_KEY, type Stack, startStack } from '../support/stack.ts';
import { BDCAI, BOTZETTA, DocumentedApi, createProblemMatcher, STANDARD } from './documented-api.ts';

const WEBHOOK = '/plataforma/v1/webhook';
/** No dispatcher runs here, so nothing is ever sent to it. */
const url = 'http://127.0.0.1/unused';

let stack: Stack;
let api: DocumentedApi;
let lastTenant = 100;

beforeAll(async () => {
  stack = await startStack({ services: ['admin-api'] });
  api = await DocumentedApi.create(stack);
});

afterAll(() => stack.stop());

async function createTenant() {
  const id = ++lastTenant;
  await api.requestOrThrow('PUT', `${BOTZETTA}/tenants/${id}`);
  return id;
}

async function createApp() {
  const path = `${BOTZETTA}/apps/${createUniqueName()}`;
  const client = api.as(await api.requestOrThrow('PUT', path, { sandboxTenant: 1 }));
  const endpoint = `/v1/endpoints/${(await api.requestOrThrow('POST', `${path}/endpoints`, { url })).id}`;
  const publish = async (scopes: string[]) => {
    await api.requestOrThrow('PUT', `${path}/draft`, { eventTypes: ['pessoa.criada'], scopes });
    return api.requestOrThrow('POST', `${path}/versions`);
  };
  /** Returns the bodies of the app's deliveries, oldest first. */
  const listBodies = async () => {
    const deliveries = (await api.listPages(`${endpoint}/deliveries`)).flat().reverse();
    return Promise.all(
      deliveries.map(async ({ id }) =>
        JSON.parse((await api.requestOrThrow('GET', `/v1/deliveries/${id}`)).body),
      ),
    );
  };
  return { path, client, endpoint, publish, listBodies };
}

describe('tenants', () => {
  test('an omitted field keeps its default or stored value', async () => {
    const path = `${STANDARD}/tenants/${encodeURIComponent('a/b 🎉?')}`;
    expect(await api.put(path, { name: 'Acme' })).toMatchObject({
      status: 201,
      body: { id: 'a/b 🎉?', entitled: true },
    });
    expect(await api.put(path, { entitled: false })).toMatchObject({ status: 200, body: { name: 'Acme' } });
    await api.requestOrThrow('PUT', path, { name: null });
    expect((await api.get(path)).body).toMatchObject({ name: null, entitled: false });
  });

  test('concurrent calls create one tenant', async () => {
    const responses = await Promise.all(
      Array.from({ length: 10 }, () => api.put(`${STANDARD}/tenants/raced`)),
    );
    expect(responses.map(({ status }) => status).sort((a, b) => a - b)).toEqual([...Array(9).fill(200), 201]);
  });

  test('integer ids are normalized', async () => {
    await api.requestOrThrow('PUT', `${BOTZETTA}/tenants/088`);
    expect((await api.get(`${BOTZETTA}/tenants/88`)).body.id).toBe('88');
  });

  test('a text id is rejected under a contract with integer ids', async () => {
    expect(await api.put(`${BOTZETTA}/tenants/acme`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'tenant'),
    );
  });

  describe('a list', () => {
    beforeAll(async () => {
      const names = ['Padaria São João', '100% Café', 'Third', 'Fourth'];
      for (const [index, name] of names.entries())
        await api.requestOrThrow('PUT', `${BDCAI}/tenants/org-${index}`, { name });
      await stack.runSql(`UPDATE tenants SET created_at = now() WHERE contract = 'bdcai'`);
    });

    const listIds = async (query: string) =>
      (await api.listPages(`${BDCAI}/tenants?${query}`)).map((page) =>
        page.map(({ id }: { id: string }) => id),
      );

    test('is paginated newest first', async () => {
      expect(await listIds('limit=2')).toEqual([
        ['org-3', 'org-2'],
        ['org-1', 'org-0'],
      ]);
    });

    test('is searched by id or name', async () => {
      expect(await listIds('search=SAO+jo')).toEqual([['org-0']]);
      expect(await listIds('search=%25')).toEqual([['org-1']]);
      expect(await listIds('search=ORG-2')).toEqual([['org-2']]);
    });
  });

  test('a deletion cascades to endpoints, tokens and deliveries', async () => {
    const path = `${STANDARD}/tenants/leaving`;
    const { id } = await stack.createEndpoint('standard', 'leaving', { url });
    const portal = await api.createPortalClient(path);
    expect((await api.delete(path)).status).toBe(204);
    await api.requestOrThrow('PUT', path);
    expect((await api.get(`/v1/endpoints/${id}`)).status).toBe(404);
    expect(await portal.get('/v1/session')).toMatchObject(createProblemMatcher(401, 'unauthorized'));
    expect(await stack.runSql(`SELECT FROM purges WHERE tenant = 'leaving'`)).toHaveLength(1);
  });
});

describe('portal links', () => {
  const path = `${BDCAI}/tenants/portal`;
  beforeAll(() => api.requestOrThrow('PUT', path, { name: 'Acme' }));

  test("open the owner's session until they expire", async () => {
    const link = await api.requestOrThrow('POST', `${path}/portal-links`, {
      role: 'admin',
      expiresIn: '10m',
    });
    expect(link.url).toBe(`${api.url}/portal/#token=${link.token}`);
    const portal = api.as(link.token);
    expect((await portal.get('/v1/session')).body).toEqual({
      role: 'admin',
      contract: 'bdcai',
      tenant: 'portal',
      app: null,
      name: 'Acme',
      locale: 'es',
      expiresAt: link.expiresAt,
    });
    expect((await portal.get('/v1/contracts')).body.items).toMatchObject([{ name: 'bdcai', topics: [] }]);
    expect((await portal.get(`${BDCAI}/event-types`)).body.items).toHaveLength(5);

    stack.clock.advance(600_000);
    expect(await portal.get('/v1/session')).toMatchObject(createProblemMatcher(401, 'token_expired'));
  });

  test("have only the contract's roles", async () => {
    expect(await api.post(`${path}/portal-links`, { role: 'viewer' })).toMatchObject(
      createProblemMatcher(422, 'not_offered', 'role'),
    );
  });

  test('are rejected while the tenant is not entitled', async () => {
    const portal = await api.createPortalClient(path);
    await api.requestOrThrow('PUT', path, { entitled: false });
    expect(await portal.get(`${path}/endpoints`)).toMatchObject(createProblemMatcher(403, 'not_entitled'));
    await api.requestOrThrow('PUT', path, { entitled: true });
    expect((await portal.get(`${path}/endpoints`)).status).toBe(200);
  });

  test('are rejected once revoked', async () => {
    const portal = await api.createPortalClient(path);
    await api.requestOrThrow('DELETE', `${path}/portal-links`);
    expect(await portal.get(`${path}/endpoints`)).toMatchObject(createProblemMatcher(401, 'unauthorized'));
  });
});

describe('apps', () => {
  test('the client secret is returned only on creation', async () => {
    const { path } = await createApp();
    expect((await api.put(path, { name: 'Renamed' })).body).not.toHaveProperty('clientSecret');
  });

  test('rotating the client secret revokes the previous one', async () => {
    const { path, client } = await createApp();
    expect((await client.get(WEBHOOK)).status).toBe(200);
    const rotated = await api.requestOrThrow('POST', `${path}/rotate-client-secret`);
    expect((await client.get(WEBHOOK)).status).toBe(401);
    expect(
      (await api.as({ ...(await api.requestOrThrow('GET', `${path}/credentials`)), ...rotated }).get(WEBHOOK))
        .status,
    ).toBe(200);
  });

  test('imported credentials authenticate the app', async () => {
    const credentials = { clientId: 'old-id', clientSecret: 'old:secret with colon' };
    await api.requestOrThrow('PUT', `${BOTZETTA}/apps/imported`, { sandboxTenant: '7', ...credentials });
    expect(await api.as(credentials).get(WEBHOOK)).toMatchObject(createProblemMatcher(404, 'not_found'));
  });

  test("another app's client id cannot be imported", async () => {
    const { clientId } = await api.requestOrThrow('GET', (await createApp()).path);
    const conflict = createProblemMatcher(409, 'client_id_taken', 'clientId');
    expect(await api.put(`${STANDARD}/apps/second`, { sandboxTenant: 7, clientId })).toMatchObject(conflict);
    expect(await api.put((await createApp()).path, { clientId })).toMatchObject(conflict);
  });

  test('a new app needs a valid sandbox tenant', async () => {
    const invalid = createProblemMatcher(422, 'invalid_field', 'sandboxTenant');
    expect(await api.put(`${BOTZETTA}/apps/new`, {})).toMatchObject(invalid);
    expect(await api.put(`${BOTZETTA}/apps/new`, { sandboxTenant: 'acme' })).toMatchObject(invalid);
  });

  test('a new app needs a contract that supports apps', async () => {
    expect(await api.put(`${BDCAI}/apps/new`, { sandboxTenant: 1 })).toMatchObject(
      createProblemMatcher(422, 'not_offered'),
    );
  });

  test('only publishing the draft changes what the app receives', async () => {
    const { path, publish } = await createApp();
    await publish(['pessoas:ler']);
    const draft = { eventTypes: ['ticket.*'], scopes: ['tickets:ler'] };
    await api.requestOrThrow('PUT', `${path}/draft`, draft);
    expect((await api.get(path)).body).toMatchObject({ version: 1, eventTypes: ['pessoa.criada'], draft });
    await api.requestOrThrow('POST', `${path}/versions`);
    expect(await api.listPages(`${path}/versions?limit=1`)).toMatchObject([
      [{ version: 2, ...draft }],
      [{ version: 1 }],
    ]);
  });

  test('a draft with an unknown event type is rejected', async () => {
    const { path } = await createApp();
    expect(await api.put(`${path}/draft`, { scopes: [], eventTypes: ['no.such'] })).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'eventTypes'),
    );
  });
});

describe('installations', () => {
  test('the app is notified exactly when its effective scopes change', async () => {
    const { path, publish, listBodies } = await createApp();
    const tenant = await createTenant();
    const consent = (...scopes: string[]) =>
      api.requestOrThrow('PUT', `${path}/installations/${tenant}`, { scopes });
    await publish(['crm:ler']);
    const { id } = await consent('crm:ler', 'tickets:ler');
    await consent('tickets:ler', 'crm:ler', 'mensagens:ler');
    await publish(['crm:ler', 'pessoas:ler']);
    await consent('crm:ler', 'pessoas:ler');
    await publish(['pessoas:ler']);
    await api.requestOrThrow('DELETE', `${path}/installations/${tenant}`);

    const commonFields = { companyId: tenant, recurso: { tipo: 'instalacao', id } };
    expect(await listBodies()).toMatchObject([
      { evento: 'app.instalado', ...commonFields, contexto: { escopos: ['crm:ler'] } },
      { evento: 'app.escopos-alterados', ...commonFields, contexto: { escopos: ['crm:ler', 'pessoas:ler'] } },
      { evento: 'app.escopos-alterados', ...commonFields, contexto: { escopos: ['pessoas:ler'] } },
      { evento: 'app.desinstalado', ...commonFields },
    ]);
    expect((await api.delete(`${path}/installations/${tenant}`)).status).toBe(404);
  });

  test('the last announcement is correct after concurrent consents and versions', async () => {
    const { path, publish, listBodies } = await createApp();
    const installation = `${path}/installations/${await createTenant()}`;
    await publish(['a']);
    await api.requestOrThrow('PUT', `${path}/draft`, { eventTypes: [], scopes: ['a', 'b'] });
    const consents = Array.from({ length: 5 }, () =>
      api.requestOrThrow('PUT', installation, { scopes: ['a', 'b'] }),
    );
    await Promise.all([...consents, api.requestOrThrow('POST', `${path}/versions`)]);
    const events = await listBodies();
    expect(events.filter(({ evento }) => evento === 'app.instalado')).toHaveLength(1);
    expect(events.at(-1).contexto.escopos).toEqual(['a', 'b']);
  });

  test('an imported id is reserved for its installation', async () => {
    const { path } = await createApp();
    const install = async (fields: object) =>
      api.put(`${path}/installations/${await createTenant()}`, { scopes: [], announce: false, ...fields });
    const generated = (await install({})).body.id;
    expect((await install({ id: 41 })).body.id).toBe(41);
    expect((await install({ id: generated + 1 })).status).toBe(201);
    expect((await install({})).body.id).toBe(generated + 2);
    expect(await install({ id: 41 })).toMatchObject(createProblemMatcher(409, 'installation_id_taken', 'id'));
    expect((await api.listPages(`${path}/installations?limit=3`)).flat().map(({ id }) => id)).toEqual([
      generated + 2,
      generated + 1,
      41,
      generated,
    ]);
  });

  test('announce: false sends no event', async () => {
    const { path, listBodies } = await createApp();
    await api.requestOrThrow('PUT', `${path}/installations/${await createTenant()}`, {
      scopes: [],
      announce: false,
    });
    expect(await listBodies()).toEqual([]);
  });

  test('deleting the tenant notifies each of its apps', async () => {
    const apps = [await createApp(), await createApp()];
    const tenant = await createTenant();
    for (const { path } of apps)
      await api.requestOrThrow('PUT', `${path}/installations/${tenant}`, { scopes: [], announce: false });
    await api.requestOrThrow('DELETE', `${BOTZETTA}/tenants/${tenant}`);
    for (const { listBodies } of apps)
      expect(await listBodies()).toMatchObject([{ evento: 'app.desinstalado', companyId: tenant }]);
  });
});

describe("the apps' own API", () => {
  test("reports the webhook's state and deliveries with Portuguese names", async () => {
    const { path, client, endpoint, publish } = await createApp();
    const largeId = '9007199254740993';
    await publish([]);
    await api.requestOrThrow('PUT', `${BOTZETTA}/tenants/${largeId}`);
    for (const tenant of [largeId, await createTenant()])
      await api.requestOrThrow('PUT', `${path}/installations/${tenant}`, { scopes: [] });
    const { pausedAt } = await api.requestOrThrow('POST', `${endpoint}/pause`);
    expect((await client.get(WEBHOOK)).body).toEqual({
      url,
      eventos: ['pessoa.criada'],
      status: 'desativado',
      desativadoEm: pausedAt,
      motivo: 'manual',
      falhandoDesde: null,
    });

    const first = await client.requestOrThrow(
      'GET',
      `${WEBHOOK}/entregas?status=&evento=&companyId=&limite=1&antesDe=`,
    );
    expect(first).toMatchObject({
      entregas: [{ evento: 'app.instalado', status: 'retida' }],
      antesDe: first.entregas[0].id,
    });
    const last = await client.get(`${WEBHOOK}/entregas?limite=1&antesDe=${first.antesDe}`);
    expect(last.text).toContain(`"companyId":${largeId},`);
    expect(last.body.antesDe).toBeNull();

    expect((await client.post(`${WEBHOOK}/reativar`)).body).toMatchObject({ status: 'ativo', motivo: null });
    const count = async (query: string) =>
      (await client.requestOrThrow('GET', `${WEBHOOK}/entregas?${query}`)).entregas.length;
    expect([
      await count('status=pendente'),
      await count('status=falhou'),
      await count(`companyId=${largeId}`),
    ]).toEqual([2, 0, 1]);
    await api.requestOrThrow('POST', `${endpoint}/suspend`);
    expect(await client.post(`${WEBHOOK}/reativar`)).toMatchObject(
      createProblemMatcher(403, 'endpoint_suspended'),
    );
  });

  test('allows each app 120 authenticated requests in any minute', async () => {
    const { path, client } = await createApp();
    const invalidClient = api.as({
      ...(await api.requestOrThrow('GET', `${path}/credentials`)),
      clientSecret: 'wrong-secret',
    });
    const countSuccesses = async (caller: DocumentedApi, length: number) =>
      (await Promise.all(Array.from({ length }, () => caller.get(WEBHOOK)))).filter(
        ({ status }) => status === 200,
      ).length;
    expect(await countSuccesses(invalidClient, 10)).toBe(0);
    expect(await countSuccesses(client, 5)).toBe(5);
    stack.clock.advance(20_000);
    expect(await countSuccesses(client, 120)).toBe(115);

    const throttled = await client.get(WEBHOOK);
    expect(throttled).toMatchObject(createProblemMatcher(429, 'rate_limited'));
    expect(Number(throttled.headers.get('retry-after'))).toBeLessThanOrEqual(40);
    expect(await countSuccesses((await createApp()).client, 1)).toBe(1);
    stack.clock.advance(40_000);
    expect(await countSuccesses(client, 10)).toBe(5);
  });
});

describe('with two admin keys and a public URL', () => {
  const newer = 'a-newer-admin-key-0123456789abcdef';

  beforeAll(async () => {
    await stack.restart({
      settings: { AVISO_ADMIN_KEY: `${newer},${ADMIN_KEY}`, AVISO_PUBLIC_URL: 'https://hooks.example.com' },
    });
    await api.requestOrThrow('PUT', `${STANDARD}/tenants/linked`);
  });

  test.each([newer, ADMIN_KEY])('the key %s is accepted', async (key) => {
    expect((await api.as(key).get(`${STANDARD}/tenants/linked`)).status).toBe(200);
  });

  test('portal links use the public URL', async () => {
    const link = await api
      .as(newer)
      .requestOrThrow('POST', `${STANDARD}/tenants/linked/portal-links`, { role: 'viewer' });
    expect(link.url).toBe(`https://hooks.example.com/portal/#token=${link.token}`);
  });
});
