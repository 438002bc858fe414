import { expect, test } from '@jest/globals';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { migrations } from '../../libs/database/src/migrations/index.ts';
import { createDatabase } from '../support/infrastructure.ts';

async function openMigrated(resources, url, appliedMigrations) {
  const source = new DataSource({ type: 'postgres', driver: pg, url, migrations: appliedMigrations });
  resources.adopt(await source.initialize(), () => source.destroy());
  await source.runMigrations({ transaction: 'all' });
  return source;
}

test('migrating lets a published log partition that already exists be deleted from', async () => {
  await using resources = new AsyncDisposableStack();
  const { url, drop } = await createDatabase();
  resources.defer(drop);
  const earlierMigrations = migrations.slice(
    0,
    migrations.findIndex(({ name }) => name.startsWith('Maintenance')),
  );
  const source = await openMigrated(resources, url, earlierMigrations);
  await source.query(
    `SELECT open_log_partition('c', '2027-01-01'); CREATE PUBLICATION everything FOR ALL TABLES`,
  );
  await expect(source.query('DELETE FROM delivery_log')).rejects.toThrow('replica identity');

  await openMigrated(resources, url, migrations);
  await expect(source.query('DELETE FROM delivery_log')).resolves.toEqual([[], 0]);
});
