import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { TopicStartRepository } from '#lib/database';
import { Kafka } from '#lib/kafka';
import { findFreePort } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { storeTopicStarts } from '../../libs/fan-out/src/topic-starts.ts';
import { connectUpstream } from '../kafka/upstream.ts';
import { createDatabase } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import { BASE, defineContracts, defineTenant, getTopicIngestion, SERVICES } from './fixture.ts';

const SOURCE_NAMES = [
  'running',
  'deletedGroup',
  'mirrored',
  'recreated',
  'truncated',
  'regrown',
  'regrownWithMarker',
  'expired',
  'erased',
  'upgraded',
  'restored',
];
const DAY_MS = 86_400_000;
const sources = {};
let upstream;
let receiver;
let stack;

/** A topic and a tenant. It retains the produced messages, so that a test can copy them to another topic. */
async function createSource(topic) {
  const tenant = defineTenant(stack, receiver);
  const messages: { value: string; timestamp: string }[] = [];
  const produce = async (...names) => {
    const added = names.map((name) => ({ value: tenant.createEvent(name), timestamp: String(Date.now()) }));
    messages.push(...added);
    await upstream.producer.send({ topic, messages: added });
  };
  const waitUntilStored = () =>
    waitUntil(async () => expect(await getTopicIngestion(stack, topic)).toMatchObject({ lag: 0 }));

  // This record is read while the tenant does not exist, so reading it again would deliver it.
  await produce('history');
  await waitUntilStored();
  await tenant.createEndpoint();
  await produce('first');
  await tenant.expectReceived(['first']);
  return { ...tenant, topic, messages, produce };
}

const expectReceivedFrom = (source, names) => sources[source].expectReceived(names);
const listTopics = () => Object.values<{ topic: string }>(sources).map(({ topic }) => topic);

const recreateTopic = (topic) => upstream.recreateTopic(topic, stack.kafka);

/** Empties a topic and stores its new id, so that ingest sees a log that lost its records. */
async function truncateLog(topic) {
  const topicId = await recreateTopic(topic);
  await stack.runSql('UPDATE ingest_positions SET topic_id = $2 WHERE topic = $1', [topic, topicId]);
}

beforeAll(async () => {
  [upstream, receiver] = await Promise.all([connectUpstream(), startReceiver()]);
  const topics = await Promise.all(SOURCE_NAMES.map(() => upstream.createTopic()));
  stack = await startStack({ contracts: defineContracts(topics), services: SERVICES });
  await Promise.all(
    SOURCE_NAMES.map(async (name, index) => (sources[name] = await createSource(topics[index]))),
  );
});

afterAll(async () => {
  await stack.stop();
  await Promise.all([upstream.close(), receiver.stop()]);
});

describe('when the stored position changes under a running reader', () => {
  /** Undoes the ingestion of the last record, as the promotion of an asynchronous standby does. */
  async function rewindPosition() {
    await stack.runSql(
      `WITH deliveries AS (SELECT event_id, tenant FROM queue UNION SELECT event_id, tenant FROM delivery_log),
         keys AS (DELETE FROM event_keys WHERE id IN (SELECT event_id FROM deliveries WHERE tenant = $2))
       UPDATE ingest_positions SET next_offset = next_offset - 1 WHERE topic = $1`,
      [sources.running.topic, sources.running.tenant],
    );
  }

  test('an idle topic is read again from there', async () => {
    await rewindPosition();
    await expectReceivedFrom('running', ['first', 'first']);
  });

  test('the next batch is not stored before the records that precede it', async () => {
    const { produce, expectReceived } = sources.running;
    await rewindPosition();
    await produce('second');
    await expectReceived(['first', 'first', 'first', 'second']);
  });

  test('each seek is counted', async () => {
    const labels = { reason: 'position_changed' };
    expect(await stack.readMetric('aviso_ingest_position_resets_total', labels)).toBe(2);
  });
});

describe('after a restart without the consumer group', () => {
  beforeAll(async () => {
    const { deletedGroup, mirrored, recreated, truncated, regrown, regrownWithMarker, expired, erased } =
      sources;
    await stack.restart({ services: ['admin-api'] });
    await upstream.admin.deleteGroups([stack.topics.getGroupId('ingest')]);
    await Promise.all([deletedGroup, mirrored, truncated].map(({ produce }) => produce('second')));

    // The copy has two more records at its start, so that its offsets differ.
    await recreateTopic(mirrored.topic);
    const copies = [mirrored.messages[0], mirrored.messages[0], ...mirrored.messages];
    await upstream.producer.send({ topic: mirrored.topic, messages: copies });

    await recreateTopic(recreated.topic);
    await stack.runSql('UPDATE topic_starts SET start_timestamp = 0 WHERE topic = $1', [recreated.topic]);
    await upstream.producer.send({
      topic: recreated.topic,
      messages: [
        {
          value: recreated.createEvent('too old to deduplicate'),
          timestamp: String(Date.now() - 8 * DAY_MS),
        },
        { value: recreated.createEvent('second'), timestamp: String(Date.now() - DAY_MS) },
      ],
    });

    // The last record that was read had offset 1, where these logs have another record and a transaction marker.
    await truncateLog(regrown.topic);
    await regrown.produce('second', 'third', 'fourth');
    await truncateLog(regrownWithMarker.topic);
    const transaction = await (await upstream.createTransactionalProducer()).transaction();
    const messages = [{ value: regrownWithMarker.createEvent('second') }];
    await transaction.send({ topic: regrownWithMarker.topic, messages });
    await transaction.commit();
    await waitUntil(
      async () => (await stack.kafka.listEndOffsets([regrownWithMarker.topic]))[0].offset === 2,
    );

    await stack.runSql('UPDATE ingest_positions SET next_offset = next_offset + 5 WHERE topic = $1', [
      truncated.topic,
    ]);

    await expired.produce('lost 1', 'lost 2', 'second');
    await upstream.admin.deleteTopicRecords({
      topic: expired.topic,
      partitions: [{ partition: 0, offset: '4' }],
    });

    await erased.produce('before erasure');
    await stack.api.requestOrThrow('DELETE', `${BASE}/tenants/${erased.tenant}`);
    await erased.createEndpoint();
    await erased.produce('second');

    await stack.restart({ services: SERVICES });
  });

  test.each([
    ['reading continues at the stored offset', 'deletedGroup'],
    ['a copy of the topic with a new id is read from the same time', 'mirrored'],
    ['a log that ends before the stored offset is read from the same time', 'truncated'],
    ['a new topic is read from records that are older than the last one read', 'recreated'],
    ['a transaction marker in place of the last record reveals a truncation', 'regrownWithMarker'],
    ['a log whose next records expired is read from its oldest record', 'expired'],
    ['a record from before an erasure does not reach the new tenant', 'erased'],
  ])('%s', (_, name) => expectReceivedFrom(name, ['first', 'second']));

  test('a log that was truncated and grew past the stored offset is read from the same time', () =>
    expectReceivedFrom('regrown', ['first', 'second', 'third', 'fourth']));

  test('only the logs whose last record was replaced are counted as truncated', () =>
    waitUntil(async () =>
      expect(await stack.readMetric('aviso_ingest_position_resets_total', { reason: 'log_truncated' })).toBe(
        2,
      ),
    ));

  test('records that expired unread are counted', async () => {
    const { topic } = sources.expired;
    expect(await stack.readMetric('aviso_expired_records_total')).toBe(2);
    expect((await getTopicIngestion(stack, topic)).counts.expired).toBe(2);
  });

  test('the offsets of idle topics are committed to Kafka again', () =>
    waitUntil(async () =>
      expect(
        await upstream.getCommittedOffsets(stack.topics.getGroupId('ingest'), sources.upgraded.topic),
      ).toEqual([2]),
    ));
});

describe('on another copy of the database', () => {
  let backup;

  beforeAll(async () => {
    const { upgraded, restored } = sources;
    await stack.stopServices();
    const name = new URL(stack.databaseUrl).pathname.slice(1);
    await stack.runSql('DELETE FROM ingest_positions WHERE topic = $1', [upgraded.topic]);
    await stack.runSql(
      'UPDATE topic_starts SET start_timestamp = DEFAULT, uses_group_offsets = DEFAULT WHERE topic = $1',
      [upgraded.topic],
    );
    // A template must have no connections. This also closes the connection that runs the statement.
    await stack
      .runSql(
        'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1 ORDER BY pid = pg_backend_pid()',
        [name],
      )
      .catch(() => {});
    backup = await createDatabase(name);

    await stack.restart();
    await restored.produce('after backup');
    await restored.expectReceived(['first', 'after backup']);
    await stack.stopServices();

    await upgraded.produce('second');
    sources.late = { ...defineTenant(stack, receiver), topic: await upstream.createTopic() };
    await stack.restart({ services: ['admin-api'], settings: { DATABASE_URL: backup.url } });
    await startTopicWithoutKafka(sources.late);
    await stack.restart({ services: SERVICES, contracts: defineContracts(listTopics()) });
  });

  afterAll(async () => {
    await stack.stopServices();
    await backup.drop();
  });

  async function startTopicWithoutKafka({ topic, createEndpoint, createEvent }) {
    const produce = (name) => upstream.producer.send({ topic, messages: [{ value: createEvent(name) }] });
    await createEndpoint();
    await produce('history');
    const unreachable = new Kafka(
      { brokers: [`127.0.0.1:${await findFreePort()}`], clientId: 'test' },
      Log.create('silent'),
    );
    await storeTopicStarts(
      { all: [{ topics: [topic] }] } as never,
      'end',
      unreachable,
      stack.get(TopicStartRepository),
    );
    await unreachable.close();
    await produce('first');
  }

  test('a restored backup gets the later events again', () =>
    expectReceivedFrom('restored', ['first', 'after backup', 'after backup']));

  test("an installation without positions begins at the group's offsets", () =>
    expectReceivedFrom('upgraded', ['first', 'second']));

  test('a topic that was added while Kafka was unreachable begins at that time', () =>
    expectReceivedFrom('late', ['first']));
});
