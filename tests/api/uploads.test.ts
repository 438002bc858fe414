import { once } from 'node:events';
import { type ClientRequest, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { MAX_PUBLISH_BYTES } from '#lib/envelope';
import { waitUntil } from '../support/wait-until.ts';
import { PUBLISH_KEY, type Stack, startStack } from '../support/stack.ts';
import { STANDARD } from './documented-api.ts';

const EVENT = JSON.stringify({ type: 'a', tenant: 't', data: {} });

let stack: Stack;
const uploads: ClientRequest[] = [];

const waitForReservedBytes = (expected) =>
  waitUntil(async () => expect(await stack.readMetric('aviso_publish_bytes_in_flight')).toBe(expected));

beforeAll(async () => {
  stack = await startStack({ contracts: ['standard'], services: ['admin-api'] });
});
afterEach(async () => {
  for (const upload of uploads.splice(0)) upload.destroy();
  await waitForReservedBytes(0);
});
afterAll(() => stack.stop());

/** Sends the headers alone. Without `content-length`, the body is chunked. */
function startUpload(headers = {}) {
  const upload = request(`${stack.api.url}${STANDARD}/events`, {
    method: 'POST',
    agent: false,
    headers: { authorization: `Bearer ${PUBLISH_KEY}`, ...headers },
  });
  uploads.push(upload);
  upload.on('error', () => {}).flushHeaders();
  return upload;
}

async function fillBudget(headers = { 'content-length': MAX_PUBLISH_BYTES } as object) {
  const holders = Array.from({ length: 4 }, () => startUpload(headers));
  await waitForReservedBytes(4 * MAX_PUBLISH_BYTES);
  return holders;
}

test('a small request is served while large ones fill the budget', async () => {
  await fillBudget();
  startUpload({ 'content-length': MAX_PUBLISH_BYTES });
  expect((await stack.api.post(`${STANDARD}/events`, EVENT)).status).toBe(202);
  await waitForReservedBytes(4 * MAX_PUBLISH_BYTES);
});

test('a request that waits is served when a client disconnects', async () => {
  const [holder] = await fillBudget({});
  const response = once(startUpload().end(EVENT), 'response');
  await stack.api.post(`${STANDARD}/events`, EVENT);
  holder!.destroy();
  expect((await response)[0].statusCode).toBe(202);
});

test('a stalled upload is aborted with a 408 in favour of a waiting request', async () => {
  const [holder] = await fillBudget();
  const stalled = once(holder!, 'response');
  const [response] = await once(startUpload().end(EVENT), 'response');
  expect(response.statusCode).toBe(202);
  expect(await json((await stalled)[0])).toMatchObject({ status: 408, code: 'request_timeout' });
});

test('a request gets a 429 with Retry-After when too many are waiting', async () => {
  await fillBudget();
  const waiters = Array.from({ length: 257 }, () => startUpload());
  const [response] = await Promise.any(waiters.map((upload) => once(upload, 'response')));
  expect([response.statusCode, response.headers['retry-after']]).toEqual([429, '2']);
});

test('a request with a wrong key or an excessive length is rejected without waiting', async () => {
  await fillBudget();
  const rejected = [
    startUpload({ authorization: 'Bearer wrong' }),
    startUpload({ 'content-length': 2 ** 30 }),
  ];
  const responses = await Promise.all(rejected.map((upload) => once(upload, 'response')));
  expect(responses.map(([{ statusCode }]) => statusCode)).toEqual([401, 413]);
  await waitForReservedBytes(4 * MAX_PUBLISH_BYTES);
});
