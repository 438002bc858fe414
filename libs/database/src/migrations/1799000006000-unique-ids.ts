import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
-- Identifies the server process and the copy of the data on which the sequences were last advanced.
ALTER TABLE instance ADD server_id text;

-- A standby or a backup has older sequence values than the server that it replaces. So after every server
-- start, promotion or restore, each sequence moves to a value derived from the time. That value is above all
-- values issued before, provided that they were issued at a lower average rate than per_second.
CREATE FUNCTION advance_sequences() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  current_id text := concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), 'event_seq'::regclass::oid,
                               (SELECT oid FROM pg_database WHERE datname = current_database()));
  elapsed_seconds numeric := extract(epoch FROM clock_timestamp() - timestamptz '2027-01-01 00:00Z');
BEGIN
  -- The row lock makes other new connections wait until the sequences have moved.
  UPDATE instance SET server_id = current_id WHERE server_id IS DISTINCT FROM current_id;
  IF NOT FOUND THEN RETURN; END IF;
  -- An imported installation id can put its sequence ahead of the time. It then skips a random gap, so that
  -- two copies of one backup do not continue at the same value.
  PERFORM setval(name, CASE WHEN last_value < time_value THEN time_value
                            ELSE last_value + floor(gap * (1 + 9 * random()))::bigint END)
  FROM (VALUES
    ('event_seq'::regclass, 0, 4096, 2000, 0),
    ('endpoints_key_seq', 0, 1, 10000, 0),
    ('purges_key_seq', 0, 1, 10000, 0),
    ('installations_id_seq', 1000000000, 1, 1, 100000)
  ) sequences (name, start, increment, per_second, gap),
  nextval(name) last_value,
  LATERAL (SELECT start + increment * floor(elapsed_seconds * per_second)::bigint AS time_value) time_based;
END $$;

-- Dispatchers compare versions for equality. A counter would repeat a version that a failover rolled back.
CREATE OR REPLACE FUNCTION next_endpoint_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.version := floor(random() * 2147483647);
  RETURN NEW;
END $$;
`;

/** Keeps ids unique across a failover or a restore. */
export class UniqueIds1799000006000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION advance_sequences; ALTER TABLE instance DROP server_id');
  }
}
