import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
ALTER TABLE endpoints
  -- Whether the last word on the endpoint was "failing", and when that was last said.
  ADD failing_noticed    boolean NOT NULL DEFAULT false,
  ADD failing_noticed_at timestamptz,
  -- Set once the retries that were waiting when the pause began have been discarded.
  ADD retries_expired    boolean NOT NULL DEFAULT false;
CREATE INDEX endpoints_paused ON endpoints (paused_at) WHERE paused_at IS NOT NULL;

-- The outbox. Writers hold the endpoint's row, so one endpoint's keys rise in the order of their commits.
CREATE TABLE notices (
  key         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id          uuid NOT NULL DEFAULT gen_random_uuid(),
  type        text NOT NULL,
  time        timestamptz NOT NULL,
  contract    text NOT NULL,
  endpoint_id text NOT NULL,
  tenant      text,
  app         text,
  reason      text
);

CREATE TABLE replays (
  key       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  endpoint  bigint NOT NULL,
  selection jsonb NOT NULL,
  after_seq bigint NOT NULL,
  turns     integer NOT NULL DEFAULT 0
);

-- The rows of a deleted endpoint, or of an erased tenant.
CREATE TABLE purges (
  key           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  endpoint      bigint,
  contract      text COLLATE "C",
  tenant        text COLLATE "C",
  kept_type     text COLLATE "C",
  -- Events from this number on belong to a new tenant of the same id.
  before_seq    bigint,
  first_pass_at bigint,
  claimed_until timestamptz NOT NULL DEFAULT '-infinity',
  CONSTRAINT purges_one_subject CHECK (num_nonnulls(endpoint, tenant) = 1)
);
CREATE INDEX purges_of_tenant ON purges (tenant, contract) WHERE tenant IS NOT NULL;

CREATE FUNCTION spare_new_tenant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE purges SET before_seq = nextval('event_seq')
  WHERE tenant = NEW.id AND contract = NEW.contract AND before_seq IS NULL;
  RETURN NULL;
END $$;
CREATE TRIGGER tenants_spare_new AFTER INSERT ON tenants FOR EACH ROW EXECUTE FUNCTION spare_new_tenant();

-- Outlives the contract's file, so that the log of a contract that is no longer loaded still expires.
CREATE TABLE log_retention (
  contract     text PRIMARY KEY,
  retention_ms bigint NOT NULL
);

-- The encryption key that each running process seals with.
CREATE TABLE sealing_keys (
  process    uuid PRIMARY KEY,
  key_id     text NOT NULL,
  expires_at timestamptz NOT NULL
);
`;

/** What the background workers keep: notices, replays, purges, retention and key rotation. */
export class Lifecycle1799000005000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP FUNCTION spare_new_tenant CASCADE;
      DROP TABLE sealing_keys, log_retention, purges, replays, notices;
      DROP INDEX endpoints_paused;
      ALTER TABLE endpoints DROP failing_noticed, DROP failing_noticed_at, DROP retries_expired`);
  }
}
