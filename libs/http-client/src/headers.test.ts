import { expect, test } from '@jest/globals';
import { checkExtraHeaders } from './headers.ts';

const createHeaders = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`x-${index}`, 'a']));

test.each([{}, { Authorization: 'Bearer a.b', 'X-Api_Key': '' }, createHeaders(20), { a: 'x'.repeat(8191) }])(
  'valid headers are accepted (%#)',
  (headers) => {
    expect(() => checkExtraHeaders(headers, ['webhook-id'])).not.toThrow();
  },
);

test.each<[string, Record<string, string>]>([
  ['Webhook-ID is reserved and cannot be overridden', { 'Webhook-ID': 'secret' }],
  ['Host is reserved', { Host: 'secret' }],
  ['Transfer-Encoding is reserved', { 'Transfer-Encoding': 'chunked' }],
  ['X-A is a duplicate', { 'x-a': 'secret', 'X-A': 'secret' }],
  ['x-a must contain only printable ASCII', { 'x-a': 'secret\r\nx-b: 1' }],
  ['x-a must contain only printable ASCII', { 'x-a': 'secret\0' }],
  ['x-a must contain only printable ASCII', { 'x-a': 'secret😀' }],
  ['A header name must be', { 'x a': 'secret' }],
  ['A header name must be', { 'x-a\n': 'secret' }],
  ['A header name must be', { '': 'secret' }],
  ['21 extra headers; the limit is 20', createHeaders(21)],
  ['8193 bytes; the limit is 8192', { a: 'x'.repeat(8192) }],
])('invalid headers are rejected with "%s" (%#)', (message, headers) => {
  const validateHeaders = () => checkExtraHeaders(headers, ['webhook-id']);
  expect(validateHeaders).toThrow(message);
  expect(validateHeaders).toThrow(
    expect.objectContaining({ code: 'invalid_headers', message: expect.not.stringContaining('secret') }),
  );
});
