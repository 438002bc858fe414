// The contract that docs/contracts/writing.md builds, which consists only of YAML.
import { expect, test } from '@jest/globals';
import { verify } from '@octokit/webhooks-methods';
import { BDCAI } from '../support/contract-expectations.ts';
import { DAY } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';
import { getApplicationHeaders } from '../support/raw-headers.ts';

const GITHUB = { ...BDCAI, contract: 'github', type: 'issues' };
const harness = new Harness({ contracts: ['docs/contracts/examples/github.yaml'], deleteEndpoints: true });

const verifyRequest = ({ text, headers }, secret: string) =>
  verify(secret, text, headers['x-hub-signature-256']);

test("a delivery is the event's data with GitHub's headers", async () => {
  const data = '{ "ref": "refs/heads/año", "size": 1.0 }';
  const endpoint = await harness.createEndpoint(GITHUB);
  const request = await endpoint.deliverEvent(endpoint.buildRecord(data, 'push'));
  expect(request.text).toBe(data);
  expect(getApplicationHeaders(request)).toEqual({
    Accept: '*/*',
    'Content-Type': 'application/json',
    'User-Agent': 'GitHub-Hookshot/aviso',
    'X-GitHub-Event': 'push',
    'X-GitHub-Delivery': expect.stringMatching(BDCAI.eventIdPattern),
    'X-Hub-Signature-256': expect.stringMatching(/^sha256=[\da-f]{64}$/),
  });
});

test("GitHub's verifier accepts a delivery with the current secret only", async () => {
  const endpoint = await harness.createEndpoint(GITHUB);
  const request = await endpoint.deliverEvent(endpoint.buildRecord('{ "ref": "refs/heads/año" }', 'push'));
  expect(await verifyRequest(request, endpoint.secret)).toBe(true);

  const { secret } = await endpoint.postAction('rotate-secret');
  const next = await endpoint.deliverEvent();
  expect([await verifyRequest(next, secret), await verifyRequest(next, endpoint.secret)]).toEqual([
    true,
    false,
  ]);
});

test('a failed delivery is sent again only by a resend', async () => {
  const endpoint = await harness.createEndpoint(GITHUB, { responses: [500, 200] });
  await endpoint.produceEvents();
  const [{ id }] = await endpoint.expectDeliveries({ status: 'dead', attemptCount: 1, nextAttemptAt: null });
  harness.clock.advance(DAY);
  await endpoint.resendDelivery(id);
  await endpoint.expectDeliveries({ status: 'delivered', attemptCount: 2 });
});

test('the test event is a ping', async () => {
  const endpoint = await harness.createEndpoint(GITHUB);
  await endpoint.postAction('test');
  const request = await endpoint.waitForNextRequest();
  expect(request).toMatchObject({ headers: { 'x-github-event': 'ping' } });
  expect(request.json).toEqual({ zen: expect.any(String) });
  expect(await verifyRequest(request, endpoint.secret)).toBe(true);
});

test('an event that does not match the catalog is rejected', async () => {
  const endpoint = await harness.createEndpoint(GITHUB);
  const rejected = await endpoint.expectRejections(2, { type: 'star' }, { type: 'push' });
  expect(rejected.map(({ code }) => code).sort()).toEqual(['invalid_data', 'unknown_type']);
});
