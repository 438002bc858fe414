import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
-- Operations that continue after the API call that started them. The owner's columns decide who may read one.
CREATE TABLE jobs (
  id              text PRIMARY KEY DEFAULT 'job_' || replace(gen_random_uuid()::text, '-', ''),
  type            text NOT NULL,
  contract        text COLLATE "C" NOT NULL,
  tenant          text COLLATE "C",
  app             text COLLATE "C",
  -- A job is deleted with the endpoint that it acts on.
  endpoint        bigint REFERENCES endpoints ON DELETE CASCADE,
  status          text NOT NULL DEFAULT 'running',
  -- The parameters and the cursor, in the format of the job's type.
  state           jsonb NOT NULL,
  processed_count bigint NOT NULL DEFAULT 0,
  skipped_count   bigint NOT NULL DEFAULT 0,
  step_count      integer NOT NULL DEFAULT 0,
  -- Consecutive failed steps.
  failure_count   integer NOT NULL DEFAULT 0,
  error           text,
  created_at      timestamptz NOT NULL,
  -- No step starts before this time, which is the database's: it is a worker's lease, or a backoff.
  locked_until    timestamptz NOT NULL DEFAULT '-infinity',
  finished_at     timestamptz,
  CONSTRAINT jobs_status CHECK (status IN ('running', 'completed', 'failed'))
);
CREATE INDEX jobs_running ON jobs (type, step_count, created_at) WHERE status = 'running';
CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX jobs_of_endpoint ON jobs (endpoint) WHERE endpoint IS NOT NULL;

ALTER TABLE rejected_events
  -- Set when the row stands for a batch that could not be decoded.
  ADD last_offset bigint,
  ADD type        text,
  ADD tenant      text,
  ADD source_id   text;
CREATE INDEX rejected_events_offsets ON rejected_events (topic, partition, "offset");
UPDATE rejected_events SET last_offset = substring(reason FROM 'offsets [0-9]+ to ([0-9]+)')::bigint
WHERE code = 'unreadable';
`;

/** Background jobs, and the attributes by which rejected records are selected. */
export class Jobs1799000009000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX rejected_events_offsets;
      ALTER TABLE rejected_events DROP last_offset, DROP type, DROP tenant, DROP source_id;
      DROP TABLE jobs`);
  }
}
