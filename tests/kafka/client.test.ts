import 'reflect-metadata';
import { createHook } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { BatchTransport, Kafka, OnBatch, type RecordBatch } from '#lib/kafka';
import { Log, Metrics } from '#lib/observability';
import { brokers, createUniqueName } from '../support/infrastructure.ts';
import { waitUntil } from '../support/wait-until.ts';
import { startCollector } from './collector.ts';
import { CODECS, connectUpstream, type Upstream } from './upstream.ts';

const logLines: string[] = [];
const log = Log.create('warn', { write: (line) => logLines.push(line) });
const kafka = new Kafka({ brokers, clientId: 'test' }, log);
let upstream: Upstream;

beforeAll(async () => {
  [upstream] = await Promise.all([connectUpstream(), kafka.connect()]);
});
afterAll(() => Promise.all([kafka.close(), upstream.close()]));

const createValues = (count: number) => Array.from({ length: count }, (_, index) => String(index));
const send = (topic: string, values: string[], partition = 0) =>
  kafka.send(values.map((value) => ({ topic, partition, value })));

test('an idle connection arms no timers', async () => {
  let timerCount = 0;
  const topic = await upstream.createTopic();
  const idleClient = new Kafka({ brokers, clientId: 'test' }, log);
  const isRequestQueueTimer = () => new Error().stack!.includes('scheduleCheckPendingRequests');
  const hook = createHook({
    init(_id, type) {
      if (type === 'Timeout' && isRequestQueueTimer()) timerCount++;
    },
  }).enable();
  await idleClient.connect();
  await idleClient.send([{ topic, value: 'a' }]);
  hook.disable();
  await idleClient.close();
  expect(timerCount).toBe(0);
});

describe('sending', () => {
  test.concurrent('preserves keys, headers, empty values and tombstones', async () => {
    const topic = await upstream.createTopic();
    await kafka.send([
      { topic, key: 'clé', value: 'año 🎉', headers: { ce_id: '1', raw: Buffer.from([0, 255]) } },
      { topic, value: '' },
      { topic, key: Buffer.from('gone'), value: null },
    ]);
    await using reader = startCollector(kafka, topic);
    expect(await reader.waitForValues(3)).toEqual(['año 🎉', '', undefined]);
    const [first] = reader.records;
    expect(reader.records.map((record) => record.key?.toString())).toEqual(['clé', undefined, 'gone']);
    expect({ ...first.headers }).toEqual({ ce_id: Buffer.from('1'), raw: Buffer.from([0, 255]) });
    expect(Math.abs(first.timestamp - Date.now())).toBeLessThan(60_000);
  });

  test.concurrent('puts a key on the partition that other clients choose', async () => {
    const topic = await upstream.createTopic({ partitions: 7 });
    const messages = createValues(50).map((index) => ({
      key: `ñ${'x'.repeat(Number(index))}`,
      value: index,
    }));
    await upstream.producer.send({ topic, messages });
    await kafka.send(messages.map((message) => ({ topic, ...message })));
    await using reader = startCollector(kafka, topic);
    await reader.waitForValues(100);
    expect(new Set(reader.records.map(({ key, partition }) => `${String(key)} ${partition}`)).size).toBe(50);
  });

  test.concurrent('splits a call into batches below the size limit, in order', async () => {
    const topic = await upstream.createTopic();
    const values = createValues(3000).map((index) => index.padEnd(1000));
    await send(topic, values);
    await using reader = startCollector(kafka, topic);
    expect(await reader.waitForValues(3000)).toEqual(values);
  });

  test.concurrent('names the topic when a record is too large', async () => {
    const topic = await upstream.createTopic();
    await expect(send(topic, ['x'.repeat(1_100_000)])).rejects.toThrow(`Kafka topic ${topic}`);
  });

  test.concurrent('fails for a missing topic without creating it', async () => {
    const topic = createUniqueName();
    await expect(send(topic, ['a'])).rejects.toThrow(`Kafka topic ${topic}`);
    expect(await upstream.admin.listTopics()).not.toContain(topic);
  });
});

describe('topics', () => {
  test.concurrent('that were re-created while no consumer ran are read from their start', async () => {
    const topic = await upstream.createTopic();
    await send(topic, ['old']);
    const earlier = startCollector(kafka, topic);
    await earlier.waitForValues(1);
    await earlier.consumer.stop();
    await upstream.recreateTopic(topic, kafka);
    await send(topic, ['a', 'b']);
    await using reader = startCollector(kafka, topic, { groupId: earlier.groupId });
    expect(await reader.waitForValues(1)).toEqual(['a', 'b']);
  });

  test.concurrent('are re-created after a deletion', async () => {
    const spec = { name: createUniqueName(), partitions: 3, retentionMs: 60_000 };
    await Promise.all(createValues(4).map(() => kafka.ensureTopics([spec])));
    expect(await kafka.listEndOffsets([spec.name])).toHaveLength(3);
    await send(spec.name, ['old']);
    await using reader = startCollector(kafka, spec.name);
    await reader.waitForValues(1);

    await upstream.admin.deleteTopics({ topics: [spec.name] });
    await waitUntil(async () => (await kafka.listEndOffsets([spec.name]))[0].offset === 0);
    await send(spec.name, ['a', 'b', 'c']);
    await waitUntil(() => expect(new Set(reader.getValues())).toEqual(new Set(['old', 'a', 'b', 'c'])));
  });

  test.concurrent('are read from their start when they appear or grow later', async () => {
    const topic = createUniqueName();
    await using reader = startCollector(kafka, topic);
    await waitUntil(() => reader.consumer.ready);
    await upstream.createTopic({ topic });
    await send(topic, ['first']);
    await reader.waitForValues(1);
    await upstream.admin.createPartitions({ topicPartitions: [{ topic, count: 2 }] });
    await waitUntil(() => send(topic, ['second'], 1));
    expect(await reader.waitForValues(2)).toEqual(['first', 'second']);
    expect(reader.assignments).toEqual([[], [0], [0, 1]]);
  });

  test.concurrent('are read from the oldest record when the next offset has expired', async () => {
    const topic = await upstream.createTopic();
    await send(topic, createValues(5));
    const [end] = await kafka.listEndOffsets([topic]);
    await upstream.admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '3' }] });
    await using reader = startCollector(kafka, topic);
    expect(await reader.waitForValues(2)).toEqual(['3', '4']);

    const found = await Array.fromAsync(kafka.read([2, 3, 4, 9].map((offset) => ({ ...end, offset }))));
    expect(found.map(([, record]) => record?.value?.toString())).toEqual([undefined, '3', '4', undefined]);
    const earlierTopicResults = await Array.fromAsync(
      kafka.read([{ ...end, topicId: 'earlier', offset: 3 }]),
    );
    expect(earlierTopicResults[0][1]).toBeUndefined();
  });
});

describe('reading', () => {
  const values = createValues(300).map((index) => index + randomBytes(300).toString('hex'));

  test.concurrent.each(Object.keys(CODECS))(
    "decodes %s as the broker's Java library writes it",
    async (name) => {
      const topic = await upstream.createTopic({ config: { 'compression.type': name } });
      await send(topic, values);
      await using reader = startCollector(kafka, topic);
      expect(await reader.waitForValues(values.length)).toEqual(values);
    },
  );

  test.concurrent('returns only committed transactions', async () => {
    const topic = await upstream.createTopic();
    const [one, other] = [
      await upstream.createTransactionalProducer(),
      await upstream.createTransactionalProducer(),
    ];
    const beginTransaction = async (producer, value) => {
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: [{ value }] });
      return transaction;
    };
    await using reader = startCollector(kafka, topic);
    const aborted = await beginTransaction(one, 'aborted');
    await (await beginTransaction(other, 'committed')).commit();
    await upstream.producer.send({ topic, messages: [{ key: Buffer.alloc(4), value: 'plain' }] });
    await aborted.abort();
    await (await beginTransaction(one, 'after the abort')).commit();
    await (await beginTransaction(other, 'aborted last')).abort();
    await waitUntil(async () =>
      expect(await upstream.getCommittedOffsets(reader.groupId, topic)).toEqual([9]),
    );
    expect(reader.getValues()).toEqual(['committed', 'plain', 'after the abort']);
  });

  test.concurrent('a blocked handler stalls only its own partition', async () => {
    const topic = await upstream.createTopic({ partitions: 2 });
    const blocked = Promise.withResolvers<void>();
    const lags: number[] = [];
    await send(
      topic,
      createValues(4000).map((index) => index.padEnd(1000)),
    );
    await using reader = startCollector(kafka, topic, {
      beforeBatch: ({ partition }) => partition === 0 && blocked.promise,
      onLag: (_topic, records) => lags.push(records),
    });
    // One report a second, so this outlasts the session timeout.
    await waitUntil(() => lags.length > 7);
    await send(topic, ['other'], 1);
    expect(await reader.waitForValues(1)).toEqual(['other']);
    await waitUntil(async () =>
      expect(await upstream.getCommittedOffsets(reader.groupId, topic)).toEqual([-1, 1]),
    );
    expect(lags.at(-1)).toBe(4000);
    blocked.resolve();
    expect((await reader.waitForValues(4001)).slice(1).map(Number)).toEqual(createValues(4000).map(Number));
    expect(reader.assignments).toEqual([[0, 1]]);
  });

  test.concurrent('deferred records stay uncommitted until they are redelivered on resume', async () => {
    const topic = await upstream.createTopic();
    await send(topic, ['a', 'b', 'c']);
    let resume;
    await using reader = startCollector(kafka, topic, {
      beforeBatch: (batch) => void (resume ??= batch.deferFrom(1)),
    });
    await waitUntil(async () =>
      expect(await upstream.getCommittedOffsets(reader.groupId, topic)).toEqual([1]),
    );
    await send(topic, ['d']);
    expect(reader.getValues()).toEqual(['a', 'b', 'c']);
    resume();
    expect(await reader.waitForValues(6)).toEqual(['a', 'b', 'c', 'b', 'c', 'd']);
  });

  test.concurrent('rebalances neither duplicate nor lose records', async () => {
    const topic = await upstream.createTopic({ partitions: 4 });
    let sent = 0;
    const sendWhile = (waiting: () => boolean) =>
      waitUntil(async () => {
        await send(topic, [String(sent)], sent++ % 4);
        return !waiting();
      });
    await using first = startCollector(kafka, topic);
    await sendWhile(() => first.records.length < 4);
    await using second = startCollector(kafka, topic, { groupId: first.groupId });
    await sendWhile(() => second.records.length < 4);
    await first.consumer.stop();
    await sendWhile(() => second.assignments.length < 2);
    await second.waitForValues(sent - first.records.length);

    expect([...first.getValues(), ...second.getValues()].sort((a, b) => Number(a) - Number(b))).toEqual(
      createValues(sent),
    );
    expect(first.assignments.map((partitions) => partitions.length)).toEqual([4, 2, 0]);
    expect(second.assignments.map((partitions) => partitions.length)).toEqual([2, 4]);
  });

  // Not concurrent: Jest rejects Nest's dynamic import once any other test has ended.
  test('a batch is retried until its Nest handler stops throwing', async () => {
    const topic = await upstream.createTopic();
    const groupId = createUniqueName();
    const calls: number[] = [];
    let isFailing = true;

    @Controller()
    class Handler {
      @OnBatch('test')
      async handle(batch: RecordBatch) {
        calls.push(batch.records[0].offset);
        if (isFailing) throw new TypeError('the real cause');
      }
    }
    @Module({ controllers: [Handler] })
    class Service {}

    const strategy = new BatchTransport(kafka, new Metrics());
    strategy.subscribe('test', { groupId, topics: [topic] });
    const app = await NestFactory.createMicroservice(Service, { strategy, logger: false });
    expect(strategy.isConsuming('test')).toBe(false);
    await app.listen();
    try {
      await send(topic, ['a']);
      await waitUntil(() => calls.length > 6);
      expect(await upstream.getCommittedOffsets(groupId, topic)).toEqual([-1]);
      expect(strategy.isConsuming('test')).toBe(true);
      expect(logLines.join()).toContain('the real cause');
      const failed = calls.length;
      isFailing = false;
      await waitUntil(() => calls.length > failed);
    } finally {
      await app.close();
    }
    expect(new Set(calls)).toEqual(new Set([0]));
    expect(await upstream.getCommittedOffsets(groupId, topic)).toEqual([1]);
    expect(strategy.isConsuming('test')).toBe(false);
  });
});
