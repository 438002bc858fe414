import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import kafkajs from 'kafkajs';
import { readSettings, SetupError } from '#lib/config';
import { createKafkaOptions, Kafka, type KafkaOptions } from '#lib/kafka';
import { findFreePort, type LocalKafka, startLocalKafka, TcpProxy } from '#lib/local-servers';
import { Log, Readiness } from '#lib/observability';
import { BASE, defineContracts, defineTenant, SERVICES } from '../ingest/fixture.ts';
import { type Authority, createAuthority } from '../support/certificates.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import { captureLog } from './capture-log.ts';
import { startCollector } from './collector.ts';
import { startCorruptingProxy } from './corrupting-proxy.ts';
import { setClientQuota } from './quotas.ts';
import { CLIENT_SECRET, startTokenServer } from './token-server.ts';

const JAAS = 'org.apache.kafka.common.security';
const ports = { SASL: 0, MUTUAL: 0, PROXIED: 0, CORRUPTED: 0 };
const CORRUPTED_EVENT_ID = 'corrupted-in-transit';
const clients: Kafka[] = [];
let dataDirectory: string;
let authority: Authority;
let broker: LocalKafka;
let proxy: TcpProxy;
let corruptingProxy;

beforeAll(async () => {
  dataDirectory = await mkdtemp(join(tmpdir(), 'aviso-broker-'));
  for (const name of Object.keys(ports)) ports[name] = await findFreePort();
  proxy = await TcpProxy.start(ports.PROXIED);
  corruptingProxy = await startCorruptingProxy(ports.CORRUPTED, CORRUPTED_EVENT_ID);
  authority = await createAuthority();
  const { cert, key } = await authority.server();
  await writeFile(join(dataDirectory, 'server.pem'), key + cert);
  await writeFile(join(dataDirectory, 'ca.pem'), authority.ca);
  const formatListeners = (portsByName) =>
    Object.entries<number>(portsByName)
      .map(([name, port]) => `${name}://127.0.0.1:${port}`)
      .join();
  broker = await startLocalKafka({
    dataDir: dataDirectory,
    formatArguments: [256, 512].flatMap((bits) => [
      '--add-scram',
      `SCRAM-SHA-${bits}=[name=aviso,password=right]`,
    ]),
    properties: {
      listeners: formatListeners(ports),
      'advertised.listeners': formatListeners({
        ...ports,
        PROXIED: proxy.port,
        CORRUPTED: corruptingProxy.port,
      }),
      'listener.security.protocol.map': 'SASL:SASL_SSL,MUTUAL:SSL,PROXIED:PLAINTEXT,CORRUPTED:SASL_PLAINTEXT',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': 'server.pem',
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': 'ca.pem',
      'listener.name.mutual.ssl.client.auth': 'required',
      // Clients re-authenticate 10 s before expiry, so this makes them do so every 1.5 s.
      'connections.max.reauth.ms': 11_500,
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
      'listener.name.sasl.oauthbearer.sasl.jaas.config': `${JAAS}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="kafka";`,
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'allow.everyone.if.no.acl.found': true,
      'super.users': 'User:ANONYMOUS',
      'listener.name.sasl.plain.sasl.jaas.config': `${JAAS}.plain.PlainLoginModule required user_aviso="right";`,
      'listener.name.corrupted.sasl.enabled.mechanisms': 'PLAIN',
      'listener.name.corrupted.plain.sasl.jaas.config': `${JAAS}.plain.PlainLoginModule required user_aviso="right";`,
      'listener.name.sasl.scram-sha-256.sasl.jaas.config': `${JAAS}.scram.ScramLoginModule required;`,
      'listener.name.sasl.scram-sha-512.sasl.jaas.config': `${JAAS}.scram.ScramLoginModule required;`,
    },
  });
}, 120_000);

afterAll(async () => {
  await Promise.all(clients.map((kafka) => kafka.close()));
  proxy[Symbol.dispose]();
  corruptingProxy.close();
  await broker?.kill();
  await rm(dataDirectory, { recursive: true, force: true });
});

async function connect(
  port: number | string,
  options: Partial<KafkaOptions> = {},
  log = Log.create('silent'),
) {
  const brokers = [typeof port === 'number' ? `127.0.0.1:${port}` : port];
  const kafka = new Kafka({ brokers, clientId: 'test', ...options }, log);
  clients.push(kafka);
  await kafka.connect();
  return kafka;
}

async function createTopic(kafka: Kafka) {
  const name = createUniqueName();
  await kafka.ensureTopics([{ name, partitions: 2, retentionMs: 600_000 }]);
  return name;
}

async function withAdmin<Result>(operation: (admin: kafkajs.Admin) => Promise<Result>) {
  const admin = new kafkajs.Kafka({ brokers: broker.brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  await admin.connect();
  return operation(admin).finally(() => admin.disconnect());
}

async function listMemberIds(groupId: string) {
  const { groups } = await withAdmin((admin) => admin.describeGroups([groupId]));
  return groups[0].members.map((member) => member.memberId);
}

/** A topic that has any ACL denies whatever its ACLs do not allow. */
function allowTopicOperation(topic: string, principal: string, operation: kafkajs.AclOperationTypes) {
  const acl = {
    resourceType: kafkajs.AclResourceTypes.TOPIC,
    resourceName: topic,
    resourcePatternType: kafkajs.ResourcePatternTypes.LITERAL,
    permissionType: kafkajs.AclPermissionTypes.ALLOW,
    host: '*',
    principal,
    operation,
  };
  return withAdmin((admin) => admin.createAcls({ acl: [acl] }));
}

function createOAuthClient(tokenUrl: string, environment = {}) {
  const settings = readSettings({
    DATABASE_URL: 'postgres://unused',
    AVISO_ADMIN_KEY: 'k'.repeat(32),
    AVISO_ENCRYPTION_KEY: 'k'.repeat(32),
    KAFKA_BROKERS: `127.0.0.1:${ports.SASL}`,
    KAFKA_CA_FILE: join(dataDirectory, 'ca.pem'),
    KAFKA_SASL_MECHANISM: 'oauthbearer',
    KAFKA_OAUTH_TOKEN_URL: tokenUrl,
    KAFKA_OAUTH_CLIENT_ID: 'aviso',
    KAFKA_OAUTH_CLIENT_SECRET: CLIENT_SECRET,
    KAFKA_OAUTH_SCOPE: 'kafka',
    KAFKA_OAUTH_EXTENSIONS: 'logicalCluster=lkc-1,identityPoolId=pool-1',
    ...environment,
  });
  const kafka = new Kafka(createKafkaOptions(settings), Log.create('silent'));
  clients.push(kafka);
  return kafka;
}

/** Lasts long enough for the connections to re-authenticate. */
async function runRoundTrip(kafka: Kafka) {
  const topic = await createTopic(kafka);
  let elapsedSeconds = 0;
  await using reader = startCollector(kafka, topic, { onLag: () => elapsedSeconds++ });
  await kafka.send([{ topic, value: 'hello' }]);
  await waitUntil(() => elapsedSeconds > 2);
  await kafka.send([{ topic, value: 'hello' }]);
  expect(reader.assignments).toHaveLength(1);
  return await reader.waitForValues(2);
}

describe('connecting', () => {
  const mechanisms = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

  const createOptions = (mechanism, password) => ({
    tls: { ca: authority.ca },
    sasl: { mechanism, username: 'aviso', password },
  });

  test.concurrent.each(mechanisms)('succeeds over TLS with SASL %s', async (mechanism) => {
    expect(await runRoundTrip(await connect(ports.SASL, createOptions(mechanism, 'right')))).toEqual([
      'hello',
      'hello',
    ]);
  });

  test.concurrent.each(mechanisms)('reports a wrong %s password without quoting it', async (mechanism) => {
    const error = await connect(ports.SASL, createOptions(mechanism, 'not-this-one')).catch(
      (caught) => caught,
    );
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toContain('rejected the credentials');
    expect(error.message).not.toContain('not-this-one');
  });

  test.concurrent('succeeds with a client certificate', async () => {
    const tls = { ca: authority.ca, ...(await authority.client()) };
    expect(await runRoundTrip(await connect(ports.MUTUAL, { tls }))).toEqual(['hello', 'hello']);
  });

  test.concurrent('names the cause when it fails', async () => {
    const unusedPort = await findFreePort();
    await Promise.all([
      expect(connect(unusedPort)).rejects.toThrow(/is unreachable.*ECONNREFUSED/),
      expect(connect(ports.SASL, { tls: {} })).rejects.toThrow(/certificate/),
      expect(connect(ports.SASL)).rejects.toThrow(/TLS off/),
      expect(connect(ports.SASL, { tls: { ca: authority.ca } })).rejects.toThrow(/SASL off/),
      expect(connect('kafka://127.0.0.1:1')).rejects.toThrow(/must be host:port/),
    ]);
  });
});

describe('OAUTHBEARER', () => {
  test.concurrent('uses one token for all connections and re-authentications', async () => {
    using tokenServer = await startTokenServer();
    const kafka = createOAuthClient(tokenServer.url);
    await kafka.start([]);
    expect(await runRoundTrip(kafka)).toEqual(['hello', 'hello']);
    expect(tokenServer.issuedCount).toBe(1);
  });

  test.concurrent('re-authenticates with a new token before the previous one expires', async () => {
    using tokenServer = await startTokenServer(16);
    const kafka = createOAuthClient(tokenServer.url);
    await kafka.start([]);
    expect(await runRoundTrip(kafka)).toEqual(['hello', 'hello']);
    expect(tokenServer.issuedCount).toBeGreaterThan(1);
  });

  test.concurrent.each([
    ['client secret', { KAFKA_OAUTH_CLIENT_SECRET: 'wrong' }, /rejected the credentials: .*status 401$/],
    ['token', { KAFKA_OAUTH_SCOPE: 'other' }, /rejected the credentials: .*insufficient_scope/],
  ])('fails the start for a rejected %s', async (_subject, environment, expectedMessage) => {
    using tokenServer = await startTokenServer();
    await expect(createOAuthClient(tokenServer.url, environment).start([])).rejects.toThrow(expectedMessage);
  });

  test.concurrent('connects in the background after an outage of the token endpoint', async () => {
    using tokenServer = await startTokenServer();
    tokenServer.isAvailable = false;
    const kafka = createOAuthClient(tokenServer.url);
    await kafka.start([]);
    expect(kafka.isConnected).toBe(false);
    tokenServer.isAvailable = true;
    await waitUntil(() => kafka.isConnected);
  });

  test.concurrent('fails the start for an untrusted broker certificate', async () => {
    const kafka = createOAuthClient('http://127.0.0.1:1', { KAFKA_CA_FILE: '', KAFKA_TLS: 'true' });
    await expect(kafka.start([])).rejects.toThrow('failed the TLS certificate check');
  });
});

describe('a topic', () => {
  test.concurrent.each([
    ['Describe', 'User:other'],
    ['Read', 'User:aviso'],
  ])(
    'without %s permission is skipped with one warning until it is granted',
    async (_permission, principal) => {
      const superuser = await connect(broker.brokers[0]);
      const [denied, allowed] = await Promise.all([createTopic(superuser), createTopic(superuser)]);
      await allowTopicOperation(denied, principal, kafkajs.AclOperationTypes.DESCRIBE);
      await superuser.send([denied, allowed].map((topic) => ({ topic, value: topic })));

      const { log, entries } = captureLog();
      const sasl = { mechanism: 'plain', username: 'aviso', password: 'right' } as const;
      const kafka = await connect(ports.SASL, { tls: { ca: authority.ca }, sasl }, log);
      await using reader = startCollector(kafka, allowed, { topics: [denied, allowed] });
      expect(await reader.waitForValues(1)).toEqual([allowed]);
      await waitUntil(() => entries.some(({ topic }) => topic === denied));
      expect([denied, allowed].map((topic) => kafka.getTopicStatus(topic))).toEqual(['unauthorized', 'ok']);

      await allowTopicOperation(denied, 'User:aviso', kafkajs.AclOperationTypes.READ);
      await waitUntil(() => reader.getValues().includes(denied));
      expect(entries.filter(({ topic }) => topic === denied)).toMatchObject([{ status: 'unauthorized' }]);
    },
  );
});

// Quotas are averaged over 10 s, so 180 kB at 10 kB/s causes a throttle of 8 s.
describe('a quota throttle longer than the request timeout', () => {
  const value = 'x'.repeat(180_000);

  test.concurrent('delays a send without failing it', async () => {
    const clientId = createUniqueName();
    await setClientQuota(broker.port, clientId, 'producer_byte_rate', 10_000);
    const kafka = await connect(broker.brokers[0], { clientId });
    const topic = await createTopic(kafka);
    await kafka.send([{ topic, value }]);
    const startedAt = performance.now();
    await kafka.send([{ topic, value: 'throttled' }], { timeoutMs: 0 });
    expect(performance.now() - startedAt).toBeGreaterThan(6000);
  });

  test.concurrent('keeps a consumer in its group', async () => {
    const clientId = createUniqueName();
    await setClientQuota(broker.port, clientId, 'consumer_byte_rate', 10_000);
    const kafka = await connect(broker.brokers[0], { clientId });
    const topic = await createTopic(kafka);
    await kafka.send([{ topic, value }]);
    let elapsedSeconds = 0;
    await using reader = startCollector(kafka, topic, { onLag: () => elapsedSeconds++ });
    await waitUntil(() => elapsedSeconds > 7);
    expect(reader.records).toEqual([]);
    await setClientQuota(broker.port, clientId, 'consumer_byte_rate', 1e9);
    await reader.waitForValues(1);
    expect(reader.assignments).toEqual([[0, 1]]);
  });
});

describe('ingest', () => {
  let superuser, topic, deniedTopic, stack, receiver;

  beforeAll(async () => {
    superuser = await connect(broker.brokers[0]);
    [topic, deniedTopic] = await Promise.all([createTopic(superuser), createTopic(superuser)]);
    await allowTopicOperation(deniedTopic, 'User:other', kafkajs.AclOperationTypes.DESCRIBE);
    receiver = await startReceiver();
    stack = await startStack({
      contracts: defineContracts([topic, deniedTopic]),
      services: SERVICES,
      settings: {
        KAFKA_BROKERS: `127.0.0.1:${corruptingProxy.port}`,
        KAFKA_SASL_MECHANISM: 'plain',
        KAFKA_SASL_USERNAME: 'aviso',
        KAFKA_SASL_PASSWORD: 'right',
      },
    });
  });
  afterAll(() => Promise.all([stack.stop(), receiver.stop()]));

  test('reports an unauthorized topic in the gauge of unavailable topics', () =>
    waitUntil(async () => {
      const name = 'aviso_ingest_topic_unavailable';
      expect(await stack.readMetric(name, { topic: deniedTopic, reason: 'unauthorized' })).toBe(1);
      expect(await stack.readMetric(name)).toBe(1);
    }));

  test('delivers all records of a batch with a flipped bit when its listed range is retried', async () => {
    const { createEndpoint, createEvent, expectReceived } = defineTenant(stack, receiver);
    const listRejected = async () => (await stack.api.requestOrThrow('GET', `${BASE}/rejected-events`)).items;
    const eventIds = ['a', 'b', CORRUPTED_EVENT_ID, 'd', 'e'];
    await createEndpoint();
    await superuser.send(eventIds.map((id) => ({ topic, partition: 0, value: createEvent(id) })));
    await waitUntil(async () =>
      expect(await listRejected()).toMatchObject([{ offset: 0, lastOffset: 4, code: 'unreadable' }]),
    );

    await stack.api.requestOrThrow('POST', `${BASE}/rejected-events/retry`);
    await expectReceived(eventIds);
    await waitUntil(async () => expect(await listRejected()).toEqual([]));
  });
});

describe('recovering', () => {
  test('a member that lost its partitions to a network partition rejoins afterwards', async () => {
    const [direct, proxied] = [await connect(broker.brokers[0]), await connect(proxy.port)];
    const topic = await createTopic(direct);
    await using partitioned = startCollector(proxied, topic);
    await using other = startCollector(direct, topic, { groupId: partitioned.groupId });
    await proxied.send([{ topic, partition: 0, value: 'before' }]);
    await waitUntil(() => [partitioned, other].every(({ assignments }) => assignments.at(-1)?.length === 1));

    proxy.startBlackhole();
    await waitUntil(() => !partitioned.consumer.ready && partitioned.assignments.at(-1)!.length === 0);
    await waitUntil(() => other.assignments.at(-1)!.length === 2);
    await other.consumer.stop();
    proxy.stopBlackhole();
    await proxied.send([0, 1].map((partition) => ({ topic, partition, value: 'after' })));
    await waitUntil(() =>
      expect(partitioned.getValues().filter((value) => value === 'after')).toHaveLength(2),
    );
    expect(partitioned.consumer.ready).toBe(true);
  });

  test('consumers resume under the same member id after a broker restart', async () => {
    const kafka = await connect(broker.brokers[0]);
    const topic = await createTopic(kafka);
    await using reader = startCollector(kafka, topic);
    await kafka.send([{ topic, value: 'before' }]);
    await reader.waitForValues(1);

    await using resources = new AsyncDisposableStack();
    const settings = { KAFKA_BROKERS: broker.brokers[0] };
    const stack = resources.adopt(await startStack({ services: ['ingest'], settings }), (own) => own.stop());
    const findUnmetConditions = () => stack.get(Readiness).findUnmetConditions();

    const [memberId] = await listMemberIds(reader.groupId);
    await broker.kill();
    await waitUntil(async () => !reader.consumer.ready && (await findUnmetConditions()).includes('ingest'));
    await broker.start();
    await waitUntil(() => kafka.send([{ topic, value: 'after' }]));
    await waitUntil(() => expect(reader.getValues()).toContain('after'));
    await waitUntil(async () => reader.consumer.ready && (await findUnmetConditions()).length === 0);
    // With a new id, it would have waited for the previous session to expire.
    expect(await listMemberIds(reader.groupId)).toEqual([memberId]);
  }, 120_000);
});
