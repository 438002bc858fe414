import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
CREATE TABLE dispatchers (
  id         uuid PRIMARY KEY,
  -- Counts the dispatcher's renewals. An unexpected value shows that a failover or a restore lost writes.
  heartbeat  bigint NOT NULL,
  expires_at timestamptz NOT NULL
);
`;

/** The live dispatchers, which divide the shards by their rank in this table. */
export class Dispatchers1799000008000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE dispatchers');
  }
}
