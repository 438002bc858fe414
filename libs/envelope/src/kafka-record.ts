import { isUtf8 } from 'node:buffer';
import { type IncomingEvent, createEvent } from './attributes.ts';
import { isStructuredContentType, readBinaryEvent } from './binary-mode.ts';
import { expectEnd, expectUtf8, findDocumentStart } from './json-scanner.ts';
import { MAX_EVENT_BYTES } from './limits.ts';
import { checkByteLength, EventRejection } from './rejection.ts';
import { readStructuredEvent, readStructuredIdentity } from './structured-mode.ts';

export interface KafkaRecord {
  value: Buffer | null;
  headers: Record<string, Buffer | string | (Buffer | string)[] | undefined> | undefined;
  timestamp: number;
}

/** Kafka allows duplicate headers, and its own clients read the last one. */
function getLastHeader({ headers }: KafkaRecord, name: string): Buffer | string | undefined {
  const value = headers?.[name];
  return (Array.isArray(value) ? value.at(-1) : value) ?? undefined;
}

function readTextHeader(record: KafkaRecord, name: string): string | undefined {
  const value = getLastHeader(record, name);
  if (value === undefined || typeof value === 'string' || isUtf8(value)) return value?.toString();
  throw new EventRejection('invalid_encoding', `the ${name} header is not valid UTF-8`);
}

function readTraceparent(record: KafkaRecord): string | undefined {
  return (getLastHeader(record, 'traceparent') ?? getLastHeader(record, 'ce_traceparent'))?.toString();
}

function isBinaryMode(record: KafkaRecord): boolean {
  if ((getLastHeader(record, 'ce_type') ?? getLastHeader(record, 'ce_id')) === undefined) return false;
  return !isStructuredContentType(getLastHeader(record, 'content-type')?.toString());
}

/** Parses a record in either CloudEvents mode. Returns null for a tombstone. Throws EventRejection. */
export function readKafkaRecord(record: KafkaRecord): IncomingEvent | null {
  const { value, timestamp } = record;
  if (isBinaryMode(record)) {
    return readBinaryEvent({
      body: value,
      readAttribute: (name) => readTextHeader(record, `ce_${name}`),
      traceparent: readTraceparent(record),
      publishedAt: timestamp,
    });
  }
  if (value === null) return null;

  const start = findDocumentStart(value);
  try {
    checkByteLength('event', value.length, MAX_EVENT_BYTES);
    expectUtf8(value);
    const { attributes, data, end } = readStructuredEvent(value, start);
    expectEnd(value, end);
    attributes.traceparent ??= readTraceparent(record);
    return createEvent(attributes, data, timestamp);
  } catch (error) {
    throw error instanceof EventRejection ? error.withIdentity(readStructuredIdentity(value, start)) : error;
  }
}
