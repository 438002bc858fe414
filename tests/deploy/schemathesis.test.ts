import { once } from 'node:events';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, jest, test } from '@jest/globals';
import { DnsResolver } from '../../libs/http-client/src/dns-resolver.ts';
import { waitUntil } from '../support/wait-until.ts';
import { Program } from '../support/program.ts';
import { ADMIN_KEY, startStack } from '../support/stack.ts';

const resources = new AsyncDisposableStack();
afterAll(() => resources.disposeAsync());

// No generated URL is contacted: DNS is stubbed, and every connection goes to a proxy that rejects it.
jest.spyOn(DnsResolver.prototype, 'resolveHost').mockResolvedValue(['127.0.0.1']);
const proxy = resources.use(createServer());
proxy.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
await once(proxy.listen(0, '127.0.0.1'), 'listening');
const settings = { AVISO_EGRESS_PROXY: `http://127.0.0.1:${proxy.address().port}` };

const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-schemathesis-')));
const stack = resources.adopt(await startStack({ settings }), (stack) => stack.stop());
const { api } = stack;
const url = 'https://receiver.test/';

const waitForFirstDelivery = (endpoint) =>
  waitUntil(
    async () => (await api.requestOrThrow('GET', `/v1/endpoints/${endpoint.id}/deliveries`)).items[0].id,
  );

async function installApp(name) {
  const path = `/v1/contracts/botzetta/apps/${name}`;
  const app = await api.requestOrThrow('PUT', path, { sandboxTenant: '88' });
  const endpoint = await api.requestOrThrow('POST', `${path}/endpoints`, { url });
  await api.requestOrThrow('PUT', `${path}/draft`, {
    eventTypes: ['ticket.aberto'],
    scopes: ['tickets:ler'],
  });
  await api.requestOrThrow('POST', `${path}/versions`);
  await api.requestOrThrow('PUT', `${path}/installations/88`, { scopes: ['tickets:ler'] });
  return { ...app, delivery: await waitForFirstDelivery(endpoint) };
}

await api.requestOrThrow('PUT', '/v1/contracts/botzetta/tenants/88', {});
await installApp('changed');
const caller = await installApp('caller');
const endpoint = await stack.createEndpoint('standard', '88', { url });
await stack.produce('standard', [{ type: 'order.paid', tenant: '88', data: {} }, 'not JSON']);
const delivery = await waitForFirstDelivery(endpoint);

// Each DELETE operation has its own resource.
await installApp('deleted');
await installApp('uninstalled');
const deletedEndpoint = await stack.createEndpoint('standard', '88', { url });
await api.requestOrThrow('PUT', '/v1/contracts/standard/tenants/deleted', {});

const renderOperation = (pattern, ids, headers) => `
[[operations]]
include-name-regex = "${pattern}"
parameters = { ${Object.entries(ids)
  .map(([name, id]) => `"path.${name}" = "${String(id)}"`)
  .join(', ')} }
${headers}`;
const bearer = `headers = { Authorization = "Bearer ${ADMIN_KEY}" }`;
const basic = `headers = { Authorization = "Basic ${btoa(`${caller.clientId}:${caller.clientSecret}`)}" }`;

/** Existing ids avoid 404s. The id of a tenant that a PUT creates is generated. The first match applies. */
const CONFIG = [
  renderOperation('DELETE .*/endpoints/', { id: deletedEndpoint.id }, bearer),
  renderOperation(
    'DELETE .*/installations/',
    { contract: 'botzetta', app: 'uninstalled', tenant: 88 },
    bearer,
  ),
  renderOperation('DELETE .*/apps/[^/]*$', { contract: 'botzetta', app: 'deleted' }, bearer),
  renderOperation('DELETE .*/tenants/[^/]*$', { contract: 'standard', tenant: 'deleted' }, bearer),
  renderOperation(' /plataforma/', { id: caller.delivery }, basic),
  renderOperation(' /v1/deliveries/', { id: delivery }, bearer),
  renderOperation(' /v1/endpoints/', { id: endpoint.id }, bearer),
  renderOperation('/apps', { contract: 'botzetta', app: 'changed', tenant: 88 }, bearer),
  renderOperation('/tenants/.*/', { contract: 'standard', tenant: 88 }, bearer),
  renderOperation(' /v1/', { contract: 'standard' }, bearer),
].join('');
await writeFile(join(directory.path, 'schemathesis.toml'), CONFIG);

const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];

test('every response to Schemathesis conforms to the OpenAPI document', async () => {
  const options = [
    `--checks=${CHECKS.join()}`,
    '--phases=examples,coverage,fuzzing',
    '--seed=1',
    '--max-examples=10',
    '--no-shrink',
    '--no-color',
    '--suppress-health-check=all',
    '--generation-database=none',
  ];
  const report = await new Program('schemathesis', ['run', `${api.url}/openapi.json`, ...options], {
    cwd: directory.path,
  }).waitForSuccess();

  // Only deleted resources may always return 404.
  const notFound = /Missing test data.*?💡/s.exec(report)?.[0] ?? '';
  expect(notFound.match(/- (GET|POST|PUT|PATCH) .*/g)).toBeNull();
  expect(report).not.toMatch(/Authentication failed|Missing authentication/);
  expect((await api.get(`/v1/endpoints/${deletedEndpoint.id}`)).status).toBe(404);
});
