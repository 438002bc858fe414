import { afterAll, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { startServices } from '#lib/bootstrap';
import { readSettings } from '#lib/config';
import { Log, Metrics, Readiness } from '#lib/observability';
import { loadService, SERVICE_NAMES } from '../../apps/cli/src/services.ts';
import { Api } from '../support/api.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const KEY_KINDS = ['ADMIN', 'PUBLISH', 'ENCRYPTION'];
const createKey = (generation, kind) => `${generation}-${kind}-key-`.padEnd(40, '0');
const createKeySettings = (...generations) =>
  Object.fromEntries(
    KEY_KINDS.map((kind) => [
      `AVISO_${kind}_KEY`,
      generations.map((generation) => createKey(generation, kind)).join(),
    ]),
  );

const receiver = await startReceiver();
const stack = await startStack({ contracts: ['standard'], services: [] });
const running = new Set();
afterAll(async () => {
  await Promise.all([...running].map(stopReplica));
  await Promise.all([stack.stop(), receiver.stop()]);
});

async function startReplica(...generations) {
  const settings = readSettings({
    ...stack.environment,
    ...createKeySettings(...generations),
    AVISO_PORT: '0',
  });
  const services = await Promise.all(SERVICE_NAMES.map(loadService));
  const replica = await startServices(settings, services, { clock: stack.clock, log: Log.create('silent') });
  running.add(replica);
  await waitUntil(async () => (await replica.get(Readiness).findUnmetConditions()).length === 0);
  return replica;
}

function stopReplica(replica) {
  running.delete(replica);
  return replica.stop();
}

const CONTRACT_ROUTE = '/v1/contracts/standard';
const EVENT = { type: 'order.paid', tenant: 'acme', data: {} };
const secrets = new Map();

/** Creates an endpoint and publishes an event through each replica. Every existing endpoint must receive it. */
async function expectReplicasToDeliver(generation) {
  for (const { url } of running) {
    const path = `/${secrets.size}`;
    const admin = new Api(url, createKey(generation, 'ADMIN'));
    await admin.requestOrThrow('PUT', `${CONTRACT_ROUTE}/tenants/acme`, {});
    secrets.set(
      path,
      (
        await admin.requestOrThrow('POST', `${CONTRACT_ROUTE}/tenants/acme/endpoints`, {
          url: receiver.getUrl(path),
        })
      ).secret,
    );
    await admin
      .as(createKey(generation, 'PUBLISH'))
      .requestOrThrow('POST', `${CONTRACT_ROUTE}/events`, EVENT);
    for (const [path, secret] of secrets) {
      const { body, headers } = await receiver.takeNextRequest(path);
      expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: EVENT.type });
    }
  }
}

async function rollOutKeys(generations, clientGeneration) {
  const [previous] = running;
  const next = await startReplica(...generations);
  await expectReplicasToDeliver(clientGeneration);
  await stopReplica(previous);
  return next;
}

test('the steps of docs/operations.md replace all three keys while a replica is always serving', async () => {
  await startReplica('old');
  await expectReplicasToDeliver('old');
  await rollOutKeys(['old', 'new'], 'old');
  const replica = await rollOutKeys(['new', 'old'], 'new');

  await expect(startReplica('new')).rejects.toThrow(/AVISO_ENCRYPTION_KEY lacks the key/);
  stack.clock.advance(30_000);
  await waitUntil(async () =>
    (await replica.get(Metrics).registry.metrics()).includes('\naviso_secrets_to_reseal 0\n'),
  );

  const { url } = await rollOutKeys(['new'], 'new');
  await expectReplicasToDeliver('new');
  expect((await new Api(url, createKey('old', 'ADMIN')).get('/v1/contracts')).status).toBe(401);
  expect(
    (await new Api(url, createKey('old', 'PUBLISH')).post(`${CONTRACT_ROUTE}/events`, EVENT)).status,
  ).toBe(401);
}, 120_000);
