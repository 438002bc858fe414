import { afterAll, expect, test } from '@jest/globals';
import { Log } from '#lib/observability';
import { LoadProducer } from '#tool/load-producer';
import { brokers } from '../support/infrastructure.ts';
import { startCollector } from './collector.ts';
import { connectUpstream } from './upstream.ts';

const producer = new LoadProducer({ brokers, clientId: 'test' }, Log.create('silent'));
const [upstream] = await Promise.all([connectUpstream(), producer.connect()]);

afterAll(() => Promise.all([producer.close(), upstream.close()]));

test.concurrent('a key goes to the partition that other clients choose', async () => {
  const topic = await upstream.createTopic({ partitions: 7 });
  const messages = Array.from({ length: 50 }, (_, length) => ({ key: `ñ${'x'.repeat(length)}`, value: 'a' }));
  await upstream.producer.send({ topic, messages });
  const upstreamEnds = await producer.listEndOffsets([topic]);
  await producer.send(messages.map((message) => ({ topic, ...message })));
  const ends = await producer.listEndOffsets([topic]);
  expect(ends.map(({ offset }) => offset)).toEqual(upstreamEnds.map(({ offset }) => 2 * offset));
});

test.concurrent("batches shrink to a topic's max.message.bytes and keep their order", async () => {
  const topic = await upstream.createTopic({ config: { 'max.message.bytes': '50000' } });
  const values = Array.from({ length: 3000 }, (_, index) => String(index).padEnd(1000));
  await producer.send(values.map((value) => ({ topic, value })));
  await using reader = startCollector(producer, topic);
  expect(await reader.waitForValues(values.length)).toEqual(values);
});
