// CloudEvents' structured mode: one JSON object contains the attributes and `data`.
import { NULL_DATA, readIdentity, type RawAttributes } from './attributes.ts';
import {
  decodeString,
  expectUtf8,
  type JsonSpan,
  OPEN_BRACE,
  QUOTE,
  readJsonDocument,
  readJsonMembers,
  skipValue,
} from './json-scanner.ts';
import { MAX_EVENT_BYTES } from './limits.ts';
import { checkByteLength, type EventIdentity, EventRejection } from './rejection.ts';

const FIELDS = [
  'id',
  'type',
  'tenant',
  'time',
  'data',
  'source',
  'specversion',
  'traceparent',
  'data_base64',
];
const INTEGER = /^-?\d+$/;

/** Treats null as a missing attribute, because many serializers write an unset field that way. */
function readTextField(bytes: Buffer, span: JsonSpan | undefined, field: string): string | undefined {
  if (span === undefined) return undefined;
  if (bytes[span.start] === QUOTE) return decodeString(bytes, span.start, span.end);
  const source = bytes.toString('latin1', span.start, span.end);
  if (source === 'null') return undefined;
  const allowsInteger = field === 'id' || field === 'tenant';
  if (allowsInteger && INTEGER.test(source)) return source;
  throw new EventRejection(
    'invalid_field',
    `${field} must be a string${allowsInteger ? ' or an integer' : ''}`,
  );
}

function decodeBase64Data(base64: string): Buffer {
  let bytes: Buffer;
  try {
    bytes = Buffer.from(Uint8Array.fromBase64(base64).buffer);
  } catch {
    throw new EventRejection('invalid_field', 'data_base64 must be base64');
  }
  if (bytes.length === 0) return NULL_DATA;
  try {
    return readJsonDocument(bytes);
  } catch (error) {
    if (!(error instanceof EventRejection)) throw error;
    throw new EventRejection(error.code, `data_base64 must contain JSON: ${error.message}`);
  }
}

/** Parses the event at offset `start`. The caller has validated the encoding. */
export function readStructuredEvent(
  bytes: Buffer,
  start: number,
): { attributes: RawAttributes; data: Buffer; end: number } {
  if (bytes[start] !== OPEN_BRACE) {
    skipValue(bytes, start);
    throw new EventRejection('invalid_event', 'an event must be a JSON object');
  }
  const { members, end } = readJsonMembers(bytes, start, FIELDS);
  checkByteLength('event', end - start, MAX_EVENT_BYTES);
  const [id, type, tenant, time, dataSpan, source, specversion, traceparent, base64Span] = members;
  const attributes = {
    id: readTextField(bytes, id, 'id'),
    type: readTextField(bytes, type, 'type'),
    tenant: readTextField(bytes, tenant, 'tenant'),
    source: readTextField(bytes, source, 'source'),
    time: readTextField(bytes, time, 'time'),
    specversion: readTextField(bytes, specversion, 'specversion'),
    traceparent:
      traceparent && bytes[traceparent.start] === QUOTE
        ? decodeString(bytes, traceparent.start, traceparent.end)
        : undefined,
  };

  let data = dataSpan && bytes.subarray(dataSpan.start, dataSpan.end);
  if (base64Span !== undefined && (data === undefined || data.equals(NULL_DATA))) {
    const base64 = readTextField(bytes, base64Span, 'data_base64');
    if (base64 !== undefined) data = decodeBase64Data(base64);
  }
  // Outside CloudEvents, a missing `data` is probably a misnamed field, whose payload would be dropped silently.
  if (data === undefined && attributes.specversion === undefined) {
    throw new EventRejection(
      'missing_field',
      'data is missing; only a CloudEvent with specversion may omit it',
    );
  }
  return { attributes, data: data ?? NULL_DATA, end };
}

/** Reads the identity of the rejected event at offset `start`, from the members before any syntax error. */
export function readStructuredIdentity(bytes: Buffer, start: number): EventIdentity {
  const members: (JsonSpan | undefined)[] = [];
  try {
    if (bytes[start] === OPEN_BRACE) readJsonMembers(bytes, start, FIELDS, members);
  } catch (error) {
    if (!(error instanceof EventRejection)) throw error;
  }
  return readIdentity((name) => {
    const span = members[FIELDS.indexOf(name)];
    if (span !== undefined) expectUtf8(bytes.subarray(span.start, span.end));
    return readTextField(bytes, span, name);
  });
}
