import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { CODECS, connectUpstream, type Upstream } from '../kafka/upstream.ts';
import { waitUntil } from '../support/wait-until.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { type Stack, startStack } from '../support/stack.ts';
import { BASE, defineContracts, defineTenant, SERVICES } from './fixture.ts';

let upstream: Upstream;
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let stack: Stack;

beforeAll(async () => {
  [upstream, receiver] = await Promise.all([connectUpstream(), startReceiver()]);
});
afterAll(() => Promise.all([upstream.close(), receiver.stop()]));

async function createTenant() {
  const tenant = defineTenant(stack, receiver);
  await tenant.createEndpoint();
  return tenant;
}

function produceValues(
  topic: string,
  values: (string | Buffer | null)[],
  { partition = 0, compression = 0 } = {},
) {
  const messages = values.map((value) => ({ partition, value }));
  return upstream.producer.send({ topic, compression, messages });
}

/** Oldest first. */
async function listRejected(topic: string) {
  const { items } = await stack.api.requestOrThrow('GET', `${BASE}/rejected-events?limit=100`);
  return items.filter((item) => item.topic === topic).toReversed();
}

const expectRejected = (topic: string, expected: [offset: number, code: string][]) =>
  waitUntil(async () =>
    expect((await listRejected(topic)).map(({ offset, code }) => [offset, code])).toEqual(expected),
  );

describe('records', () => {
  const topics = { valid: '', invalid: '', oversized: '' };

  beforeAll(async () => {
    for (const name of Object.keys(topics)) topics[name] = await upstream.createTopic();
    stack = await startStack({ contracts: defineContracts(Object.values(topics)), services: SERVICES });
  });
  afterAll(() => stack.stop());

  test('arrive in both modes and every codec, without tombstones, duplicates and aborted records', async () => {
    const topic = topics.valid;
    const { tenant, createEvent, expectReceived } = await createTenant();
    const transaction = await (await upstream.createTransactionalProducer()).transaction();
    await transaction.send({ topic, messages: [{ value: createEvent('aborted') }] });
    await transaction.abort();
    await produceValues(topic, [null, createEvent('structured'), createEvent('structured')]);
    const headers = { ce_id: '1', ce_type: 'a.b', ce_tenant: tenant, ce_specversion: '1.0' };
    await upstream.producer.send({ topic, messages: [{ key: tenant, headers, value: '{"name":"binary"}' }] });
    for (const [name, compression] of Object.entries(CODECS))
      await produceValues(topic, [createEvent(name)], { compression });

    await expectReceived(['structured', 'binary', ...Object.keys(CODECS)]);
    expect(await listRejected(topic)).toEqual([]);
    await waitUntil(async () =>
      expect(await upstream.getCommittedOffsets(stack.topics.getGroupId('ingest'), topic)).toEqual([10]),
    );
    await waitUntil(async () => {
      expect(await stack.readMetrics()).toContain(
        `aviso_consumer_lag_records{service="ingest",topic="${topic}"} 0`,
      );
    });
  });

  test('that cannot be accepted are listed and counted, quote no values and block nothing', async () => {
    const { createEvent, expectReceived } = await createTenant();
    await produceValues(topics.invalid, [
      createEvent('first'),
      'private words',
      '',
      Buffer.from([0x7b, 0xff, 0x7d]),
      createEvent('nul', { tenant: 'private\0' }),
      createEvent('first', { data: { name: 'private' } }),
      createEvent('huge', { data: 'x'.repeat(600_000) }),
      createEvent('last', { data: { name: 'last', text: '\0\ud800' } }),
    ]);
    await expectReceived(['first', 'last']);
    await expectRejected(topics.invalid, [
      [1, 'invalid_json'],
      [2, 'invalid_json'],
      [3, 'invalid_encoding'],
      [4, 'invalid_field'],
      [5, 'conflict'],
      [6, 'body_too_large'],
    ]);
    expect(JSON.stringify([await listRejected(topics.invalid), stack.logs])).not.toContain('private');
    expect(await stack.readMetric('aviso_events_total', { outcome: 'rejected' })).toBe(6);
    expect(await stack.readMetric('aviso_rejected_records_total', { code: 'invalid_json' })).toBe(2);
  });

  test('in batches that decompress past the limit are rejected without blocking the partition', async () => {
    const { createEvent, expectReceived } = await createTenant();
    await stack.stopServices();
    const largeValues = Array.from({ length: 65 }, () => Buffer.alloc(1024 * 1024));
    for (const compression of [CODECS.zstd, CODECS.lz4])
      await produceValues(topics.oversized, largeValues, { compression });
    const [{ baseOffset }] = await produceValues(topics.oversized, [createEvent('after')]);
    await stack.restart();

    await expectReceived(['after']);
    // The producer writes a batch twice if the broker takes too long to validate it.
    const batchCount = Number(baseOffset) / largeValues.length;
    await expectRejected(
      topics.oversized,
      Array.from({ length: batchCount }, (_, index) => [65 * index, 'unreadable']),
    );
    expect((await listRejected(topics.oversized))[1].reason).toContain('offsets 65 to 129 is over 64 MiB');
  });

  test('are accepted on retry once the contract is fixed, unless Kafka has deleted them', async () => {
    const topic = await upstream.createTopic();
    await stack.restart({ contracts: defineContracts([topic], { maxBodyBytes: 1024 }) });
    const { createEvent, expectReceived } = await createTenant();
    const createLargeEvent = (name) => createEvent(name, { data: { name, text: 'x'.repeat(2000) } });
    await produceValues(topic, [createLargeEvent('expired')]);
    await produceValues(topic, [createLargeEvent('a'), createEvent('fits'), '{', createLargeEvent('b')], {
      compression: CODECS.gzip,
    });
    await waitUntil(async () => expect(await listRejected(topic)).toHaveLength(4));

    await upstream.admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '1' }] });
    await stack.restart({ contracts: defineContracts([topic]) });
    await stack.api.requestOrThrow('POST', `${BASE}/rejected-events/retry`);
    await expectReceived(['fits', 'a', 'b']);
    await expectRejected(topic, [
      [0, 'gone'],
      [3, 'invalid_json'],
    ]);

    stack.clock.advance(31 * 86_400_000);
    await expectRejected(topic, []);
  });
});

describe("a topic's history", () => {
  beforeAll(async () => {
    stack = await startStack({ contracts: defineContracts([createUniqueName()]), services: ['admin-api'] });
  });
  afterAll(() => stack.stop());

  test('includes only the records from before the first start of any service', async () => {
    const { createEvent, expectReceived } = await createTenant();
    const [existing, later] = [await upstream.createTopic(), createUniqueName()];
    await produceValues(existing, [createEvent('history')]);
    await stack.restart({ contracts: defineContracts([existing, later]) });

    await produceValues(existing, [createEvent('before ingest ran')]);
    await upstream.createTopic({ topic: later });
    await produceValues(later, [createEvent('new topic')]);
    await stack.restart({ services: SERVICES });
    await upstream.admin.createPartitions({ topicPartitions: [{ topic: existing, count: 2 }] });
    await stack.kafka.send([{ topic: existing, partition: 1, value: createEvent('new partition') }]);
    await expectReceived(['before ingest ran', 'new topic', 'new partition']);
  });

  test('is sent with AVISO_START_FROM=start', async () => {
    const { createEvent, expectReceived } = await createTenant();
    const topic = await upstream.createTopic();
    await produceValues(topic, [createEvent('history')]);
    await stack.restart({
      contracts: defineContracts([topic]),
      services: SERVICES,
      settings: { AVISO_START_FROM: 'start' },
    });
    await expectReceived(['history']);
  });
});
