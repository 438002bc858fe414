import { TRANSPORT_HEADERS } from '#lib/contract';
import { TargetError } from './errors.ts';

const MAX_HEADER_COUNT = 20;
const MAX_TOTAL_BYTES = 8192;
const HEADER_NAME_PATTERN = /^[\w!#$%&'*+.^`|~-]{1,128}$/;
const HEADER_VALUE_PATTERN = /^[ -~]*$/;

/** A contract may set these, but an endpoint may not: they change how the request or response body is decoded. */
const CONTENT_HEADERS = ['accept-encoding', 'content-type'];

/** Sent unless the contract or the endpoint overrides them. AWS WAF rejects a request without a User-Agent. */
export const DEFAULT_HEADERS = { 'User-Agent': 'Aviso', Accept: '*/*' } as const;

/** Validates an endpoint's `headers`, and throws a TargetError. Messages omit the values, which are secret. */
export function checkExtraHeaders(
  headers: Readonly<Record<string, string>>,
  reservedLowerCaseNames: Iterable<string>,
): void {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADER_COUNT) {
    rejectHeaders(`There are ${entries.length} extra headers; the limit is ${MAX_HEADER_COUNT}`);
  }
  const totalBytes = entries.reduce((sum, [name, value]) => sum + name.length + value.length, 0);
  if (totalBytes > MAX_TOTAL_BYTES) {
    rejectHeaders(`The extra headers total ${totalBytes} bytes; the limit is ${MAX_TOTAL_BYTES}`);
  }
  const reservedNames = new Set([...CONTENT_HEADERS, ...reservedLowerCaseNames]);
  const seenNames = new Set<string>();
  for (const [name, value] of entries) {
    const lowerCaseName = name.toLowerCase();
    if (!HEADER_NAME_PATTERN.test(name)) {
      rejectHeaders('A header name must be 1 to 128 letters, digits or token characters such as - and _');
    }
    if (TRANSPORT_HEADERS.has(lowerCaseName) || reservedNames.has(lowerCaseName)) {
      rejectHeaders(`Header ${name} is reserved and cannot be overridden`);
    }
    if (seenNames.has(lowerCaseName))
      rejectHeaders(`Header ${name} is a duplicate (names are case-insensitive)`);
    if (!HEADER_VALUE_PATTERN.test(value)) {
      rejectHeaders(`The value of header ${name} must contain only printable ASCII characters`);
    }
    seenNames.add(lowerCaseName);
  }
}

function rejectHeaders(message: string): never {
  throw new TargetError('invalid_headers', message);
}
