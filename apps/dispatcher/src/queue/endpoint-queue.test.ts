import { describe, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { FROM_START } from '#lib/wakeups';
import { Capacity } from '../limits/capacity.ts';
import { EndpointQueue } from './endpoint-queue.ts';

const CONFIG = { version: 1, url: 'https://a.example', maxConcurrency: 32, rateLimit: null, ordered: false };
const createRow = (seq, dueAt = 100) => ({ seq, dueAt, bodyBytes: 10 });

function createQueue(config = {}, capacity = new Capacity(100, 100_000)) {
  const queue = new EndpointQueue(1, capacity);
  queue.setConfig({ ...CONFIG, ...config }, 0);
  queue.wake(100);
  return queue;
}

/** Fetches from `table`, which is sorted by due time and `seq`, as the prefetcher does. */
function fetchRows(queue, table, rowCount = 4) {
  const request = queue.beginFetch(rowCount);
  const rows = table
    .filter(({ dueAt, seq }) => (dueAt - request.afterDueAt || seq - request.afterSeq) > 0)
    .slice(0, request.size);
  queue.markConfigVerified();
  if (queue.acceptFetchResult(request, null)) {
    for (const row of rows) {
      if (!queue.skipIfClaimed(row) && queue.claimForSending(row, 0)) queue.enqueue({ row, authorizedAt: 0 });
    }
    queue.completeFetchResult(request, rows.length);
  }
  queue.endFetch(10);
}

function dequeueAll(queue) {
  const seqs = [];
  while (queue.nextDelivery) seqs.push(queue.dequeue(0).row.seq);
  return seqs;
}

describe('cursor', () => {
  const table = [1, 2, 3].map((seq) => createRow(seq));

  test('a fetch continues after the last claimed row', () => {
    const queue = createQueue();
    fetchRows(queue, table, 2);
    expect(queue.beginFetch(2)).toMatchObject({ afterDueAt: 100, afterSeq: 2, size: 2 });
  });

  test('a fetch after a rewind is enlarged by the claimed rows', () => {
    const queue = createQueue();
    fetchRows(queue, table, 2);
    queue.wake(100);
    expect(queue.beginFetch(2)).toMatchObject({ afterSeq: 0, size: 4 });
  });

  test('a fetch result is ignored if the buffer was dropped during the fetch', () => {
    const queue = createQueue();
    fetchRows(queue, table, 2);
    const request = queue.beginFetch(2);
    queue.dropBuffer();
    expect(queue.acceptFetchResult(request, null)).toBe(false);
  });

  test('a row that is resent while claimed is fetched again after its result', () => {
    const queue = createQueue();
    fetchRows(queue, [createRow(1)]);
    dequeueAll(queue);
    fetchRows(queue, [createRow(1, 200)]);
    expect(dequeueAll(queue)).toEqual([]);
    queue.settleClaim(1);
    fetchRows(queue, [createRow(1, 200)]);
    expect(dequeueAll(queue)).toEqual([1]);
  });

  test('any interleaving of wake-ups, drops and results sends each row exactly once', async () => {
    const steps = fc.array(fc.constantFrom('fetch', 'send', 'settle', 'wake', 'restart', 'drop'), {
      size: 'medium',
    });
    const property = fc.property(steps, (stepNames) => {
      const queue = createQueue();
      let rows = Array.from({ length: 20 }, (_, index) => createRow(index + 1, 100 + (index >> 2)));
      const expectedSeqs = rows.map(({ seq }) => seq);
      const sentSeqs = [];
      const inFlightSeqs = [];
      const send = () => {
        if (!queue.nextDelivery) return;
        const { seq } = queue.dequeue(0).row;
        sentSeqs.push(seq);
        inFlightSeqs.push(seq);
      };
      const settle = () => {
        const seq = inFlightSeqs.pop();
        if (seq !== undefined) queue.settleClaim(seq);
        rows = rows.filter((row) => row.seq !== seq);
      };
      const actions = {
        send,
        settle,
        fetch: () => queue.needsFetch && fetchRows(queue, rows),
        wake: () => queue.wake(101),
        restart: () => queue.wake(FROM_START),
        drop: () => queue.dropBuffer(),
      };
      const drainSteps = expectedSeqs.flatMap(() => ['fetch', 'fetch', 'send', 'settle']);
      for (const name of [...stepNames, ...drainSteps]) actions[name]();
      expect(sentSeqs.toSorted((a, b) => a - b)).toEqual(expectedSeqs);
    });
    await fc.assert(property, { seed: 1 });
  });
});

test('an ordered queue needs no fetch until its result is written', () => {
  const queue = createQueue({ ordered: true });
  fetchRows(queue, [createRow(1)]);
  dequeueAll(queue);
  expect(queue.needsFetch).toBe(false);
  queue.settleClaim(1);
  expect(queue.needsFetch).toBe(true);
});

test('halt releases the memory of the buffer', () => {
  const capacity = new Capacity(100, 100_000);
  const queue = createQueue({}, capacity);
  fetchRows(queue, [createRow(1), createRow(2)]);
  expect(capacity.usedBytes).toBe(20);
  queue.halt();
  expect(capacity.usedBytes).toBe(0);
});

test('a halted queue is not idle while a request is in flight', () => {
  const queue = createQueue();
  fetchRows(queue, [createRow(1), createRow(2)]);
  queue.dequeue(0);
  queue.halt();
  expect([queue.isIdle, queue.hasUnsettledDeliveries]).toEqual([false, true]);
});

test.each([
  [100, 0],
  [FROM_START, 1],
])('a wake-up with due time %d cancels a wait %d times', (dueAt, cancelCount) => {
  const queue = createQueue();
  const cancelTimer = jest.fn();
  queue.beginWait(cancelTimer);
  queue.wake(dueAt);
  expect(cancelTimer).toHaveBeenCalledTimes(cancelCount);
});

describe('an unresponsive queue with no free slot', () => {
  const now = 5_000;

  function createUnresponsiveQueue() {
    const queue = createQueue();
    while (queue.quota.getFreeSlots(0) > 0) queue.quota.acquireSlot(0);
    return queue;
  }

  test('plans no fetch', () => {
    expect(createUnresponsiveQueue().planFetchSize(0, now)).toBeUndefined();
  });

  test('fetches only its version after a wake-up from the start', () => {
    const queue = createUnresponsiveQueue();
    queue.wake(FROM_START);
    expect(queue.planFetchSize(0, now)).toBe(0);
  });

  test.each([
    [CONFIG.url, 0],
    ['https://b.example', 4],
  ])('with a new version whose URL is %s has %d free slots', (url, freeSlots) => {
    const queue = createUnresponsiveQueue();
    queue.setConfig({ ...CONFIG, version: 2, url }, 0);
    expect(queue.quota.getFreeSlots(now)).toBe(freeSlots);
  });
});
