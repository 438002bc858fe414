import type { MigrationInterface, QueryRunner } from 'typeorm';

// Statements on these tables are held to their indexes, so fresh statistics would cost much and change nothing.
const SELDOM_ANALYZED = 'autovacuum_analyze_threshold = 500000, autovacuum_analyze_scale_factor = 1';

// A delivery is known by (endpoint, seq), where seq numbers its event in the order of acceptance.
// Times in these tables are milliseconds since the epoch, which lanes use as cursors without converting.
// They have no foreign keys: a check per row costs as much as the insert.
const SCHEMA = /* sql */ `
CREATE TABLE instance (
  only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  delivery_id_key uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO instance DEFAULT VALUES;

-- Each batch of events takes the next block of numbers.
CREATE SEQUENCE event_seq START 4096 INCREMENT 4096;

CREATE TABLE event_keys (
  id          uuid PRIMARY KEY,
  digest      bigint NOT NULL,
  accepted_at bigint NOT NULL
) WITH (${SELDOM_ANALYZED}, autovacuum_vacuum_insert_threshold = 1000000);

-- One row for each contract and day. Its id is the partition key "part" of bodies and delivery_log.
CREATE TABLE log_partitions (
  id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  contract text NOT NULL,
  day      date NOT NULL,
  UNIQUE (contract, day)
);

CREATE TABLE bodies (
  seq    bigint NOT NULL,
  part   integer NOT NULL,
  tenant text COLLATE "C" NOT NULL,
  body   text NOT NULL,
  PRIMARY KEY (seq, part)
) PARTITION BY LIST (part);
ALTER TABLE bodies ALTER body SET STORAGE EXTERNAL;

CREATE TABLE queue (
  endpoint      bigint NOT NULL,
  seq           bigint NOT NULL,
  created_at    bigint NOT NULL,
  due_at        bigint NOT NULL,
  part          integer NOT NULL,
  body_bytes    integer NOT NULL,
  -- All attempts ever made. It guards result writes.
  attempt_count integer NOT NULL DEFAULT 0,
  -- The attempts of the present retry budget.
  tries         integer NOT NULL DEFAULT 0,
  -- Resends that were asked for and not yet attempted.
  resends       integer NOT NULL DEFAULT 0,
  -- Set when a rejected or dead delivery comes back, since a delivery counts once against its endpoint.
  failed_before boolean NOT NULL DEFAULT false,
  event_id      uuid NOT NULL,
  type          text COLLATE "C" NOT NULL,
  tenant        text COLLATE "C" NOT NULL,
  traceparent   text,
  -- One line of JSON for each attempt.
  attempts      text NOT NULL DEFAULT '',
  PRIMARY KEY (endpoint, seq)
) WITH (
  ${SELDOM_ANALYZED}, autovacuum_vacuum_scale_factor = 0.2, autovacuum_vacuum_threshold = 50000,
  autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false
);
-- The condition always holds. It keeps the planner from taking this index for a lookup by primary key,
-- which looks as cheap while the queue is empty. Statements that want the index repeat the condition.
CREATE INDEX queue_due ON queue (endpoint, due_at, seq) WHERE due_at > 0;

CREATE TABLE delivery_log (
  endpoint      bigint NOT NULL,
  seq           bigint NOT NULL,
  created_at    bigint NOT NULL,
  ended_at      bigint NOT NULL,
  part          integer NOT NULL,
  body_bytes    integer NOT NULL,
  attempt_count integer NOT NULL,
  event_id      uuid NOT NULL,
  type          text COLLATE "C" NOT NULL,
  tenant        text COLLATE "C" NOT NULL,
  status        text COLLATE "C" NOT NULL,
  reason        text,
  attempts      text NOT NULL,
  CONSTRAINT delivery_log_status CHECK (status IN ('delivered', 'rejected', 'dead', 'discarded'))
) PARTITION BY LIST (part);
-- One index serves every filter: its later columns are tested inside the index, without visiting rows.
CREATE INDEX delivery_log_newest ON delivery_log
  (endpoint, seq, created_at, part, hashtext(type), hashtext(tenant), uuid_hash(event_id), status);
CREATE INDEX delivery_log_undelivered ON delivery_log (endpoint, status, seq) WHERE status <> 'delivered';

-- Attaching a finished table, unlike creating a partition, blocks no reader or writer.
CREATE FUNCTION open_log_partition(for_contract text, for_day date) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
  part integer := (SELECT id FROM log_partitions WHERE contract = for_contract AND day = for_day);
  parent text;
BEGIN
  IF part IS NOT NULL THEN RETURN part; END IF;
  INSERT INTO log_partitions (contract, day) VALUES (for_contract, for_day)
    ON CONFLICT DO NOTHING RETURNING id INTO part;
  IF part IS NULL THEN RETURN open_log_partition(for_contract, for_day); END IF;
  FOREACH parent IN ARRAY ARRAY['bodies', 'delivery_log'] LOOP
    EXECUTE format(
      'CREATE TABLE %1$s_%2$s (LIKE %1$s INCLUDING CONSTRAINTS INCLUDING STORAGE)
         WITH (${SELDOM_ANALYZED}, toast_tuple_target = 8160,
               autovacuum_vacuum_insert_threshold = %3$s, autovacuum_vacuum_insert_scale_factor = 0.1);
       ALTER TABLE %1$s ATTACH PARTITION %1$s_%2$s FOR VALUES IN (%2$s)',
      -- The log's index can answer alone only for pages that a vacuum has seen.
      parent, part, CASE parent WHEN 'bodies' THEN 1000000 ELSE 200000 END);
  END LOOP;
  RETURN part;
END $$;

CREATE TABLE shard_leases (
  shard      integer PRIMARY KEY,
  owner      uuid NOT NULL,
  expires_at timestamptz NOT NULL
);

-- Endpoints that still have requests in flight at a dispatcher that gave up their shard.
CREATE TABLE lane_leases (
  endpoint   bigint NOT NULL,
  owner      uuid NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (owner, endpoint)
);
`;

/** What is owed and what has ended: the queue, the log, their bodies and the dispatchers' leases. */
export class Deliveries1799000001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE lane_leases, shard_leases, delivery_log, queue, bodies, log_partitions, event_keys, instance;
      DROP SEQUENCE event_seq;
      DROP FUNCTION open_log_partition`);
  }
}
