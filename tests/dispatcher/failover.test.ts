import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { service as dispatcherService } from '#app/dispatcher';
import { service as ingestService } from '#app/ingest';
import { startServices } from '#lib/bootstrap';
import { readSettings } from '#lib/config';
import { queryRows, startLocalPostgres, startLocalStandby, TcpProxy } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { SHARD_COUNT } from '#lib/wakeups';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const TENANTS = Array.from({ length: SHARD_COUNT }, (_, index) => `t${index}`);
const ROUND_COUNT = 5;
const resources = new AsyncDisposableStack();
let stack, receiver, standby;

const stopAfterAll = (server) => resources.adopt(server, () => server.stop());
const countRows = async ({ url }, from) =>
  Number((await queryRows(url, `SELECT count(*) FROM ${from}`))[0]!.count);
const getRequests = (phase) => receiver.getRequests().filter(({ json }) => json.data.phase === phase);
const countEvents = (phase) => new Set(getRequests(phase).map(({ json }) => json.data.name)).size;

/** Each round is a batch with another tenant order, so that a repeated `seq` would select another tenant's body. */
async function produceRounds(phase, tenants) {
  for (let round = 1; round <= ROUND_COUNT; round++) {
    const rotatedTenants = [...tenants.slice(round), ...tenants.slice(0, round)];
    const createEvent = (tenant) => ({
      type: 'thing.made',
      tenant,
      data: { tenant, phase, name: `${phase}-${round}-${tenant}` },
    });
    await stack.produce('standard', rotatedTenants.map(createEvent));
    await waitUntil(() => expect(countEvents(phase)).toBe(round * tenants.length));
  }
}

// Two replicas keep running while a standby that lacks the latest commits replaces the primary.
beforeAll(async () => {
  const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-test-'))).path;
  const primary = stopAfterAll(await startLocalPostgres({ dataDir: join(directory, 'primary') }));
  standby = stopAfterAll(await startLocalStandby(primary, { dataDir: join(directory, 'standby') }));
  const proxy = resources.use(await TcpProxy.start(primary.port));
  const contracts = [{ name: 'standard', extends: 'standard', timeout: '60s' }];
  stack = stopAfterAll(
    await startStack({ contracts, settings: { DATABASE_URL: proxy.rewriteUrl(primary.url) } }),
  );
  const options = { log: Log.create('silent') };
  stopAfterAll(
    await startServices(readSettings(stack.environment), [ingestService, dispatcherService], options),
  );
  receiver = stopAfterAll(await startReceiver());
  for (const tenant of [...TENANTS, 'rewound']) {
    await stack.createEndpoint('standard', tenant, { url: receiver.getUrl(`/${tenant}`) });
  }
  await waitUntil(
    async () => (await countRows(primary, '(SELECT DISTINCT owner FROM shard_leases) o')) === 2,
  );

  receiver.setResponses('/rewound', 'hang', 200);
  await stack.produce('standard', {
    type: 'thing.made',
    tenant: 'rewound',
    data: { tenant: 'rewound', name: 'rewound' },
  });
  const { response } = await receiver.takeNextRequest('/rewound');
  await standby.pauseReplication();
  response.end();
  await produceRounds('unreplicated', TENANTS);
  await waitUntil(async () => (await countRows(primary, 'queue')) === 0);

  await standby.promote();
  proxy.setTarget(standby.port);
  proxy.closeConnections();
  await produceRounds('promoted', TENANTS.toReversed());
}, 180_000);
afterAll(() => resources.disposeAsync(), 120_000);

test('a delivery whose result the standby lacks is sent again', async () => {
  expect(await receiver.waitForRequests(2, '/rewound')).toHaveLength(2);
});

test('events that the standby lacks are read from Kafka again', async () => {
  const expectedCount = 2 * ROUND_COUNT * TENANTS.length + 1;
  await waitUntil(async () => expect(await countRows(standby, 'delivery_log')).toBe(expectedCount));
});

test("no endpoint receives another tenant's body", () => {
  expect(receiver.getRequests().filter(({ path, json }) => path !== `/${json.data.tenant}`)).toEqual([]);
});

test('no webhook-id identifies two events', () => {
  const requestsById = Map.groupBy(receiver.getRequests(), ({ headers }) => headers['webhook-id']);
  const nameCounts = requestsById
    .values()
    .map((requests) => new Set(requests.map(({ json }) => json.data.name)).size);
  expect(new Set(nameCounts)).toEqual(new Set([1]));
});
