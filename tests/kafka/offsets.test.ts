import { afterAll, describe, expect, test } from '@jest/globals';
import { Kafka } from '#lib/kafka';
import { Log } from '#lib/observability';
import { brokers } from '../support/infrastructure.ts';
import { waitUntil } from '../support/wait-until.ts';
import { startCollector } from './collector.ts';
import { connectUpstream } from './upstream.ts';

const kafka = new Kafka({ brokers, clientId: 'test' }, Log.create('silent'));
const [upstream] = await Promise.all([connectUpstream(), kafka.connect()]);

afterAll(() => Promise.all([kafka.close(), upstream.close()]));

test.concurrent('a timestamp resolves to the first offset at or after it, or to the end', async () => {
  const topic = await upstream.createTopic();
  const now = Date.now();
  const messages = [0, 10, 20].map((delta) => ({ value: 'a', timestamp: String(now + delta) }));
  await upstream.producer.send({ topic, messages });
  const positions = await Promise.all(
    [-1, 1, 10, 21].map((delta) => kafka.listOffsets([topic], now + delta)),
  );
  expect(positions.map(([{ offset }]) => offset)).toEqual([0, 1, 1, 3]);
});

test.concurrent('a range yields its unexpired records across fetches', async () => {
  const topic = await upstream.createTopic();
  await kafka.send(Array.from({ length: 6 }, () => ({ topic, value: 'x'.repeat(600_000) })));
  await upstream.admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '2' }] });
  const [end] = await kafka.listEndOffsets([topic]);
  const readOffsets = (range) =>
    Array.fromAsync(kafka.readRange({ ...end, ...range }), ({ offset }) => offset);
  expect(await readOffsets({ offset: 1, endOffset: 5 })).toEqual([2, 3, 4]);
  expect(await readOffsets({ offset: 5, endOffset: 9 })).toEqual([5]);
  expect(await readOffsets({ offset: 2, endOffset: 5, topicId: 'earlier' })).toEqual([]);
});

test.concurrent('a partition hint wraps around the partition count', async () => {
  const topic = await upstream.createTopic({ partitions: 4 });
  await kafka.send([1, 5, 15].map((partitionHint) => ({ topic, partitionHint, value: 'a' })));
  expect((await kafka.listEndOffsets([topic])).map(({ offset }) => offset)).toEqual([0, 2, 0, 1]);
});

describe('a consumer without a group', () => {
  test.concurrent('reads every partition from its end, independently of other consumers', async () => {
    const topic = await upstream.createTopic({ partitions: 2 });
    await kafka.send([{ topic, partition: 0, value: 'old' }]);
    await using first = startCollector(kafka, topic, { groupId: null });
    await using second = startCollector(kafka, topic, { groupId: null });
    await waitUntil(() => first.consumer.ready && second.consumer.ready);
    await kafka.send([0, 1].map((partition) => ({ topic, partition, value: 'new' })));
    expect(await Promise.all([first.waitForValues(2), second.waitForValues(2)])).toEqual([
      ['new', 'new'],
      ['new', 'new'],
    ]);
  });

  test.concurrent('reads a re-created topic from its start', async () => {
    const topic = await upstream.createTopic();
    await kafka.send(['old', 'old'].map((value) => ({ topic, value })));
    await using reader = startCollector(kafka, topic, { groupId: null });
    await waitUntil(() => reader.consumer.ready);
    await upstream.admin.deleteTopics({ topics: [topic] });
    await upstream.createTopic({ topic, partitions: 2 });
    await waitUntil(() =>
      kafka.send([0, 1].map((partition) => ({ topic, partition, value: `new ${partition}` }))),
    );
    await waitUntil(() => expect(new Set(reader.getValues())).toEqual(new Set(['new 0', 'new 1'])));
  });
});
