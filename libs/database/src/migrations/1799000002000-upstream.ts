import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
-- Where reading began in each topic, fixed when a contract first named it: an offset by partition number.
CREATE TABLE topic_starts (
  topic    text PRIMARY KEY,
  topic_id text NOT NULL,
  offsets  jsonb NOT NULL
);

CREATE TABLE rejected_events (
  key             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  contract        text NOT NULL,
  topic           text NOT NULL,
  -- Kafka's own id: a topic that is deleted and made again uses the same offsets anew.
  topic_id        text NOT NULL DEFAULT '',
  partition       integer NOT NULL,
  "offset"        bigint NOT NULL,
  code            text NOT NULL,
  reason          text NOT NULL,
  rejected_at     timestamptz NOT NULL,
  retry_requested boolean NOT NULL DEFAULT false,
  CONSTRAINT rejected_events_position UNIQUE (topic, topic_id, partition, "offset")
);
CREATE INDEX rejected_events_newest ON rejected_events (contract, key);
CREATE INDEX rejected_events_to_retry ON rejected_events (key) WHERE retry_requested;
`;

/** What ingest knows about the upstream topics. */
export class Upstream1799000002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE rejected_events, topic_starts');
  }
}
