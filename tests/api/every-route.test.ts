// The routes come from the OpenAPI document, so a new one fails here until it has its row.
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import type { Credential } from '../support/api.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { ADMIN_KEY, PUBLISH_KEY, type Stack, startStack } from '../support/stack.ts';
import { DocumentedApi, createProblemMatcher, type Route, STANDARD } from './documented-api.ts';

// A test here makes hundreds of requests.
jest.setTimeout(180_000);

const OPERATOR = ['operator'];
const ADMINS = [...OPERATOR, 'admin'];
const READERS = [...ADMINS, 'viewer'];

/** The roles that may call each operation on their own resources. */
const ALLOWED_ROLES = Object.fromEntries(
  Object.entries({
    publishEvents: [...OPERATOR, 'publisher'],
    [`listRejectedEvents retryRejectedEvents dismissRejectedEvents listTenants putTenant getTenant deleteTenant listApps putApp getApp
      deleteApp listInstallations putInstallation getInstallation deleteInstallation createTenantPortalLink
      createAppPortalLink revokeTenantPortalLinks revokeAppPortalLinks suspendEndpoint listEndpoints listBacklogs getIngestion`]:
      OPERATOR,
    [`createTenantEndpoint createAppEndpoint changeEndpoint deleteEndpoint pauseEndpoint resumeEndpoint rotateSecret
      testEndpoint replayDeliveries resendDelivery rotateClientSecret putDraft publishVersion`]: ADMINS,
    [`getSession listContracts getContract listEventTypes tryFilter listTenantEndpoints listAppEndpoints getEndpoint
      listDeliveries getDelivery getActivity getOwed getJob getAppCredentials getDraft listVersions`]:
      READERS,
    'getWebhook listEntregas resendEntrega reactivateWebhook': ['client'],
  }).flatMap(([ids, roles]) => ids.split(/\s+/).map((id) => [id, roles])),
);

const CONTRACT = '/v1/contracts/both';

let stack: Stack;
let api: DocumentedApi;
let receiver: Receiver;

beforeAll(async () => {
  const both = { name: 'both', extends: 'standard', apps: { api: true } };
  stack = await startStack({ contracts: [both, 'standard'], services: ['admin-api'] });
  api = await DocumentedApi.create(stack);
  receiver = await startReceiver();
});

afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

/** A tenant and an app of one name, of which `kind` has an endpoint with a delivery, and portal tokens. */
async function createOwner(kind: string, name = createUniqueName(), contract = CONTRACT) {
  await api.requestOrThrow('PUT', `${contract}/tenants/${name}`);
  const client = await api.requestOrThrow('PUT', `${contract}/apps/${name}`, { sandboxTenant: name });
  await api.requestOrThrow('PUT', `${contract}/apps/${name}/draft`, { eventTypes: ['*'], scopes: [] });
  await api.requestOrThrow('POST', `${contract}/apps/${name}/versions`);
  await api.requestOrThrow('PUT', `${contract}/apps/${name}/installations/${name}`, { scopes: [] });
  const path = `${contract}/${kind}s/${name}`;
  const endpoint = await api.requestOrThrow('POST', `${path}/endpoints`, { url: receiver.getUrl() });
  await api.requestOrThrow('POST', `${contract}/events`, { type: 'a', tenant: name, data: {} });
  const [delivery] = (await api.requestOrThrow('GET', `/v1/endpoints/${endpoint.id}/deliveries`)).items;
  const job = await api.requestOrThrow('POST', `/v1/endpoints/${endpoint.id}/replay`, {
    since: '2020-01-01T00:00:00Z',
  });
  const createToken = async (role: string) =>
    (await api.requestOrThrow('POST', `${path}/portal-links`, { role })).token;
  return {
    name,
    path,
    endpoint,
    delivery,
    job,
    client,
    admin: await createToken('admin'),
    viewer: await createToken('viewer'),
  };
}

type Owner = Awaited<ReturnType<typeof createOwner>>;

function buildPath({ path }: Route, owner: Owner, replaced: Record<string, string> = {}): string {
  const { id } = { endpoints: owner.endpoint, jobs: owner.job }[path.split('/')[2]!] ?? owner.delivery;
  const values = { contract: 'both', tenant: owner.name, app: owner.name, id, ...replaced };
  return path.replace(/\{(\w+)\}/g, (_, name: keyof typeof values) => values[name]);
}

function buildBody({ id }: Route): object | undefined {
  const bodies: Record<string, object> = {
    publishEvents: { type: 'a', tenant: 'nobody', data: {} },
    createTenantEndpoint: { url: receiver.getUrl() },
    createAppEndpoint: { url: receiver.getUrl() },
    tryFilter: { filter: 'true', type: 'a' },
    replayDeliveries: { since: '2020-01-01T00:00:00Z' },
    dismissRejectedEvents: { code: 'gone' },
    putDraft: { eventTypes: [], scopes: [] },
    putInstallation: { scopes: [] },
    createTenantPortalLink: { role: 'admin' },
    createAppPortalLink: { role: 'admin' },
  };
  return bodies[id];
}

const callRoute = (route: Route, owner: Owner, credential: Credential) =>
  api.as(credential).request(route.method, buildPath(route, owner), buildBody(route));

test('the table has every route of the document', () => {
  expect(api.routes.map(({ id }) => id).sort()).toEqual(Object.keys(ALLOWED_ROLES).sort());
});

describe.each(['tenant', 'app'])('where the owner is the %s', (kind) => {
  const otherKind = kind === 'app' ? 'tenant' : 'app';
  const getRoutes = () =>
    api.routes.filter(
      ({ path }) => !path.includes(`{contract}/${otherKind}s`) && (kind === 'app' || path.startsWith('/v1')),
    );

  test('every route rejects each unauthorized credential', async () => {
    const owner = await createOwner(kind);
    const otherOwners = {
      'another owner': await createOwner(kind),
      [`the ${otherKind} of the same name`]: {
        admin: (
          await api.requestOrThrow('POST', `${CONTRACT}/${otherKind}s/${owner.name}/portal-links`, {
            role: 'admin',
          })
        ).token,
      },
      'the same name under another contract': await createOwner(kind, owner.name, STANDARD),
    };
    const responses: string[] = [];
    const expected: string[] = [];
    const expectStatus = async (route: Route, callerName: string, credential: Credential, status: number) => {
      responses.push(`${route.id} as ${callerName}: ${(await callRoute(route, owner, credential)).status}`);
      expected.push(`${route.id} as ${callerName}: ${status}`);
    };

    for (const route of getRoutes()) {
      const allowed = ALLOWED_ROLES[route.id]!;
      const forApps = allowed.includes('client');
      await expectStatus(route, 'nobody', null, 401);
      await expectStatus(route, 'a wrong key', `${ADMIN_KEY}x`, 401);
      await expectStatus(route, 'a wrong token', `${owner.admin}0`, 401);
      await expectStatus(route, 'a wrong secret', { ...owner.client, clientSecret: 'wrong-secret' }, 401);
      const credentialsByRole = {
        operator: ADMIN_KEY,
        publisher: PUBLISH_KEY,
        admin: owner.admin,
        viewer: owner.viewer,
        client: owner.client,
      };
      for (const [role, credential] of Object.entries(credentialsByRole)) {
        if (!allowed.includes(role))
          await expectStatus(route, role, credential, forApps || role === 'client' ? 401 : 403);
      }

      for (const [callerName, otherOwner] of Object.entries(otherOwners)) {
        const hasOwnerParameter = /\{(tenant|app|id)\}/.test(route.path);
        const hasContractParameter = route.path.includes('{contract}') && callerName.includes('contract');
        if (forApps) {
          if (hasOwnerParameter && 'client' in otherOwner)
            await expectStatus(
              route,
              callerName,
              otherOwner.client,
              callerName.includes('contract') ? 401 : 404,
            );
        } else if (!allowed.includes('admin')) await expectStatus(route, callerName, otherOwner.admin, 403);
        else if (hasOwnerParameter || hasContractParameter)
          await expectStatus(route, callerName, otherOwner.admin, 404);
      }
    }
    expect(responses).toEqual(expected);
  });

  test('every route accepts each authorized credential', async () => {
    let owner = await createOwner(kind);
    const failures = [];
    for (const route of getRoutes()) {
      for (const role of ALLOWED_ROLES[route.id]!) {
        const credentials = { ...owner, operator: ADMIN_KEY, publisher: PUBLISH_KEY };
        const { status, text } = await callRoute(route, owner, credentials[role as keyof typeof credentials]);
        if (status >= 300) failures.push(`${route.id} as ${role}: ${text}`);
        if (/^(delete|revoke|suspend|rotateClient)/.test(route.id)) owner = await createOwner(kind);
      }
    }
    expect(failures).toEqual([]);
  });
});

describe('invalid input', () => {
  const TEXTS = ['a\0b', 'a\r\nb', '🎉', "';--%_\\", '9'.repeat(30), 'x'.repeat(3000), '__proto__'];
  const VALUES = [
    ...TEXTS,
    '\ud800',
    '',
    -1,
    0.5,
    2 ** 31,
    1e300,
    null,
    true,
    [],
    {},
    '9999-12-31T23:59:59-23:59',
    '0000-01-01T00:00:00Z',
  ];
  let owner: Owner;

  beforeAll(async () => {
    owner = await createOwner('app');
  });

  /** Each request must succeed, or be rejected with a 4xx that names the field. */
  async function findUnexpectedResponse(route: Route, field: string, path: string, body?: unknown) {
    const credential = route.path.startsWith('/v1') ? ADMIN_KEY : owner.client;
    if (credential !== ADMIN_KEY) stack.clock.advance(1000);
    const { status, text } = await api.as(credential).request(route.method, path, body);
    const isExpected = status < 300 || status === 404 || (status < 500 && text.includes(field));
    return isExpected
      ? []
      : [`${route.id} ${field} ${path.slice(-60)} ${JSON.stringify(body)?.slice(0, 99)}: ${text}`];
  }

  test('in a path or query never causes an unexplained error', async () => {
    const failures = [];
    const testedParsers = new Set<string>();
    for (const route of api.routes) {
      for (const { name, in: location } of route.operation.parameters) {
        // Routes that share the start of a path share the code that reads its parameters.
        const parser =
          location === 'path' ? `${route.path.split(`{${name}}`)[0]}${name}` : `${route.id} ${name}`;
        if (testedParsers.has(parser) && !route.id.startsWith('put')) continue;
        testedParsers.add(parser);
        for (const text of TEXTS.map(encodeURIComponent)) {
          const path =
            location === 'path'
              ? buildPath(route, owner, { [name]: text })
              : `${buildPath(route, owner)}?${name}=${text}`;
          const body = route.id === 'putApp' ? { sandboxTenant: '1' } : buildBody(route);
          failures.push(...(await findUnexpectedResponse(route, name, path, body)));
        }
      }
    }
    expect(failures).toEqual([]);
  });

  test('in a body field never causes an unexplained error', async () => {
    const { schemas } = (await stack.api.get('/openapi.json')).body.components;
    const failures = [];
    // The routes that make endpoints share their fields and checks with the one that changes them.
    for (const route of api.routes.filter(
      ({ id, operation }) => operation.requestBody && !/^create.*Endpoint/.test(id),
    )) {
      const { schema } = route.operation.requestBody.content['application/json'];
      const { properties } = schemas[(schema.anyOf?.[0] ?? schema).$ref.split('/').at(-1)];
      for (const [field, definition] of Object.entries(properties)) {
        const isList = JSON.stringify(definition).includes('"array"');
        for (const value of VALUES) {
          const body = { ...buildBody(route), [field]: isList ? [value] : value };
          failures.push(...(await findUnexpectedResponse(route, field, buildPath(route, owner), body)));
        }
      }
    }
    expect(failures).toEqual([]);
  });

  test('unknown fields and parameters are rejected with their name', async () => {
    expect(await api.put(`${CONTRACT}/tenants/1`, { entitle: false })).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'entitle'),
    );
    expect(await api.get(`${CONTRACT}/tenants?limt=1`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'limt'),
    );
  });

  test.each(['body', 'query'])('every action rejects an unknown field in its %s', async (location) => {
    // An event may carry CloudEvents extension attributes.
    const actions = api.routes.filter(
      ({ id, method }) => method !== 'GET' && (id !== 'publishEvents' || location === 'query'),
    );
    const responses = {};
    owner = await createOwner('app');
    for (const route of actions) {
      const credential = route.path.startsWith('/v1') ? ADMIN_KEY : owner.client;
      const path = buildPath(route, owner) + (location === 'query' ? '?unknownField=1' : '');
      const body = location === 'body' ? { ...buildBody(route), unknownField: 1 } : buildBody(route);
      const response = await api.as(credential).request(route.method, path, body);
      responses[route.id] = [
        response.status,
        response.body?.errors?.some(({ field }) => field === 'unknownField'),
      ];
    }
    expect(responses).toEqual(Object.fromEntries(actions.map(({ id }) => [id, [422, true]])));
  });

  test('an action without fields accepts an empty object', async () => {
    expect((await api.post(`/v1/deliveries/${owner.delivery.id}/resend`, {})).status).toBe(202);
  });

  test('malformed requests are rejected with a specific code', async () => {
    const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    const tenant = `${CONTRACT}/tenants/1`;
    expect(await api.put(tenant, `{"name":"${'x'.repeat(262_144)}"}`)).toMatchObject(
      createProblemMatcher(413, 'request_too_large'),
    );
    expect(await api.put(tenant, `{"name":${deep}}`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'name'),
    );
    expect(
      await api.post(`${CONTRACT}/filters/try`, `{"filter":"true","type":"a","data":${deep}}`),
    ).toMatchObject(createProblemMatcher(422, 'too_deep'));
    expect(await api.post(`${CONTRACT}/filters/try`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field'),
    );
    expect(await api.put(tenant, '{"name":')).toMatchObject(createProblemMatcher(400, 'invalid_json'));
    expect(await api.put(tenant, Buffer.from('{"name":"\xe3"}', 'latin1'))).toMatchObject(
      createProblemMatcher(400, 'invalid_json'),
    );
    expect(await api.put(tenant, 'null')).toMatchObject(createProblemMatcher(422, 'invalid_field', 'body'));
    expect(await api.get('/v1/endpoints/%ff')).toMatchObject(createProblemMatcher(400, 'bad_request'));
  });

  test('a body is parsed regardless of its content type, BOM and whitespace', async () => {
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    const response = await api.request(
      'PUT',
      `${CONTRACT}/tenants/typed`,
      '\ufeff{\r\n "name": "São"\r\n}\r\n',
      form,
    );
    expect(response.body.name).toBe('São');
  });

  test('an empty body is treated as an empty object', async () => {
    await api.requestOrThrow('PUT', `${CONTRACT}/tenants/empty`);
    expect((await api.put(`${CONTRACT}/tenants/empty`, '')).status).toBe(200);
  });
});

test('an unknown route gets a 404 with problem details', async () => {
  expect(await stack.api.get('/v1/nothing')).toMatchObject(createProblemMatcher(404, 'not_found'));
});

test('an unsupported method gets a 405 with an Allow header', async () => {
  const response = await stack.api.post(`${CONTRACT}/tenants/1?x=1`, '{');
  expect(response).toMatchObject(createProblemMatcher(405, 'method_not_allowed'));
  expect(response.headers.get('allow')).toBe('GET, PUT, DELETE');
});

test('the document and its page are served anonymously from this server', async () => {
  const anonymous = stack.api.as(null);
  expect((await anonymous.get('/openapi.json')).body.openapi).toBe('3.1.0');
  const files = [...(await anonymous.get('/docs')).text.matchAll(/(?:src|href)=["']([^"']+)/g)].map(
    ([, file]) => file!,
  );
  expect(files.length).toBeGreaterThan(2);
  for (const file of files) {
    expect(file).toMatch(/^\.\/docs\//);
    expect((await anonymous.get(file.slice(1))).status).toBe(200);
  }
});

test('requests are counted by route template', async () => {
  const owner = await createOwner('app');
  await api.as(owner.admin).get(`/v1/endpoints/${owner.endpoint.id}`);
  const labels = { method: 'GET', route: '/v1/endpoints/:id', status: '200' };
  expect(await stack.readMetric('aviso_api_request_duration_seconds_count', labels)).toBeGreaterThan(0);
  expect((await stack.readMetrics()).includes(owner.endpoint.id)).toBe(false);
});

test('no credential appears in logs, metrics or tables', async () => {
  const owner = await createOwner('app');
  await api.as(owner.admin).get(`/v1/endpoints/${owner.endpoint.id}`);
  const tables = await Promise.all(
    ['apps', 'endpoints', 'portal_tokens'].map((table) => stack.runSql(`TABLE ${table}`)),
  );
  const storedText = JSON.stringify([stack.logs, await stack.readMetrics(), tables]);
  for (const secret of [ADMIN_KEY, owner.admin, owner.client.clientSecret, owner.endpoint.secret]) {
    expect(storedText.includes(secret)).toBe(false);
  }
});

test('no request in this file logged an error', () => {
  expect(stack.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
