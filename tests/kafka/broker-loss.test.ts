import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Kafka } from '#lib/kafka';
import { startLocalKafkaCluster } from '#lib/local-servers';
import { Log, Metrics } from '#lib/observability';
import { SHARD_COUNT } from '#lib/wakeups';
import { defineContracts, defineTenant, getTopicIngestion } from '../ingest/fixture.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import { startCollector } from './collector.ts';
import { connectUpstream } from './upstream.ts';

const PARTITIONS = [0, 1, 2];
const TENANTS = Array.from({ length: SHARD_COUNT }, (_, index) => `t${index}`);
const SERVICES = ['dispatcher', 'dispatcher', 'admin-api'] as const;
const servers = new AsyncDisposableStack();
const clients = new AsyncDisposableStack();
const metrics = new Metrics();
let cluster: Awaited<ReturnType<typeof startLocalKafkaCluster>>;
let kafka: Kafka;
let stack, receiver;
/** Consumers that were started while all brokers were up, with and without a group. */
let replicatedReaders: ReturnType<typeof startCollector>[];
let unreplicatedReaders: ReturnType<typeof startCollector>[];

const createSpec = (name: string) => ({ name, partitions: 3, retentionMs: 600_000 });
const createRecords = (topic: string, label: string, partitions = PARTITIONS) =>
  partitions.map((partition) => ({ topic, partition, value: `${label} ${partition}` }));
const startReaders = (topic: string) =>
  [{}, { groupId: null }].map((options) => clients.use(startCollector(kafka, topic, options)));

function expectValues(readers: ReturnType<typeof startCollector>[], values: string[]) {
  return waitUntil(() => {
    for (const reader of readers) expect(reader.getValues()).toEqual(expect.arrayContaining(values));
  });
}

/** Publishes one event for each shard, and returns the paths that received it. */
async function deliverToAllShards(attemptCount = 1) {
  const previousCount = receiver.getRequests().length;
  const events = TENANTS.map((tenant) => ({ type: 'thing.made', tenant, data: {} }));
  await stack.api.requestOrThrow('POST', '/v1/contracts/acme/events', events);
  const requests = await receiver.waitForRequests(previousCount + attemptCount * TENANTS.length);
  return new Set(requests.slice(previousCount).map(({ path }) => path));
}

async function startServices() {
  stack = await startStack({
    contracts: defineContracts(['events'], { retry: { delays: ['1s'], jitter: 0 } }),
    services: [...SERVICES, 'ingest'],
    separate: true,
    settings: { KAFKA_BROKERS: cluster.brokers.join() },
  });
  servers.defer(() => stack.stop());
  receiver = servers.adopt(await startReceiver(), (server) => server.stop());
  for (const tenant of TENANTS)
    await stack.createEndpoint('acme', tenant, { url: receiver.getUrl(`/${tenant}`) });
}

beforeAll(async () => {
  const dataDir = servers.use(await mkdtempDisposable(join(tmpdir(), 'aviso-cluster-'))).path;
  cluster = servers.use(await startLocalKafkaCluster({ dataDir }));
  kafka = new Kafka({ brokers: cluster.brokers, clientId: 'test' }, Log.create('silent'));
  clients.defer(() => kafka.close());
  kafka.registerMetrics(metrics);
  await kafka.connect();
  await kafka.ensureTopics([createSpec('replicated')]);
  const upstream = await connectUpstream(cluster.brokers);
  // Partition 0 exists only on the first broker.
  const replicaAssignment = PARTITIONS.map((partition) => ({ partition, replicas: [partition + 1] }));
  await upstream.admin.createTopics({
    waitForLeaders: false,
    topics: [
      { topic: 'unreplicated', replicaAssignment },
      { topic: 'events', replicaAssignment: [{ partition: 0, replicas: [1, 2, 3] }] },
    ],
  });
  await upstream.close();
  await kafka.send(createRecords('unreplicated', 'initial'));
  replicatedReaders = startReaders('replicated');
  unreplicatedReaders = startReaders('unreplicated');
  await startServices();
  await waitUntil(() =>
    [...replicatedReaders, ...unreplicatedReaders].every(({ consumer }) => consumer.ready),
  );
}, 240_000);

afterAll(async () => {
  await clients.disposeAsync();
  await servers.disposeAsync();
}, 120_000);

describe('with one broker of three down', () => {
  let tenant;

  beforeAll(async () => {
    // Ingest has read offset 0 without delivering it, and stored another timestamp, as for a record that was truncated.
    tenant = defineTenant(stack, receiver);
    await kafka.send([{ topic: 'events', value: tenant.createEvent('replacement') }]);
    await waitUntil(async () => (await getTopicIngestion(stack, 'events')).counts.unknown_tenant === 1);
    await stack.runSql('UPDATE ingest_positions SET last_record_timestamp = last_record_timestamp - 1');
    await tenant.createEndpoint();
    await cluster.nodes[0].kill();
  });

  test('every acknowledged record of a replicated topic is consumed while its leaders move', async () => {
    const records = createRecords('replicated', 'failover');
    await kafka.send(records, { timeoutMs: 40_000 });
    await expectValues(
      replicatedReaders,
      records.map(({ value }) => value),
    );
  });

  test('a running ingest detects that a new leader has another record at an offset that it read', async () => {
    await kafka.send([{ topic: 'events', value: tenant.createEvent('next') }], { timeoutMs: 40_000 });
    await tenant.expectReceived(['replacement', 'next']);
  });

  test('all shards are served', async () => {
    expect((await deliverToAllShards()).size).toBe(SHARD_COUNT);
  });

  test('a send that waits for an offline partition does not delay its other records', async () => {
    let isSettled = false;
    const sending = kafka.send(createRecords('unreplicated', 'outage'), { timeoutMs: 5000 });
    void Promise.allSettled([sending]).then(() => (isSettled = true));
    await expectValues(unreplicatedReaders.slice(1), ['outage 1', 'outage 2']);
    expect(isSettled).toBe(false);
    await expect(sending).rejects.toThrow('no leader for partition 0');
  });

  test('running and new group consumers read the partitions that have a leader', async () => {
    unreplicatedReaders.push(clients.use(startCollector(kafka, 'unreplicated')));
    await kafka.send(createRecords('unreplicated', 'partial', [1, 2]));
    await expectValues(unreplicatedReaders, ['partial 1', 'partial 2']);
  });

  test('a record hinted at an offline partition goes to another partition', async () => {
    await kafka.send([{ topic: 'unreplicated', partitionHint: 0, value: 'hinted' }]);
    await expectValues(unreplicatedReaders, ['hinted']);
  });

  test('a client starts although one of its topics has an offline partition', async () => {
    const restarted = new Kafka({ brokers: cluster.brokers, clientId: 'test' }, Log.create('silent'));
    clients.defer(() => restarted.close());
    await restarted.start([createSpec('unreplicated')]);
    expect(restarted.isConnected).toBe(true);
  });

  test('a new topic still gets three replicas', async () => {
    await kafka.ensureTopics([createSpec('created')]);
    expect(await metrics.registry.metrics()).toContain('replication_factor{topic="created"} 3');
  });

  test('the offline partition is reported in a metric', async () => {
    expect(await metrics.registry.metrics()).toContain('offline_partitions{topic="unreplicated"} 1');
  });
});

test('consumers resume an offline partition when its broker returns', async () => {
  await cluster.nodes[0].start();
  await kafka.send(createRecords('unreplicated', 'recovered', [0]), { timeoutMs: 40_000 });
  await expectValues(unreplicatedReaders, ['recovered 0']);
}, 120_000);

describe('with all brokers down', () => {
  beforeAll(async () => {
    await clients.disposeAsync();
    await cluster.kill();
  });

  test('first attempts and retries are sent', async () => {
    for (const tenant of TENANTS) receiver.setResponses(`/${tenant}`, 500, 200);
    expect((await deliverToAllShards(2)).size).toBe(SHARD_COUNT);
  });

  test('restarted dispatchers become ready and send', async () => {
    await stack.restart({ services: SERVICES });
    expect((await deliverToAllShards()).size).toBe(SHARD_COUNT);
  });
});
