import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  checkTenantId,
  EventRejection,
  MAX_EVENT_BYTES,
  MAX_NESTING,
  MAX_PUBLISH_BYTES,
  readKafkaRecord,
  readPublishBody,
} from './index.ts';

const NOW = 1_800_000_000_000;
const BASE_EVENT = { id: '7f3a', type: 'order.paid', tenant: 'acme', data: { total: 5 } };
const NONCANONICAL_JSON =
  '{"zz":1, "10":2,"2":3,"id":9007199254740993,"p":1.10,"e":1e400,"s":"a\\u0000b\\ud800"}';

const readRecord = (value, headers = {}) =>
  readKafkaRecord({ value: Buffer.from(value), headers, timestamp: NOW });
const readWithFields = (fields) => readRecord(JSON.stringify({ ...BASE_EVENT, ...fields }));
const createRecordWithData = (data) => `{"id":"1","type":"t","tenant":"a","data":${data}}`;
const readPublish = (value) => readPublishBody(Buffer.from(JSON.stringify(value)), NOW);

function getRejection(action) {
  try {
    action();
    return null;
  } catch (error) {
    if (!(error instanceof EventRejection)) throw error;
    return `${error.code}: ${error.message}`;
  }
}

describe('a structured record', () => {
  test("defaults its time to the record's timestamp", () => {
    expect(readWithFields({ time: null, source: null })).toEqual({
      ...BASE_EVENT,
      data: Buffer.from('{"total":5}'),
      source: '',
      time: NOW,
      hasExplicitTime: false,
      traceparent: null,
    });
  });

  test('preserves the bytes of data', () => {
    expect(readRecord(createRecordWithData(NONCANONICAL_JSON)).data.toString()).toBe(NONCANONICAL_JSON);
  });

  test('may be formatted by a Windows editor', () => {
    const event = readRecord(`\uFEFF${JSON.stringify(BASE_EVENT, null, '\t').replaceAll('\n', '\r\n')}\r\n`);
    expect({ ...event, data: JSON.parse(event.data.toString()) }).toMatchObject(BASE_EVENT);
  });

  test('preserves the digits of integer ids', () => {
    const event = readRecord('{"id":9007199254740993,"tenant":88,"type":"t","data":1}');
    expect(event).toMatchObject({ id: '9007199254740993', tenant: '88' });
  });

  test.each([
    ['2026-09-03T18:04:12Z', '2026-09-03T18:04:12.000Z'],
    ['2026-09-03T15:04:12.123999-03:00', '2026-09-03T18:04:12.123Z'],
    ['2026-09-03 20:04:12.5+02', '2026-09-03T18:04:12.500Z'],
    ['2026-09-03t23:34:12+0530', '2026-09-03T18:04:12.000Z'],
    ['2028-02-29T00:00:00z', '2028-02-29T00:00:00.000Z'],
    ['0001-01-01T00:00:00Z', '0001-01-01T00:00:00.000Z'],
  ])('reads the time %s', (time, expected) => {
    expect(readWithFields({ time })).toMatchObject({ time: Date.parse(expected), hasExplicitTime: true });
  });

  test.each([
    ['time', '2026-09-03T18:04:12'],
    ['time', '2026-02-29T00:00:00Z'],
    ['time', '2026-09-03T24:00:00Z'],
    ['time', '9999-12-31T23:59:59-01:00'],
    ['time', 1_800_000_000],
    ['id', 1.5],
    ['id', ''],
    ['id', 'x'.repeat(513)],
    ['tenant', { id: 1 }],
    ['type', 7],
    ['type', 'order.😀'],
    ['type', 'order.*'],
    ['specversion', '0.3'],
    ...['id', 'type', 'tenant', 'source'].flatMap((field) =>
      ['private\0', 'private\r\n', 'private\ud800'].map((value) => [field, value]),
    ),
  ])('is rejected for the %s %j, without the value in the message', (field, value) => {
    const reason = getRejection(() => readWithFields({ [field]: value }));
    expect(reason).toMatch(`invalid_field: ${field as string} must`);
    expect(reason).not.toContain('private');
  });

  test('may have emoji in its id, tenant and source', () => {
    const fields = { id: '😀', tenant: 'São Paulo 😀', source: '/😀' };
    expect(readWithFields(fields)).toMatchObject(fields);
    expect(checkTenantId(fields.tenant)).toBeNull();
  });

  test.each(['id', 'type', 'tenant', 'data'])('requires %s', (field) => {
    expect(getRejection(() => readWithFields({ [field]: undefined }))).toMatch(
      `missing_field: ${field} is missing`,
    );
  });

  test.each([
    ['invalid_json', ''],
    ['invalid_json', 'hello'],
    ['invalid_json', `${createRecordWithData(1)}${createRecordWithData(2)}`],
    ['invalid_event', `[${createRecordWithData(1)}]`],
    ['invalid_encoding', Buffer.from(createRecordWithData('"é"'), 'latin1')],
    ['too_deep', createRecordWithData('['.repeat(MAX_NESTING + 1) + ']'.repeat(MAX_NESTING + 1))],
    ['too_deep', '['.repeat(1_000_000)],
    ['event_too_large', createRecordWithData(`"${'x'.repeat(MAX_EVENT_BYTES)}"`)],
  ])('is rejected as %s (%#)', (code, value) => {
    expect(getRejection(() => readRecord(value))).toMatch(`${code}:`);
  });

  test('may nest up to the limit', () => {
    expect(
      readRecord(createRecordWithData('['.repeat(MAX_NESTING) + ']'.repeat(MAX_NESTING))).data,
    ).toHaveLength(2 * MAX_NESTING);
  });

  test('has a valid traceparent from its field or header', () => {
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
    expect(readWithFields({ traceparent }).traceparent).toBe(traceparent);
    expect(readRecord(createRecordWithData(1), { traceparent: Buffer.from(traceparent) }).traceparent).toBe(
      traceparent,
    );
  });

  test('ignores an invalid traceparent', () => {
    expect(readWithFields({ traceparent: 7 }).traceparent).toBeNull();
    expect(readWithFields({ traceparent: '00-\0' }).traceparent).toBeNull();
  });
});

describe('a binary record', () => {
  const headers = { ce_id: Buffer.from('7f3a'), ce_type: ['old', 'order.paid'], ce_tenant: 'acme' };

  test('is the same event as a structured one', () => {
    const time = '2026-09-03T18:04:12Z';
    expect(readRecord('\uFEFF{"total":5}\n', { ...headers, ce_time: time, ce_source: '/shop' })).toEqual(
      readWithFields({ time, source: '/shop' }),
    );
  });

  test('is read as structured if its content type is a CloudEvents type', () => {
    expect(
      readRecord(createRecordWithData(1), { ...headers, 'content-type': 'application/cloudevents+json' })
        .type,
    ).toBe('t');
  });

  test('requires JSON as its value', () => {
    expect(getRejection(() => readRecord('1,"x":2', headers))).toMatch('invalid_json');
  });

  test('requires UTF-8 in its headers', () => {
    expect(getRejection(() => readRecord('1', { ...headers, ce_id: Buffer.of(0xff) }))).toMatch(
      'ce_id header',
    );
  });

  test.each([null, Buffer.alloc(0)])('has null data when its value is %j', (value) => {
    expect(readKafkaRecord({ value, headers, timestamp: NOW })).toEqual(readWithFields({ data: null }));
  });

  test('is a tombstone when it has neither a value nor ce_ headers', () => {
    expect(readKafkaRecord({ value: null, headers: {}, timestamp: NOW })).toBeNull();
  });
});

describe('an HTTP publish', () => {
  test('generates a unique id for each event without one', () => {
    const events = readPublish(Array.from({ length: 1000 }, () => ({ ...BASE_EVENT, id: undefined })));
    expect(new Set(events.map(({ id }) => id)).size).toBe(1000);
  });

  test('accepts a single event', () => {
    expect(readPublish(BASE_EVENT)).toEqual([readWithFields({})]);
  });

  test('accepts an empty array', () => {
    expect(readPublish([])).toEqual([]);
  });

  test('names the index of an invalid event', () => {
    expect(getRejection(() => readPublish([BASE_EVENT, { ...BASE_EVENT, tenant: null }]))).toBe(
      'missing_field: event at index 1: tenant is missing',
    );
  });

  test('limits the event count', () => {
    expect(getRejection(() => readPublish(Array.from({ length: 1001 }, () => BASE_EVENT)))).toMatch(
      'too_many_events',
    );
  });

  test('limits the request size', () => {
    expect(getRejection(() => readPublishBody(Buffer.alloc(MAX_PUBLISH_BYTES + 1), NOW))).toMatch(
      'event_too_large',
    );
  });
});

describe('compared with the platform parsers', () => {
  const options = { seed: 1, numRuns: 4000 };
  const space = fc.constantFrom('', '', ' ', '\r\n\t');

  test('data is found among duplicate, escaped and nested keys', async () => {
    const key = fc.constantFrom('"data"', '"d\\u0061ta"', '"dat"', '"data "', '"\\"data"', '"dáta"', '""');
    const value = fc.oneof(
      fc.json({ maxDepth: 3 }),
      fc.constantFrom('{"data":1}', '"\\\\"', '"\\",\\"data\\":"'),
    );
    const member = fc
      .tuple(space, key, space, fc.constant(':'), space, value, space)
      .map((parts) => parts.join(''));
    await fc.assert(
      fc.property(fc.array(member, { minLength: 1, maxLength: 4 }), (members) => {
        const text = `{"id":"0","data":0,"\\u0069d":"1","type":"t","tenant":"a",${members.join()}}`;
        const event = readRecord(text);
        expect([event.id, JSON.parse(event.data.toString())]).toEqual(['1', JSON.parse(text).data]);
      }),
      options,
    );
  });

  test('the same texts are valid', async () => {
    const token = fc.constantFrom(
      ...'{}[]":,\\ \n\f\0-+.eE019u/é'.split(''),
      'true',
      'null',
      'fals',
      '\\u00e9',
      '',
    );
    const mutatedJson = fc
      .tuple(fc.json({ maxDepth: 2 }), fc.nat(), fc.nat(1), token)
      .map(
        ([json, index, deleteCount, inserted]) =>
          json.slice(0, index % json.length) + inserted + json.slice((index % json.length) + deleteCount),
      );
    const randomTokens = fc.array(token, { maxLength: 6 }).map((tokens) => tokens.join(''));
    const isValidJson = (text) => {
      try {
        JSON.parse(text);
        return true;
      } catch {
        return false;
      }
    };
    const headers = { ce_id: '1', ce_type: 't', ce_tenant: 'a' };
    await fc.assert(
      fc.property(fc.oneof(mutatedJson, randomTokens), (text) => {
        expect(getRejection(() => readRecord(text, headers)) === null).toBe(text === '' || isValidJson(text));
        expect(getRejection(() => readRecord(createRecordWithData(text))) === null).toBe(
          isValidJson(createRecordWithData(text)),
        );
      }),
      options,
    );
  });

  test('an instant is parsed from any UTC offset', async () => {
    const instant = fc.integer({ min: -60_000_000_000_000, max: 250_000_000_000_000 });
    await fc.assert(
      fc.property(instant, fc.constantFrom('UTC', '-03:00', '+05:45', '+14:00'), (ms, timeZone) => {
        const time = Temporal.Instant.fromEpochMilliseconds(ms).toString({ timeZone });
        expect(readWithFields({ time }).time).toBe(ms);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
