import { expect, test } from '@jest/globals';
import { MAX_DELAYED_ENTRIES, MessageBuffer } from './message-buffer.ts';
import { readWakeupMessage } from './messages.ts';
import { Topics } from './topics.ts';

const createBuffer = () => new MessageBuffer(new Topics('aviso'));
const drainMessages = (buffer) =>
  buffer.drainRecords(0).map(({ topic, value }) => ({ topic, ...readWakeupMessage(Buffer.from(value)) }));

test("an endpoint's due wake-ups merge into the earliest", () => {
  const buffer = createBuffer();
  for (const dueAt of [30, 10, 20]) buffer.addDueWakeup(1, dueAt);
  expect(drainMessages(buffer)).toMatchObject([{ topic: 'aviso.deliveries', work: [[1, 10]] }]);
});

test.each([
  [1, '500ms', 500],
  [9_999, '2s', 2_000],
  [10_000, '10s', 10_000],
])('a wake-up that is due in %d ms goes to the %s delay topic', (dueAt, label, holdUntil) => {
  const buffer = createBuffer();
  buffer.addDelayedWakeup(1, dueAt);
  expect(drainMessages(buffer)).toEqual([{ topic: `aviso.delay.${label}`, holdUntil, work: [[1, dueAt]] }]);
});

test('delayed wake-ups above the limit are dropped', () => {
  const buffer = createBuffer();
  for (let dueAt = 1; dueAt <= MAX_DELAYED_ENTRIES + 10; dueAt++) buffer.addDelayedWakeup(1, dueAt);
  expect(drainMessages(buffer).flatMap(({ work }) => work).length).toBe(MAX_DELAYED_ENTRIES);
});
