import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { type IncomingEvent, createEvent } from './attributes.ts';
import { isStructuredContentType, readBinaryEvent } from './binary-mode.ts';
import { expectEnd, expectUtf8, findDocumentStart, OPEN_BRACKET, readJsonItems } from './json-scanner.ts';
import { MAX_PUBLISH_BYTES, MAX_PUBLISH_EVENTS } from './limits.ts';
import { checkByteLength, EventRejection } from './rejection.ts';
import { readStructuredEvent, readStructuredIdentity } from './structured-mode.ts';

/** Request headers as Node.js provides them: lower-case names, and one character for each byte of a value. */
export type HttpHeaders = Record<string, string | string[] | undefined>;

const QUOTED_STRING = /^"((?:[^"\\]|\\.)*)"$/;

function getHeader(headers: HttpHeaders, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

/** Decodes a header as the CloudEvents HTTP binding specifies: unquotes it, then percent-decodes it as UTF-8. */
function decodeAttributeHeader(headers: HttpHeaders, name: string): string | undefined {
  const value = getHeader(headers, name);
  if (value === undefined) return undefined;
  const unquoted = QUOTED_STRING.exec(value)?.[1]!.replaceAll(/\\(.)/g, '$1') ?? value;
  // Some SDKs do not percent-encode, so a `%` without two hexadecimal digits is literal.
  const decoded = unquoted.replaceAll(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const bytes = Buffer.from(decoded, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  throw new EventRejection('invalid_encoding', `the ${name} header must be percent-encoded UTF-8`);
}

/** Parses one structured event or an array of them. An event without `id` gets a UUID. Throws EventRejection. */
export function readPublishBody(body: Buffer, now: number, traceparent?: string): IncomingEvent[] {
  checkByteLength('request', body.length, MAX_PUBLISH_BYTES);
  expectUtf8(body);
  const events: IncomingEvent[] = [];

  const readEvent = (start: number): number => {
    try {
      const { attributes, data, end } = readStructuredEvent(body, start);
      attributes.id ??= randomUUID();
      attributes.traceparent ??= traceparent;
      events.push(createEvent(attributes, data, now));
      return end;
    } catch (error) {
      throw error instanceof EventRejection ? error.withIdentity(readStructuredIdentity(body, start)) : error;
    }
  };
  const readItem = (start: number): number => {
    if (events.length === MAX_PUBLISH_EVENTS) {
      throw new EventRejection('too_many_events', `a request must have at most ${MAX_PUBLISH_EVENTS} events`);
    }
    try {
      return readEvent(start);
    } catch (error) {
      throw error instanceof EventRejection ? error.withIndex(events.length) : error;
    }
  };

  const start = findDocumentStart(body);
  expectEnd(body, body[start] === OPEN_BRACKET ? readJsonItems(body, start, readItem) : readEvent(start));
  return events;
}

/** Parses an HTTP publish in structured, batch or binary mode. `body` may be absent. Throws EventRejection. */
export function readPublishRequest(
  body: Buffer | undefined,
  headers: HttpHeaders,
  now: number,
): IncomingEvent[] {
  const traceparent = getHeader(headers, 'traceparent') ?? getHeader(headers, 'ce-traceparent');
  const hasAttributeHeaders = (headers['ce-type'] ?? headers['ce-id']) !== undefined;
  if (!hasAttributeHeaders || isStructuredContentType(getHeader(headers, 'content-type'))) {
    return readPublishBody(body ?? Buffer.alloc(0), now, traceparent);
  }
  const readAttribute = (name: string) => decodeAttributeHeader(headers, `ce-${name}`);
  return [readBinaryEvent({ body: body ?? null, readAttribute, traceparent, publishedAt: now })];
}
