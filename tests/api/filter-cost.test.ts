import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createUniqueName } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { DocumentedApi, STANDARD } from './documented-api.ts';

const EXPENSIVE_FILTER = 'data.a.exists(x, data.a.exists(y, data.a.exists(z, x + y == z)))';

let stack;
let api;
let receiver;

beforeAll(async () => {
  [stack, receiver] = await Promise.all([startStack({ services: ['admin-api'] }), startReceiver()]);
  api = await DocumentedApi.create(stack);
});

afterAll(() => Promise.all([receiver.stop(), stack.stop()]));

async function createOwner(collection = 'tenants') {
  const path = `${STANDARD}/${collection}/${createUniqueName()}`;
  const sandboxTenant = createUniqueName();
  await api.requestOrThrow('PUT', `${STANDARD}/tenants/${sandboxTenant}`);
  await api.requestOrThrow('PUT', path, collection === 'apps' ? { name: 'App', sandboxTenant } : {});
  return path;
}

const createEndpoints = (owner, count, filter) =>
  Promise.all(
    Array.from({ length: count }, () =>
      api.request('POST', `${owner}/endpoints`, { url: receiver.getUrl('/'), filter }),
    ),
  );
const saveFilter = ({ body }, filter) => api.request('PATCH', `/v1/endpoints/${body.id}`, { filter });
const getStatuses = (responses) => responses.map(({ status }) => status).toSorted((a, b) => a - b);

test.each(['tenants', 'apps'])(
  'concurrent creations stay within the total filter cost of %s',
  async (collection) => {
    const responses = await createEndpoints(await createOwner(collection), 7, EXPENSIVE_FILTER);
    expect(getStatuses(responses)).toEqual([201, 201, 201, 201, 201, 422, 422]);
    expect(responses.find(({ status }) => status === 422).body).toMatchObject({
      code: 'invalid_filter',
      errors: [{ field: 'filter', message: expect.stringContaining('the limit is 50000') }],
    });
  },
);

test('concurrent updates stay within the total filter cost', async () => {
  const endpoints = await createEndpoints(await createOwner(), 7, null);
  const responses = await Promise.all(endpoints.map((endpoint) => saveFilter(endpoint, EXPENSIVE_FILTER)));
  expect(getStatuses(responses)).toEqual([200, 200, 200, 200, 200, 422, 422]);
});

test('an owner over the limit can save a filter that costs no more than the stored one', async () => {
  const endpoints = await createEndpoints(await createOwner(), 7, null);
  const ids = endpoints.map(({ body }) => body.id);
  await stack.runSql('UPDATE endpoints SET filter = $1 WHERE id = ANY($2)', [EXPENSIVE_FILTER, ids]);
  expect((await saveFilter(endpoints[0], EXPENSIVE_FILTER)).status).toBe(200);
  expect((await saveFilter(endpoints[0], 'data.branch == 3')).status).toBe(200);
});
