import { PackedBodies, toNumberArray, toTextArray, toUuidArray } from '../../binary-arrays.ts';
import { buildPositionUpdate, type PositionUpdate } from '../ingest-positions/position-update.ts';
import { buildPartitionLookup } from '../log-partitions/partition-lookup.ts';
import { buildLogInsert, buildQueueInsert } from './columns.ts';

export interface NewEvent {
  uuid: string;
  digest: number;
  type: string;
  tenant: string;
  body: Buffer;
  traceparent: string | null;
}

export interface NewDelivery {
  endpoint: number;
  /** An index into the batch's events. */
  event: number;
  /** Logged immediately instead of queued, because its endpoint is paused. */
  discarded: boolean;
}

export interface NewBatch {
  contract: string;
  partitionId: number;
  firstSeq: number;
  now: number;
  events: NewEvent[];
  deliveries: NewDelivery[];
  positions: PositionUpdate[];
}

// Known keys are excluded beforehand, so these are plain inserts, which cost less than ON CONFLICT.
// A key that another writer stored in between fails the whole statement, and the caller retries.
// In a select list, unnest streams its rows; in FROM it would copy every body once more.
export const STORE_BATCH = {
  name: 'store-batch',
  text: /* sql */ `
    WITH advanced AS (${buildPositionUpdate('@positions')}
    ), keys AS (
      INSERT INTO event_keys (id, digest, accepted_at)
      SELECT unnest(@eventIds::uuid[]), unnest(@digests::bigint[]), @now::bigint
    ), stored AS (
      INSERT INTO bodies (seq, part, tenant, body)
      SELECT @firstSeq::bigint + generate_series(0, cardinality(@eventIds) - 1), @partitionId::integer,
             unnest(@eventTenants::text[]), unnest(@bodies::text[])
    ), delivery AS NOT MATERIALIZED (
      SELECT *, @firstSeq + event AS seq, @now AS created_at, @partitionId AS part, 0 AS attempt_count,
             @eventIds[event + 1] AS event_id, '' AS attempts
      FROM (
        SELECT unnest(@endpoints::bigint[]) AS endpoint, unnest(@eventIndexes::integer[]) AS event,
               unnest(@discardFlags::boolean[]) AS discarded, unnest(@bodySizes::integer[]) AS body_bytes,
               unnest(@types::text[]) AS type, unnest(@tenants::text[]) AS tenant,
               unnest(@traceparents::text[]) AS traceparent
      ) input
    ), logged AS (${buildLogInsert('delivery', { ended_at: '@now', status: `'discarded'`, reason: `'endpoint_paused'` })}
      WHERE discarded AND true = ANY (@discardFlags)
    ), queued AS (${buildQueueInsert('delivery', { due_at: '@now', traceparent: 'traceparent' })}
      WHERE NOT discarded
    )
    SELECT assert_unchanged(@partitionId = ${buildPartitionLookup('@contract', '@now')}, 'The log partition'),
           assert_unchanged(count(*) = jsonb_array_length(@positions), 'An ingest position')
    FROM advanced`,
};

export function createBatchParameters(batch: NewBatch, bodies: PackedBodies) {
  const { contract, partitionId, firstSeq, now, events, deliveries } = batch;
  const deliveryEvents = deliveries.map((delivery) => events[delivery.event]!);
  return {
    contract,
    partitionId,
    firstSeq,
    now,
    eventIds: toUuidArray(events.map((event) => event.uuid)),
    digests: toNumberArray(events.map((event) => event.digest)),
    eventTenants: toTextArray(events.map((event) => event.tenant)),
    bodies: bodies.array,
    endpoints: toNumberArray(deliveries.map((delivery) => delivery.endpoint)),
    eventIndexes: toNumberArray(deliveries.map((delivery) => delivery.event)),
    discardFlags: toNumberArray(deliveries.map((delivery) => delivery.discarded)),
    bodySizes: toNumberArray(deliveryEvents.map((event) => event.body.length)),
    types: toTextArray(deliveryEvents.map((event) => event.type)),
    tenants: toTextArray(deliveryEvents.map((event) => event.tenant)),
    traceparents: toTextArray(deliveryEvents.map((event) => event.traceparent)),
    positions: JSON.stringify(batch.positions),
  };
}
