import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { Database } from '#lib/database';
import { Log } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';

const INSERT_PURGE = { name: 'insert-purge', text: 'INSERT INTO purges (endpoint) VALUES (@endpoint)' };
const READ_PURGES = { name: 'read-purges', text: 'SELECT endpoint FROM purges' };

let testDatabase;
let database;

beforeAll(async () => {
  testDatabase = await createDatabase();
  database = await Database.open(
    { DATABASE_URL: testDatabase.url, DATABASE_TLS: false },
    Log.create('silent'),
  );
});

afterAll(async () => {
  await database.close();
  await testDatabase.drop();
});

test('an afterCommit callback sees the committed rows from another connection', async () => {
  let rows;
  await database.transaction(async (transaction) => {
    transaction.afterCommit(async () => {
      rows = await database.hot.run(READ_PURGES);
    });
    await transaction.run(INSERT_PURGE, { endpoint: 7 });
  });
  expect(rows).toEqual([{ endpoint: 7 }]);
});

test('an afterCommit callback does not run after a rollback', async () => {
  const callback = jest.fn();
  const result = database.transaction(async (transaction) => {
    transaction.afterCommit(callback);
    await transaction.run({ name: 'fail', text: 'SELECT 1 / 0' });
  });
  await expect(result).rejects.toThrow('division by zero');
  expect(callback).not.toHaveBeenCalled();
});
