import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { findFreePort } from '#lib/local-servers';
import { connectUpstream } from '../kafka/upstream.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import { BASE, defineContracts, getTopicIngestion } from './fixture.ts';

const MISSING_TOPIC = createUniqueName();
const COUNTS = {
  accepted: 2,
  repeated: 1,
  unmatched: 1,
  unknown_tenant: 2,
  suppressed: 1,
  ignored: 1,
  rejected: 2,
};
let upstream;
let stack;
let topic;

const encodeEvent = (id, fields = {}) =>
  JSON.stringify({ id, type: 'a.b', tenant: 'a', data: {}, ...fields });

async function listUnknownTenants() {
  const { unknownTenants } = await stack.api.requestOrThrow('GET', `${BASE}/ingestion`);
  return unknownTenants.map(({ tenant }) => tenant).sort();
}

beforeAll(async () => {
  upstream = await connectUpstream();
  topic = await upstream.createTopic();
  const catalog = { open: true, events: { draft: { suppressWhen: 'hidden' } } };
  const contracts = defineContracts([topic, MISSING_TOPIC], { catalog });
  stack = await startStack({ contracts, services: ['ingest', 'admin-api'] });
  await stack.createEndpoint('acme', 'a', { url: 'http://127.0.0.1:9/' });
  await stack.api.requestOrThrow('PUT', `${BASE}/tenants/idle`, {});

  const binaryHeaders = (tenant) => ({
    ce_id: 'binary',
    ce_type: 'a.b',
    ce_tenant: tenant,
    ce_specversion: '1.0',
  });
  const values = [
    encodeEvent('1'),
    encodeEvent('1'),
    encodeEvent('1', { data: { other: true } }),
    encodeEvent('2', { tenant: 'idle' }),
    encodeEvent('3', { tenant: 'typo' }),
    encodeEvent('4', { type: 'draft', data: { hidden: true } }),
    encodeEvent('5', { time: 'yesterday' }),
    null,
  ];
  const messages = [
    ...values.map((value) => ({ value })),
    ...['a', 'b'].map((tenant) => ({ value: null, headers: binaryHeaders(tenant) })),
  ];
  // A transaction ends with a marker, which is an offset without a record.
  const transaction = await (await upstream.createTransactionalProducer()).transaction();
  await transaction.send({ topic, messages });
  await transaction.commit();
  await waitUntil(async () => (await getTopicIngestion(stack, topic)).counts.accepted === COUNTS.accepted);
});

afterAll(() => Promise.all([stack.stop(), upstream.close()]));

test('every record is counted with its outcome, and leaves no lag', () =>
  waitUntil(async () =>
    expect(await getTopicIngestion(stack, topic)).toEqual({
      topic,
      status: 'ok',
      exists: true,
      lag: 0,
      counts: { ...COUNTS, expired: 0 },
    }),
  ));

test.each(Object.entries(COUNTS))('aviso_events_total counts %s records', (outcome, expected) =>
  waitUntil(async () => expect(await stack.readMetric('aviso_events_total', { outcome })).toBe(expected)),
);

test('rejected records have their type, tenant and id', async () => {
  const { items } = await stack.api.requestOrThrow('GET', `${BASE}/rejected-events`);
  expect(items).toMatchObject([
    { offset: 6, code: 'invalid_field', type: 'a.b', tenant: 'a', id: '5' },
    { offset: 2, code: 'conflict', type: 'a.b', tenant: 'a', id: '1' },
  ]);
});

test('the position does not advance while its rejections cannot be stored', async () => {
  await stack.runSql('ALTER TABLE rejected_events ADD CONSTRAINT blocked CHECK (false) NOT VALID');
  await upstream.producer.send({ topic, messages: [{ value: encodeEvent('6') }, { value: '{' }] });
  await waitUntil(() => stack.logs.some(({ level }) => level === 'error'));
  expect(await getTopicIngestion(stack, topic)).toMatchObject({ lag: 2, counts: COUNTS });

  await stack.runSql('ALTER TABLE rejected_events DROP CONSTRAINT blocked');
  await waitUntil(async () =>
    expect(await getTopicIngestion(stack, topic)).toMatchObject({
      lag: 0,
      counts: { accepted: 3, rejected: 3 },
    }),
  );
});

describe('a missing topic', () => {
  test('is reported by the API', async () => {
    const expected = { status: 'missing', exists: false, lag: null };
    expect(await getTopicIngestion(stack, MISSING_TOPIC)).toMatchObject(expected);
  });

  test('is the only one in the gauge of unavailable topics', async () => {
    const name = 'aviso_ingest_topic_unavailable';
    expect(await stack.readMetric(name, { topic: MISSING_TOPIC, reason: 'missing' })).toBe(1);
    expect(await stack.readMetric(name)).toBe(1);
  });
});

describe('unknown tenant ids', () => {
  test('are listed', async () => {
    expect(await listUnknownTenants()).toEqual(['b', 'typo']);
  });

  test('leave the list when the tenant is created', async () => {
    await stack.api.requestOrThrow('PUT', `${BASE}/tenants/b`, {});
    expect(await listUnknownTenants()).toEqual(['typo']);
  });

  test('are limited to 100 rows', async () => {
    await stack.runSql(
      `INSERT INTO unknown_tenants SELECT 'acme', n::text, now() FROM generate_series(1, 100) n`,
    );
    await stack.api.requestOrThrow('POST', `${BASE}/events`, { type: 'a.b', tenant: 'latest', data: {} });
    expect(await stack.runSql('SELECT FROM unknown_tenants')).toHaveLength(100);
    expect(await listUnknownTenants()).toContain('latest');
  });
});

test('the route responds with the stored counts while Kafka is unreachable', async () => {
  await stack.restart({
    services: ['admin-api'],
    settings: { KAFKA_BROKERS: `127.0.0.1:${await findFreePort()}` },
  });
  const expected = { status: 'unknown', exists: null, lag: null, counts: { accepted: 3 } };
  expect(await getTopicIngestion(stack, topic)).toMatchObject(expected);
});
