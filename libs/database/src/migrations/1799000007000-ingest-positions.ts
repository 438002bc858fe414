import type { MigrationInterface, QueryRunner } from 'typeorm';

// Timestamps that are compared with those of Kafka records are real time, in milliseconds since the epoch.
const SCHEMA = /* sql */ `
-- Every batch updates its rows, so pages have free space for updates that touch no index.
CREATE TABLE ingest_positions (
  topic            text NOT NULL,
  partition        integer NOT NULL,
  topic_id         text NOT NULL,
  next_offset      bigint NOT NULL,
  -- Where reading continues when topic_id or next_offset is no longer valid.
  resume_timestamp bigint NOT NULL,
  -- The last record that was read. Another timestamp at its offset reveals a truncated log.
  last_record_offset    bigint,
  last_record_timestamp bigint,
  -- Records by outcome.
  accepted         bigint NOT NULL DEFAULT 0,
  repeated         bigint NOT NULL DEFAULT 0,
  unmatched        bigint NOT NULL DEFAULT 0,
  unknown_tenant   bigint NOT NULL DEFAULT 0,
  suppressed       bigint NOT NULL DEFAULT 0,
  ignored          bigint NOT NULL DEFAULT 0,
  rejected         bigint NOT NULL DEFAULT 0,
  expired          bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (topic, partition)
) WITH (fillfactor = 20);

-- The defaults describe rows of the previous version, which keeps its positions in the consumer group.
ALTER TABLE topic_starts
  ADD start_timestamp bigint NOT NULL DEFAULT 0,
  ADD uses_group_offsets boolean NOT NULL DEFAULT true;

CREATE TABLE unknown_tenants (
  contract     text COLLATE "C" NOT NULL,
  tenant       text COLLATE "C" NOT NULL,
  last_seen_at timestamptz NOT NULL,
  PRIMARY KEY (contract, tenant)
);

-- The last erasure of each tenant id. The id is hashed, since an erasure must not retain it.
CREATE TABLE tenant_erasure_times (
  tenant_hash bytea PRIMARY KEY,
  erased_at   bigint NOT NULL
);

CREATE FUNCTION hash_tenant(contract text, tenant text) RETURNS bytea LANGUAGE sql STABLE
  RETURN sha256(convert_to(contract || '/' || tenant, 'UTF8'));

CREATE FUNCTION record_erasure_time() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO tenant_erasure_times
    VALUES (hash_tenant(OLD.contract, OLD.id), floor(extract(epoch FROM clock_timestamp()) * 1000))
    ON CONFLICT (tenant_hash) DO UPDATE SET erased_at = excluded.erased_at;
  DELETE FROM unknown_tenants WHERE contract = OLD.contract AND tenant = OLD.id;
  RETURN NULL;
END $$;
CREATE TRIGGER tenants_record_erasure_time AFTER DELETE ON tenants
  FOR EACH ROW EXECUTE FUNCTION record_erasure_time();

-- Fails a statement whose input was read from another state of the database.
CREATE FUNCTION assert_unchanged(is_unchanged boolean, subject text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF is_unchanged IS NOT TRUE THEN
    RAISE serialization_failure USING MESSAGE = subject || ' changed after it was read';
  END IF;
END $$;
`;

/** Ingest's positions and outcome counts, recent unknown tenants, and the times of erasures. */
export class IngestPositions1799000007000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION record_erasure_time CASCADE;
      DROP FUNCTION assert_unchanged, hash_tenant;
      DROP TABLE tenant_erasure_times, unknown_tenants, ingest_positions;
      ALTER TABLE topic_starts DROP start_timestamp, DROP uses_group_offsets`);
  }
}
