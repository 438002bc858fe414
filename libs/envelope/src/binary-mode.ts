// CloudEvents' binary mode: headers contain the attributes, and the Kafka value or HTTP body is `data`.
import { type IncomingEvent, NULL_DATA, readIdentity, createEvent } from './attributes.ts';
import { readJsonDocument } from './json-scanner.ts';
import { MAX_EVENT_BYTES } from './limits.ts';
import { checkByteLength, EventRejection } from './rejection.ts';

export interface BinaryMessage {
  body: Buffer | null;
  /** Returns the decoded header of the attribute `name`. Throws EventRejection. */
  readAttribute: (name: string) => string | undefined;
  traceparent: string | undefined;
  publishedAt: number;
}

/** A CloudEvents content type selects structured or batch mode, even if attribute headers are present. */
export function isStructuredContentType(contentType = ''): boolean {
  return contentType.toLowerCase().startsWith('application/cloudevents');
}

export function readBinaryEvent({
  body,
  readAttribute,
  traceparent,
  publishedAt,
}: BinaryMessage): IncomingEvent {
  try {
    checkByteLength('event', body?.length ?? 0, MAX_EVENT_BYTES);
    const data = body === null || body.length === 0 ? NULL_DATA : readJsonDocument(body);
    const attributes = {
      id: readAttribute('id'),
      type: readAttribute('type'),
      tenant: readAttribute('tenant'),
      source: readAttribute('source'),
      time: readAttribute('time'),
      specversion: readAttribute('specversion'),
      traceparent,
    };
    return createEvent(attributes, data, publishedAt);
  } catch (error) {
    throw error instanceof EventRejection ? error.withIdentity(readIdentity(readAttribute)) : error;
  }
}
