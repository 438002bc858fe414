import { beforeAll, expect, test } from '@jest/globals';
import { DAY } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';

const harness = new Harness({ contracts: ['standard'] });

beforeAll(() => harness.stack.runSql('CREATE PUBLICATION everything FOR ALL TABLES'));

async function createDeliveredEndpoint() {
  const target = await harness.createEndpoint('standard');
  await target.postEvents();
  const [delivery] = await target.expectDeliveries({ status: 'delivered' });
  return { target, delivery };
}

test('a resend works while all tables are published', async () => {
  const { target, delivery } = await createDeliveredEndpoint();
  await harness.api.requestOrThrow('POST', `/v1/deliveries/${delivery.id}/resend`);
  await target.expectDeliveries({ status: 'delivered', attemptCount: 2 });
});

test('a replay works while all tables are published', async () => {
  const { target, delivery } = await createDeliveredEndpoint();
  await target.postAction('replay', { statuses: ['delivered'], since: delivery.createdAt });
  await target.expectDeliveries({ status: 'delivered', attemptCount: 2 });
});

test("an erasure works in a later day's partition while all tables are published", async () => {
  const { stack } = harness;
  stack.clock.advance(DAY);
  const { target } = await createDeliveredEndpoint();
  await stack.api.requestOrThrow('DELETE', `/v1/contracts/standard/tenants/${target.tenant}`);
  await expectRows(stack, 0, 'delivery_log WHERE tenant = $1', [target.tenant]);
  await expectRows(stack, 0, 'bodies WHERE tenant = $1', [target.tenant]);
});

test('every table and partition has a replica identity', async () => {
  const tables = await harness.stack.runSql(`
    SELECT relname AS name, relreplident = 'f' OR EXISTS (
      SELECT FROM pg_index WHERE indrelid = pg_class.oid AND (indisprimary OR indisreplident)) AS "hasIdentity"
    FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')`);
  expect(tables.filter(({ name }) => /^delivery_log_\d+$/.test(name)).length).toBeGreaterThan(0);
  expect(tables.filter(({ hasIdentity }) => !hasIdentity)).toEqual([]);
});
