import { expect, test } from '@jest/globals';
import { RouteMatcher } from './route-matcher.ts';

test("yields to the event loop between one event's filters", async () => {
  let hasYielded = false;
  const yieldStates: boolean[] = [];
  const getVisibleData = () => {
    yieldStates.push(hasYielded);
    setImmediate(() => (hasYielded = true));
    // Blocks for longer than a time slice.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    return {};
  };
  const route = { tenant: 'a', eventTypes: null, scopes: null, filter: 'true' };
  const event = { type: 't', tenant: 'a', scope: null, body: Buffer.alloc(0), getVisibleData };
  await new RouteMatcher([route, route] as never).matchEvent(event as never);
  expect(yieldStates).toEqual([false, true]);
});
