import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { CODECS, connectUpstream, type Upstream } from '../kafka/upstream.ts';
import { waitUntil } from '../support/wait-until.ts';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { type Stack, startStack } from '../support/stack.ts';

const REJECTED = '/v1/contracts/acme/rejected-events';
const topics = { selected: '', range: '', expired: '', flagged: '', oversized: '' };

let upstream: Upstream;
let receiver: Receiver;
let stack: Stack;

const createContracts = (fields = {}) => [
  { name: 'acme', extends: 'standard', topics: Object.values(topics), ...fields },
];
const createEvent = (tenant, id, fields = {}) =>
  JSON.stringify({ id, type: 'a.b', tenant, data: { id }, ...fields });
const produce = (topic, values, compression = 0) =>
  upstream.producer.send({ topic, compression, messages: values.map((value) => ({ partition: 0, value })) });
const listRejected = async (topic) =>
  (await stack.api.requestOrThrow('GET', `${REJECTED}?topic=${topic}`)).items.sort(
    (a, b) => a.offset - b.offset,
  );

async function expectDelivered(tenant, expectedIds) {
  const requests = await receiver.waitForRequests(expectedIds.length, `/${tenant}`);
  expect(requests.map(({ json }) => String(json.data.id)).sort()).toEqual(expectedIds);
}

async function retryAndWait(selection) {
  const { id } = await stack.api.requestOrThrow('POST', `${REJECTED}/retry`, selection);
  return waitUntil(async () => {
    const job = await stack.api.requestOrThrow('GET', `/v1/jobs/${id}`);
    expect(job.status).toBe('completed');
    return job;
  });
}

/** Lists records from before ingest's start as it lists a batch that it failed to decode. */
async function insertRejection(topic, { lastOffset = null as number | null, retryRequested = false }) {
  const [end] = await stack.kafka.listEndOffsets([topic]);
  await stack.runSql(
    `INSERT INTO rejected_events (contract, topic, topic_id, partition, "offset", last_offset, code, reason,
                                  rejected_at, retry_requested)
     VALUES ('acme', $1, $2, 0, 0, $3, 'unreadable', '', now(), $4)`,
    [topic, end!.topicId, lastOffset, retryRequested],
  );
}

beforeAll(async () => {
  [upstream, receiver] = await Promise.all([connectUpstream(), startReceiver()]);
  for (const name of Object.keys(topics)) topics[name] = await upstream.createTopic();
  for (const name of ['range', 'expired', 'flagged']) {
    await produce(
      topics[name],
      ['0', '1', '2', '3', '4', '5'].map((id) => (id === '3' ? '{' : createEvent(name, id))),
    );
  }
  stack = await startStack({
    contracts: createContracts({ maxBodyBytes: 1024 }),
    services: ['ingest', 'dispatcher', 'admin-api'],
  });
  for (const name of Object.keys(topics))
    await stack.createEndpoint('acme', name, { url: receiver.getUrl(`/${name}`) });
});
afterAll(async () => {
  await Promise.all([upstream.close(), receiver.stop()]);
  await stack.stop();
});

test('a retry by type sends only the rejected records of that type', async () => {
  const createLargeEvent = (id, type) =>
    createEvent('selected', id, { type, data: { id, text: 'x'.repeat(2000) } });
  await produce(topics.selected, [
    createLargeEvent('a', 'internal.audit'),
    createLargeEvent('b', 'order.paid'),
  ]);
  await waitUntil(async () => expect(await listRejected(topics.selected)).toHaveLength(2));
  await stack.restart({ contracts: createContracts() });

  expect(await retryAndWait({ type: 'order.paid' })).toMatchObject({ processedCount: 1 });
  await expectDelivered('selected', ['b']);
  expect(await listRejected(topics.selected)).toMatchObject([
    { offset: 0, type: 'internal.audit', tenant: 'selected', id: 'a', retryRequested: false },
  ]);
});

test('a retry of a range reads each of its records', async () => {
  await insertRejection(topics.range, { lastOffset: 4 });
  await retryAndWait({ topic: topics.range });
  await expectDelivered('range', ['0', '1', '2', '4']);
  expect(await listRejected(topics.range)).toMatchObject([
    { offset: 3, lastOffset: 3, code: 'invalid_json' },
  ]);
});

test('the part of a range that Kafka has deleted stays listed as gone', async () => {
  await insertRejection(topics.expired, { lastOffset: 5 });
  await upstream.admin.deleteTopicRecords({
    topic: topics.expired,
    partitions: [{ partition: 0, offset: '4' }],
  });
  await retryAndWait({ topic: topics.expired });
  await expectDelivered('expired', ['4', '5']);
  expect(await listRejected(topics.expired)).toMatchObject([{ offset: 0, lastOffset: 3, code: 'gone' }]);
});

test('a batch that is still unreadable keeps its whole range after a retry', async () => {
  await produce(topics.oversized, Array(65).fill(Buffer.alloc(1024 * 1024)), CODECS.zstd);
  const expected = [{ offset: 0, lastOffset: 64, code: 'unreadable', retryRequested: false }];
  await waitUntil(async () => expect(await listRejected(topics.oversized)).toMatchObject(expected));
  await retryAndWait({ topic: topics.oversized });
  expect(await listRejected(topics.oversized)).toMatchObject(expected);
});

test('a row with retry_requested set is retried', async () => {
  await insertRejection(topics.flagged, { retryRequested: true });
  await expectDelivered('flagged', ['0']);
});
