import type { RequestFailure } from './errors.ts';

export const MAX_EXCERPT_BYTES = 1024;

/** The outcome of a request: a response, or the failure that prevented one. */
export interface HttpResult {
  status: number | null;
  retryAfter: string | null;
  /** A prefix of the response body, as text that PostgreSQL can store. */
  excerpt: string;
  /** Non-null if and only if `status` is null. */
  error: RequestFailure | null;
  durationMs: number;
}

export type ResultCallback = (result: HttpResult) => void;

export function createFailedResult(error: RequestFailure, durationMs = 0): HttpResult {
  return { status: null, retryAfter: null, excerpt: '', error, durationMs };
}

export function decodeExcerpt(body: Buffer, maxBytes: number): string {
  const text = body.toString('utf8', 0, maxBytes).replaceAll('\0', '\uFFFD');
  if (text.length * 3 <= maxBytes || Buffer.byteLength(text) <= maxBytes) return text;
  // Each NUL or invalid byte was replaced by U+FFFD, which takes three bytes.
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}
