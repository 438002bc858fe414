import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { CloudEvent, emitterFor, HTTP, httpTransport, Mode } from 'cloudevents';
import { type Receiver, startReceiver } from '../support/receiver.ts';
import { PUBLISH_KEY, type Stack, startStack } from '../support/stack.ts';
import { STANDARD } from './documented-api.ts';

const EVENTS = `${STANDARD}/events`;

let stack: Stack;
let receiver: Receiver;

beforeAll(async () => {
  receiver = await startReceiver();
  stack = await startStack({ contracts: ['standard'], services: ['admin-api', 'dispatcher'] });
  await stack.createEndpoint('standard', 'acme', { url: receiver.getUrl('/hook') });
});
afterAll(async () => {
  await receiver.stop();
  await stack.stop();
});

const createEvent = (fields) =>
  new CloudEvent({ type: 'order.paid', source: '/orders', tenant: 'acme', ...fields });

test.each([
  [Mode.BINARY, { data: { total: 5 } }, { total: 5 }],
  [Mode.STRUCTURED, { data: { total: 5 } }, { total: 5 }],
  [Mode.STRUCTURED, {}, null],
  [Mode.STRUCTURED, { data: Buffer.from('{"total":5}'), datacontenttype: 'application/json' }, { total: 5 }],
])("the SDK's emitter in %s mode publishes %j", async (mode, fields, expectedData) => {
  const emit = emitterFor(httpTransport(stack.api.url + EVENTS), { mode });
  const response = await emit(createEvent(fields), { headers: { authorization: `Bearer ${PUBLISH_KEY}` } });
  const { ids } = JSON.parse((response as { body: string }).body);
  const { headers, json } = await receiver.takeNextRequest('/hook');
  expect([headers['webhook-id'], json.type, json.data]).toEqual([ids[0], 'order.paid', expectedData]);
});

test('a binary-mode event without a body is delivered with null data', async () => {
  const { headers } = HTTP.binary(createEvent({}));
  await stack.api.request('POST', EVENTS, undefined, headers as Record<string, string>);
  expect((await receiver.takeNextRequest('/hook')).json.data).toBeNull();
});

test('an event has one id in binary, structured and batch mode', async () => {
  const event = createEvent({ data: { total: 1 } });
  const batch = {
    headers: { 'content-type': 'application/cloudevents-batch+json' },
    body: JSON.stringify([event]),
  };
  const responses = [];
  for (const { headers, body } of [HTTP.binary(event), HTTP.structured(event), batch]) {
    responses.push(await stack.api.request('POST', EVENTS, body, headers as Record<string, string>));
  }
  const id = (await receiver.takeNextRequest('/hook')).headers['webhook-id'];
  expect(responses).toMatchObject(Array(3).fill({ status: 202, body: { ids: [id] } }));
});
