export const REJECTION_CODES = [
  'invalid_encoding',
  'invalid_json',
  'too_deep',
  'event_too_large',
  'too_many_events',
  'invalid_event',
  'missing_field',
  'invalid_field',
  'unknown_type',
  'reserved_type',
  'invalid_data',
  'body_too_large',
  'conflict',
] as const;

export type RejectionCode = (typeof REJECTION_CODES)[number];

/** The attributes that identify a rejected event. Each is null if it is missing or not storable text. */
export interface EventIdentity {
  type: string | null;
  tenant: string | null;
  id: string | null;
}

const UNKNOWN_IDENTITY: EventIdentity = { type: null, tenant: null, id: null };

/** The reason that an event is not accepted. `message` is stored and logged, so it never contains payload values. */
export class EventRejection extends Error {
  override readonly name = 'EventRejection';
  readonly code: RejectionCode;
  readonly identity: EventIdentity;

  constructor(code: RejectionCode, message: string, identity = UNKNOWN_IDENTITY) {
    // A topic can contain millions of invalid records, and capturing a stack trace costs more than parsing one.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.code = code;
    this.identity = identity;
  }

  /** Returns a copy whose message names the event's `index` in a published array. */
  withIndex(index: number): EventRejection {
    return new EventRejection(this.code, `event at index ${index}: ${this.message}`, this.identity);
  }

  withIdentity({ type, tenant, id }: EventIdentity): EventRejection {
    return new EventRejection(this.code, this.message, { type, tenant, id });
  }
}

export function checkByteLength(subject: 'event' | 'request', byteLength: number, limit: number): void {
  if (byteLength <= limit) return;
  throw new EventRejection(
    'event_too_large',
    `the ${subject} has ${byteLength} bytes, and the limit is ${limit}`,
  );
}
