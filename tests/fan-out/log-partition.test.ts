import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { QueueRepository } from '#lib/database';
import { startStack } from '../support/stack.ts';

let stack;

const publishEvent = (type) =>
  stack.api.requestOrThrow('POST', '/v1/contracts/standard/events', { type, tenant: 'a', data: {} });

beforeAll(async () => {
  stack = await startStack({ contracts: ['standard'], services: ['admin-api'] });
  await stack.createEndpoint('standard', 'a', { url: 'http://127.0.0.1:9/' });
  await publishEvent('before');
});

afterAll(() => stack.stop());

test("a batch is not stored in another contract's partition", async () => {
  const [{ part }] = await stack.runSql('SELECT part FROM queue');
  const batch = { contract: 'other', partitionId: part, firstSeq: 0, now: stack.clock.now() };
  await expect(
    stack.get(QueueRepository).storeBatch({ ...batch, events: [], deliveries: [], positions: [] }),
  ).rejects.toThrow('The log partition changed');
});

test('a partition id that a restore gave to another contract is not reused', async () => {
  await stack.runSql(`UPDATE log_partitions SET contract = 'other'`);
  await publishEvent('after');
  expect(
    await stack.runSql(`SELECT contract FROM queue JOIN log_partitions ON id = part WHERE type = 'after'`),
  ).toEqual([{ contract: 'standard' }]);
});
