import { describe, expect, test } from '@jest/globals';
import { CloudEvent, HTTP, Kafka } from 'cloudevents';
import { readKafkaRecord, readPublishRequest } from './index.ts';

const NOW = 1_800_000_000_000;
const TIME = '2026-09-03T18:04:12.000Z';
const IDENTITY = { type: 'order.paid', tenant: 'acme', id: '7f3a' };
const HTTP_HEADERS = { 'ce-id': '7f3a', 'ce-type': 'order.paid', 'ce-tenant': 'acme' };

const toBuffer = (body) => (body === undefined ? undefined : Buffer.from(body));
const readHttpMessage = ({ headers, body }) => readPublishRequest(toBuffer(body), headers, NOW);
const readKafkaMessage = ({ headers = {}, value }) =>
  readKafkaRecord({ headers, value: toBuffer(value) ?? null, timestamp: NOW });

describe.each([
  ['JSON data', { total: 5 }, '{"total":5}'],
  ['JSON bytes', Buffer.from('{"total": 1.10}'), '{"total": 1.10}'],
  ['no data', undefined, 'null'],
])("the SDK's event with %s", (_, data, expectedData) => {
  const event = new CloudEvent({
    ...IDENTITY,
    source: '/orders',
    time: TIME,
    ...(Buffer.isBuffer(data) ? { data: Uint8Array.from(data) } : { data }),
  });
  const expected = expect.objectContaining({
    ...IDENTITY,
    source: '/orders',
    time: Date.parse(TIME),
    data: Buffer.from(expectedData),
  });

  test.each(['binary', 'structured'])('is read from HTTP in %s mode', (mode) => {
    expect(readHttpMessage(HTTP[mode](event))).toEqual([expected]);
  });

  test('is read from HTTP in batch mode', () => {
    const headers = { 'content-type': 'application/cloudevents-batch+json' };
    expect(readHttpMessage({ headers, body: JSON.stringify([event, event]) })).toEqual([expected, expected]);
  });

  test.each(['binary', 'structured'])('is read from Kafka in %s mode', (mode) => {
    const { headers, value } = Kafka[mode](event);
    // In binary mode the SDK leaves serialization to the producer.
    const isSerialized = typeof value !== 'object' || ArrayBuffer.isView(value);
    expect(readKafkaMessage({ headers, value: isSerialized ? value : JSON.stringify(value) })).toEqual(
      expected,
    );
  });
});

test.each([
  ['S%C3%A3o%20Paulo', 'São Paulo'],
  [String.raw`"a \"b\""`, 'a "b"'],
  ['100%', '100%'],
  ['%2541', '%41'],
])('the HTTP header value %s is decoded as %s', (value, tenant) => {
  expect(readHttpMessage({ headers: { ...HTTP_HEADERS, 'ce-tenant': value }, body: '1' })).toMatchObject([
    { tenant },
  ]);
});

test.each([
  ['!', 'data_base64 must be base64'],
  [btoa('plain text'), 'data_base64 must contain JSON'],
])('the data_base64 %s is rejected', (base64, message) => {
  expect(() => readKafkaMessage({ value: JSON.stringify({ ...IDENTITY, data_base64: base64 }) })).toThrow(
    message,
  );
});

describe("a rejection's identity", () => {
  const valid = JSON.stringify({ ...IDENTITY, data: { name: 'José' } });

  test.each([
    ['an invalid time', { value: JSON.stringify({ ...IDENTITY, time: 'noon', data: 1 }) }],
    ['truncated JSON', { value: valid.slice(0, -3) }],
    ['data that is not UTF-8', { value: Buffer.from(valid, 'latin1') }],
    [
      'an invalid binary value',
      { value: '{', headers: { ce_id: '7f3a', ce_type: 'order.paid', ce_tenant: 'acme' } },
    ],
  ])('is complete for a record with %s', (_, message) => {
    expect(() => readKafkaMessage(message)).toThrow(expect.objectContaining({ identity: IDENTITY }));
  });

  test('omits attributes that cannot be stored', () => {
    const value = JSON.stringify({ type: 'order.paid', tenant: { name: 'Maria' }, id: 'a\0', data: 1 });
    expect(() => readKafkaMessage({ value })).toThrow(
      expect.objectContaining({ identity: { type: 'order.paid', tenant: null, id: null } }),
    );
  });
});
