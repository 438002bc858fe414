import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import kafkajs from 'kafkajs';
import { parseBrokerAddress } from '#lib/config';
import { Kafka } from '#lib/kafka';
import { findFreePort, TcpProxy } from '#lib/local-servers';
import { Metrics } from '#lib/observability';
import { brokers, createUniqueName } from '../support/infrastructure.ts';
import { waitUntil } from '../support/wait-until.ts';
import { captureLog } from './capture-log.ts';
import { startCollector } from './collector.ts';
import { connectUpstream } from './upstream.ts';

const brokerPort = parseBrokerAddress(brokers[0])!.port;
const clients: Kafka[] = [];
const upstream = await connectUpstream();

afterAll(() => Promise.all([upstream.close(), ...clients.map((kafka) => kafka.close())]));

function createClient(options = {}) {
  const { log, entries } = captureLog();
  const kafka = new Kafka({ brokers, clientId: 'test', ...options }, log);
  clients.push(kafka);
  return { kafka, warnings: entries };
}

const createTopicSpec = () => ({ name: createUniqueName(), partitions: 2, retentionMs: 600_000 });

test.concurrent('a client started while Kafka is unreachable creates its topics once it is reachable', async () => {
  using proxy = await TcpProxy.start(await findFreePort());
  const { kafka, warnings } = createClient({ brokers: [`127.0.0.1:${proxy.port}`] });
  const spec = createTopicSpec();
  await kafka.start([spec]);
  expect(kafka.isConnected).toBe(false);

  proxy.setTarget(brokerPort);
  await waitUntil(() => kafka.getTopicStatus(spec.name) === 'ok');
  expect(kafka.isConnected).toBe(true);
  expect(warnings).toMatchObject([{ msg: 'Kafka is unreachable; retrying in the background' }]);
});

test.concurrent('a bootstrap broker that is down is skipped', async () => {
  const { kafka } = createClient({ brokers: [`127.0.0.1:${await findFreePort()}`, ...brokers] });
  await kafka.start([]);
  expect(kafka.isConnected).toBe(true);
});

test.concurrent('a bootstrap broker may have an IPv6 address', async () => {
  const { kafka } = createClient({ brokers: [`[::ffff:127.0.0.1]:${brokerPort}`] });
  const spec = createTopicSpec();
  await kafka.start([spec]);
  await kafka.send([{ topic: spec.name, value: 'a' }]);
  await using reader = startCollector(kafka, spec.name);
  expect(await reader.waitForValues(1)).toEqual(['a']);
});

test.concurrent('a broker without Fetch v11 fails the start', async () => {
  // The size, a correlation id, no error, one API (Fetch, versions 0 to 10), and no throttle.
  const apiVersionsResponse = Buffer.from(
    '00000014' + '00000000' + '0000' + '00000001' + '00010000000a' + '00000000',
    'hex',
  );
  await using server = createServer((socket) =>
    socket.on('error', () => {}).once('data', () => socket.write(apiVersionsResponse)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { kafka } = createClient({ brokers: [`127.0.0.1:${(server.address() as AddressInfo).port}`] });
  await expect(kafka.start([])).rejects.toThrow(/is not supported: .*version 10.*Kafka 2\.3 or later/);
});

test.concurrent('a configured replication factor above the broker count fails the start', async () => {
  const { kafka } = createClient({ replicationFactor: 2 });
  await expect(kafka.start([createTopicSpec()])).rejects.toThrow('KAFKA_REPLICATION_FACTOR is 2');
});

test.concurrent('a created topic has an explicit cleanup policy', async () => {
  const spec = createTopicSpec();
  await createClient().kafka.start([spec]);
  const { resources } = await upstream.admin.describeConfigs({
    includeSynonyms: false,
    resources: [
      { type: kafkajs.ConfigResourceTypes.TOPIC, name: spec.name, configNames: ['cleanup.policy'] },
    ],
  });
  expect(resources[0].configEntries).toMatchObject([
    { configValue: 'delete', configSource: kafkajs.ConfigSource.TOPIC_CONFIG },
  ]);
});

test.concurrent("an existing topic's replication factor is reported in a metric", async () => {
  const spec = { ...createTopicSpec(), name: await upstream.createTopic() };
  const { kafka } = createClient();
  const metrics = new Metrics();
  kafka.registerMetrics(metrics);
  await kafka.start([spec]);
  expect(await metrics.registry.metrics()).toContain(
    `aviso_kafka_topic_replication_factor{topic="${spec.name}"} 1`,
  );
});

test.concurrent.each([createUniqueName(), 'not a valid name'])(
  'a mistyped topic is skipped with one warning (%#)',
  async (mistyped) => {
    const { kafka, warnings } = createClient();
    const spec = createTopicSpec();
    await kafka.start([spec]);
    await kafka.send([{ topic: spec.name, value: 'a' }]);
    let elapsedSeconds = 0;
    await using reader = startCollector(kafka, spec.name, {
      topics: [mistyped, spec.name],
      onLag: () => (elapsedSeconds += 0.5),
    });
    expect(await reader.waitForValues(1)).toEqual(['a']);
    await waitUntil(() => elapsedSeconds > 4);
    expect(kafka.getTopicStatus(mistyped)).toBe('missing');
    expect(warnings).toMatchObject([{ topic: mistyped, status: 'missing' }]);
  },
);
