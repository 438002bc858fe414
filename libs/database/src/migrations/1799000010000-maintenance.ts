import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
-- PostgreSQL rejects a DELETE from a published table that has no replica identity. The log has no unique
-- index, and FULL needs none: it adds WAL only to deletes. Partitions don't inherit the setting.
CREATE FUNCTION set_log_replica_identity() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE IF EXISTS delivery_log_%s REPLICA IDENTITY FULL', NEW.id);
  RETURN NULL;
END $$;
-- Deferred, because open_log_partition creates the tables after it has inserted the row.
CREATE CONSTRAINT TRIGGER log_partitions_replica_identity AFTER INSERT ON log_partitions
  INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION set_log_replica_identity();
DO $$
DECLARE
  log_table regclass;
BEGIN
  FOR log_table IN SELECT relid FROM pg_partition_tree('delivery_log') ORDER BY level LOOP
    EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', log_table);
  END LOOP;
END $$;

-- A sparse index of bodies by tenant: the tenants that occur in each range of a partition. Erasures build it,
-- so intake writes no index entry for it.
CREATE TABLE body_ranges (
  key           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  part          integer NOT NULL REFERENCES log_partitions ON DELETE CASCADE,
  after_seq     bigint NOT NULL,
  last_seq      bigint NOT NULL,
  tenant_hashes integer[] NOT NULL,
  -- Until then, a batch in flight can add a body to the range. Null once the range has been read after that.
  open_until    bigint
);
CREATE INDEX body_ranges_of_tenant ON body_ranges USING gin (tenant_hashes) WITH (fastupdate = off);
CREATE INDEX body_ranges_of_partition ON body_ranges (part);
CREATE INDEX body_ranges_open ON body_ranges (key) WHERE open_until IS NOT NULL;
ALTER TABLE log_partitions ADD indexed_seq bigint NOT NULL DEFAULT 0;

CREATE INDEX rejected_events_of_tenant ON rejected_events (tenant, contract) WHERE tenant IS NOT NULL;

ALTER TABLE purges
  ADD created_at         timestamptz NOT NULL DEFAULT now(),
  -- The last seq (for an endpoint) or body range (for a tenant) that each pass has completed.
  ADD first_pass_cursor  bigint NOT NULL DEFAULT 0,
  ADD second_pass_cursor bigint NOT NULL DEFAULT 0;

ALTER TABLE log_retention
  ADD hold_for_ms bigint NOT NULL DEFAULT 604800000,
  -- When a health-monitor first ran without the contract. One that loads it clears this.
  ADD unloaded_at bigint;

ALTER TABLE notices ADD claimed_until timestamptz NOT NULL DEFAULT '-infinity';

-- Equals failing_since from the second failed attempt on, so whatever resets failing_since also resets this.
ALTER TABLE endpoints ADD confirmed_failing_since timestamptz;
UPDATE endpoints SET confirmed_failing_since = failing_since WHERE consecutive_failures > 1;
`;

/** Replica identities, resumable purges, policies of unloaded contracts and leases on notices. */
export class Maintenance1799000010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE endpoints DROP confirmed_failing_since;
      ALTER TABLE notices DROP claimed_until;
      ALTER TABLE log_retention DROP hold_for_ms, DROP unloaded_at;
      ALTER TABLE purges DROP created_at, DROP first_pass_cursor, DROP second_pass_cursor;
      ALTER TABLE log_partitions DROP indexed_seq;
      DROP INDEX rejected_events_of_tenant;
      DROP TABLE body_ranges;
      DROP FUNCTION set_log_replica_identity CASCADE`);
  }
}
