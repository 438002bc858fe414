import { MAX_ID_LENGTH, MAX_SOURCE_LENGTH, MAX_TENANT_LENGTH, MAX_TYPE_LENGTH } from './limits.ts';
import { type EventIdentity, EventRejection } from './rejection.ts';
import { isRfc3339Range, parseTime } from './time.ts';

export interface IncomingEvent {
  id: string;
  type: string;
  tenant: string;
  /** Empty if the event has no source. */
  source: string;
  /** Milliseconds since the Unix epoch. */
  time: number;
  /** False if `time` defaults to the publication time. */
  hasExplicitTime: boolean;
  /** The exact source bytes of one valid JSON value: a view of the record, not a copy. */
  data: Buffer;
  traceparent: string | null;
}

/** An event's attributes from either CloudEvents mode, before validation. */
export type RawAttributes = Record<
  'id' | 'type' | 'tenant' | 'source' | 'time' | 'specversion' | 'traceparent',
  string | undefined
>;

/** The `data` of a CloudEvent that has none. */
export const NULL_DATA = Buffer.from('null');

// PostgreSQL cannot store NUL or an unpaired surrogate, and a line break would allow log injection.
const UNSTORABLE = /[\p{Cc}\p{Cs}\u2028\u2029]/u;
const VISIBLE_ASCII = /^[!-~]+$/;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

function checkText(field: string, text: string, maxLength: number): string | null {
  if (text === '') return `${field} must not be empty`;
  if (text.length > maxLength)
    return `${field} must have at most ${maxLength} characters, but has ${text.length}`;
  if (UNSTORABLE.test(text)) {
    return `${field} must not contain control characters, line breaks or unpaired surrogates`;
  }
  return null;
}

/** Returns the validation error of `tenant` under every contract, or null. */
export function checkTenantId(tenant: string): string | null {
  return checkText('tenant', tenant, MAX_TENANT_LENGTH);
}

/** Returns the validation error of `type`, or null. A type must be valid in an HTTP header. */
export function checkEventType(type: string): string | null {
  if (type.length <= MAX_TYPE_LENGTH && VISIBLE_ASCII.test(type) && !type.includes('*')) return null;
  return `type must be 1 to ${MAX_TYPE_LENGTH} visible ASCII characters, without spaces or *`;
}

/** Reads the identity of a rejected event. An attribute that cannot be read or stored is null. */
export function readIdentity(
  readAttribute: (name: keyof EventIdentity) => string | undefined,
): EventIdentity {
  const readStorable = (name: keyof EventIdentity, maxLength: number) => {
    try {
      const value = readAttribute(name);
      return value !== undefined && checkText(name, value, maxLength) === null ? value : null;
    } catch (error) {
      if (error instanceof EventRejection) return null;
      throw error;
    }
  };
  return {
    type: readStorable('type', MAX_TYPE_LENGTH),
    tenant: readStorable('tenant', MAX_TENANT_LENGTH),
    id: readStorable('id', MAX_ID_LENGTH),
  };
}

function requireAttribute(field: string, value: string | undefined): string {
  if (value === undefined) throw new EventRejection('missing_field', `${field} is missing`);
  return value;
}

function parseExplicitTime(text: string): number {
  const time = parseTime(text);
  if (time !== null) return time;
  throw new EventRejection(
    'invalid_field',
    'time must be an RFC 3339 date and time with its offset, such as 2026-09-03T18:04:12Z',
  );
}

function requirePublicationTime(time: number): number {
  // Kafka reports -1 for a record that has no timestamp.
  if (time >= 0 && isRfc3339Range(time)) return time;
  throw new EventRejection('missing_field', 'time is missing, and the record has no usable timestamp');
}

export function createEvent(attributes: RawAttributes, data: Buffer, publishedAt: number): IncomingEvent {
  const id = requireAttribute('id', attributes.id);
  const type = requireAttribute('type', attributes.type);
  const tenant = requireAttribute('tenant', attributes.tenant);
  const { source = '', specversion = '1.0', time, traceparent } = attributes;
  const validationError =
    checkText('id', id, MAX_ID_LENGTH) ??
    checkEventType(type) ??
    checkTenantId(tenant) ??
    (source === '' ? null : checkText('source', source, MAX_SOURCE_LENGTH)) ??
    (specversion === '1.0' ? null : 'specversion must be "1.0"');
  if (validationError !== null) throw new EventRejection('invalid_field', validationError);

  return {
    id,
    type,
    tenant,
    source,
    time: time === undefined ? requirePublicationTime(publishedAt) : parseExplicitTime(time),
    hasExplicitTime: time !== undefined,
    data,
    // An invalid traceparent is ignored, because tracing must not cause an event to be rejected.
    traceparent: traceparent !== undefined && TRACEPARENT.test(traceparent) ? traceparent : null,
  };
}
