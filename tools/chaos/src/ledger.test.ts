import { describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { Audit } from './audit.ts';
import { ENDPOINT_COUNT, formatExpectedBody } from './events.ts';
import { Ledger } from './ledger.ts';

const SECRET = `whsec_${btoa('a key of the ledger test')}`;
const [UNORDERED, ORDERED] = [0, 1];
/** Of tenants 0 and 5. Both endpoints are ordered. */
const [HTTP_ENDPOINT, KAFKA_ENDPOINT] = [ORDERED, 11];

function createLedger() {
  const ledger = new Ledger(1, () => {});
  ledger.secrets.push(...Array.from({ length: ENDPOINT_COUNT }, () => SECRET));
  const sendRequest = (endpoint, event, overrides = {}) => {
    const { body = formatExpectedBody(event), id = `msg_${event}`, secret = SECRET, at = 0 } = overrides;
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': '5',
      'webhook-signature': new Webhook(secret).sign(id, new Date(5000), body),
      'delivery-id': overrides.deliveryId ?? `dlv_${endpoint}_${event}`,
    };
    return ledger.recordRequest(endpoint, headers, Buffer.from(body), at);
  };
  return { ledger, sendRequest };
}

describe('the ledger', () => {
  test.each([
    ['a request for another tenant', 'recipient', UNORDERED, 101, {}],
    ['a wrong key', 'signature', UNORDERED, 100, { secret: `whsec_${btoa('another key')}` }],
    [
      'a reserialized body',
      'body',
      UNORDERED,
      100,
      { body: JSON.stringify(JSON.parse(formatExpectedBody(100))) },
    ],
    ['a second id for an event', 'eventId', ORDERED, 0, { id: 'msg_other' }],
    ['an event id that names two events', 'eventId', UNORDERED, 100, { id: 'msg_0' }],
    ['a delivery id that names two events', 'deliveryId', UNORDERED, 100, { deliveryId: 'dlv_0_0' }],
  ])('rejects %s', (_, field, endpoint, event, overrides) => {
    const { ledger, sendRequest } = createLedger();
    sendRequest(UNORDERED, 0);
    sendRequest(endpoint, event, overrides);
    expect(Object.entries(ledger.invalidCounts).filter(([, count]) => count > 0)).toEqual([[field, 1]]);
    expect(ledger.deliveryCount).toBe(1);
  });

  test('counts only a request after completion as a duplicate', () => {
    const { ledger, sendRequest } = createLedger();
    let event = 0;
    while (sendRequest(UNORDERED, event) !== 500) event += 100;
    while (sendRequest(UNORDERED, event) !== 200);
    expect(ledger.findEntry(UNORDERED, event).duplicateCount).toBe(0);
    sendRequest(UNORDERED, event);
    expect(ledger.findEntry(UNORDERED, event).duplicateCount).toBe(1);
  });

  test('records an inversion when an ordered endpoint skips a missing or failing delivery', () => {
    const { ledger, sendRequest } = createLedger();
    sendRequest(UNORDERED, 500);
    let event = 0;
    while (sendRequest(ORDERED, event) !== 500) event += 100;
    expect(ledger.inversions).toEqual([]);
    while (sendRequest(ORDERED, event + 100) !== 200);
    sendRequest(ORDERED, event + 300);
    expect(ledger.inversions.map(({ overtakenEvents }) => overtakenEvents)).toEqual([[event], [event + 200]]);
  });
});

describe('the audit of a rewind', () => {
  const EVENT_COUNT = 300;
  const rewind = { cutoffAt: 10_000, switchedAt: 20_000, unreplicatedEvents: { start: 100, end: 200 } };
  const injections = [{ fault: { name: 'restore-database' }, startedAt: 0, endedAt: 40_000, rewind }];

  /** Delivers every event except `skipped`, [endpoint, event], at time `at`, and then duplicates the first delivery. */
  async function runAudit({
    skipped = [],
    at = 25_000,
    duplicateCount = 0,
    isInTopic = true,
    readLimit = EVENT_COUNT,
  }) {
    const { ledger, sendRequest } = createLedger();
    const logs = Array.from({ length: ENDPOINT_COUNT }, () => []);
    for (let event = 0; event < EVENT_COUNT; event++) {
      for (const endpoint of [(event % 100) * 2, (event % 100) * 2 + 1]) {
        if (event === skipped[1] && (endpoint === skipped[0] || !isInTopic)) continue;
        const status = ledger.getExpectedStatus(endpoint, event);
        let attemptCount = 1;
        while (![200, 400].includes(sendRequest(endpoint, event, { at })) && attemptCount < 8) attemptCount++;
        const { responseCount } = ledger.findEntry(endpoint, event);
        logs[endpoint].push({
          webhookId: `msg_${event}`,
          status,
          attemptCount,
          responseCount,
          timeoutCount: 0,
        });
      }
    }
    for (let count = 0; count < duplicateCount; count++) sendRequest(UNORDERED, 0, { at: 30_000 });
    return Audit.run({
      ledger,
      injections,
      eventCount: EVENT_COUNT,
      readLog: async (endpoint) => logs[endpoint],
      readUpstreamEvents: async () =>
        new Set([...Array(readLimit).keys()].filter((event) => isInTopic || event !== skipped[1])),
    });
  }

  test.each([
    [
      'an HTTP publish that the copy never had',
      { skipped: [HTTP_ENDPOINT, 100] },
      { unreplicated: 1, inversions: 1 },
    ],
    [
      'a record that is not in the topic',
      { skipped: [KAFKA_ENDPOINT, 105], isInTopic: false },
      { unwritten: 2, inversions: 1 },
    ],
    [
      'one duplicate of a delivery whose result it undid',
      { at: 15_000, duplicateCount: 1 },
      { rewindDuplicates: 1 },
    ],
  ])('explains %s', async (_, scenario, expected) => {
    const audit = await runAudit(scenario);
    expect(audit.examples).toEqual([]);
    expect(audit.explained).toMatchObject(expected);
  });

  test.each([
    [
      'a lost HTTP publish from before the cutoff',
      { skipped: [HTTP_ENDPOINT, 0] },
      { lost: 1, inversions: 1 },
    ],
    ['a lost HTTP publish from after the switch', { skipped: [HTTP_ENDPOINT, 200] }, { lost: 1 }],
    ['a lost record that is in the topic', { skipped: [KAFKA_ENDPOINT, 105] }, { lost: 1, inversions: 1 }],
    ['an inversion before the switch', { skipped: [HTTP_ENDPOINT, 100], at: 15_000 }, { inversions: 1 }],
    ['a second duplicate', { at: 15_000, duplicateCount: 2 }, { unexplainedDuplicates: 1 }],
    [
      'a duplicate of a delivery that the copy had logged',
      { at: 5000, duplicateCount: 1 },
      { unexplainedDuplicates: 1 },
    ],
    ['a duplicate of a delivery that began after it', { duplicateCount: 1 }, { unexplainedDuplicates: 1 }],
  ])('fails on %s', async (_, scenario, expected) => {
    expect((await runAudit(scenario)).findings).toMatchObject(expected);
  });

  test('rejects an incomplete read of the topic', async () => {
    await expect(runAudit({ skipped: [KAFKA_ENDPOINT, 105], readLimit: 50 })).rejects.toThrow(
      'Event 51 was received',
    );
  });
});
