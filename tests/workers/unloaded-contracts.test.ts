import { beforeAll, expect, test } from '@jest/globals';
import { DAY, HOUR, MINUTE } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';
import { waitUntil } from '../support/wait-until.ts';

const retired = {
  name: 'retired',
  extends: 'standard',
  retry: { delays: ['20d'] },
  health: { holdFor: '3d' },
  log: { retention: '5d' },
};
const harness = new Harness({
  contracts: ['standard', retired],
  services: ['admin-api', 'dispatcher', 'health-monitor'],
});
const endpoints = {};

const expectQueuedMetric = (count) =>
  waitUntil(async () =>
    expect(
      await harness.stack.readMetric('aviso_unloaded_contract_deliveries', { contract: 'retired' }),
    ).toBe(count),
  );

beforeAll(async () => {
  for (const role of ['retrying', 'paused', 'erased']) {
    endpoints[role] = await harness.createEndpoint('retired', { responses: [500] });
    await endpoints[role].postEvents();
    await endpoints[role].expectDeliveries({ attemptCount: 1 });
  }
  await endpoints.paused.postAction('pause');
  await harness.stack.restart({ contracts: ['standard'] });
});

test("an unloaded contract's queued deliveries are counted in a metric", () => expectQueuedMetric(3));

test('its tenants can be erased', async () => {
  const { stack } = harness;
  const { tenant } = endpoints.erased;
  await stack.api.requestOrThrow('DELETE', `/v1/contracts/retired/tenants/${tenant}`);
  await expectRows(stack, 0, 'queue WHERE tenant = $1', [tenant]);
  await expectRows(stack, 0, 'bodies WHERE tenant = $1', [tenant]);
  await expectRows(stack, 2, 'bodies');
});

test.each([
  ['retired/tenants/unknown', 404],
  ['unknown/tenants/unknown', 404],
  ['retired/tenants/a%00b', 422],
])('DELETE %s returns %d', async (path, expectedStatus) => {
  expect((await harness.api.delete(`/v1/contracts/${path}`)).status).toBe(expectedStatus);
});

test("its queued deliveries are discarded once the contract's holdFor has elapsed", async () => {
  const { stack } = harness;
  stack.clock.advance(3 * DAY - HOUR);
  await expectQueuedMetric(2);
  stack.clock.advance(HOUR + MINUTE);
  await expectRows(stack, 2, `delivery_log WHERE status = 'discarded' AND reason = 'held_too_long'`);
  await expectQueuedMetric(0);
});

test('its log and bodies are dropped after its retention', async () => {
  harness.clock.advance(3 * DAY);
  await expectRows(harness.stack, 0, 'bodies');
  await expectRows(harness.stack, 0, 'delivery_log');
});

test('loading it again resets the hold time', async () => {
  await harness.stack.restart({ contracts: ['standard', retired] });
  await expectRows(harness.stack, 0, 'log_retention WHERE unloaded_at IS NOT NULL');
});
