/** Every Kafka record ends with one of these. Each is a column of `ingest_positions`. */
export const RECORD_OUTCOMES = [
  'accepted',
  'repeated',
  'unmatched',
  'unknown_tenant',
  'suppressed',
  'ignored',
  'rejected',
] as const;

export type RecordOutcome = (typeof RECORD_OUTCOMES)[number];

/** `offset` is the next one to read. */
export interface IngestOffset {
  topic: string;
  topicId: string;
  partition: number;
  offset: number;
}

/** Advances a position from `offset`, which must be the stored one, to `nextOffset`. */
export interface PositionUpdate extends IngestOffset, Partial<Record<RecordOutcome, number>> {
  nextOffset: number;
  /** Null retains the stored value. */
  resumeTimestamp: number | null;
  /** Undefined retains the stored values. */
  lastRecordOffset?: number | undefined;
  lastRecordTimestamp?: number | undefined;
}

export const formatOutcomes = (format: (outcome: string) => string) => RECORD_OUTCOMES.map(format).join(', ');

/**
 * An UPDATE that applies the JSON array of `PositionUpdate` in `parameter`, and returns one row for each match.
 * The redundant ANY conditions keep a plan that was made for an empty table from reading every row.
 */
export function buildPositionUpdate(parameter: string): string {
  return /* sql */ `
    UPDATE ingest_positions stored
    SET next_offset = input."nextOffset",
        resume_timestamp = coalesce(input."resumeTimestamp", stored.resume_timestamp),
        last_record_offset = coalesce(input."lastRecordOffset", stored.last_record_offset),
        last_record_timestamp = coalesce(input."lastRecordTimestamp", stored.last_record_timestamp),
        ${formatOutcomes((outcome) => `${outcome} = stored.${outcome} + coalesce(input.${outcome}, 0)`)}
    FROM jsonb_to_recordset(${parameter}) AS input (
      topic text, "topicId" text, partition integer, "offset" bigint, "nextOffset" bigint,
      "resumeTimestamp" bigint, "lastRecordOffset" bigint, "lastRecordTimestamp" bigint,
      ${formatOutcomes((outcome) => `${outcome} bigint`)})
    WHERE stored.topic = input.topic AND stored.partition = input.partition
      AND stored.topic_id = input."topicId" AND stored.next_offset = input."offset"
      AND stored.topic = ANY (ARRAY(SELECT value ->> 'topic' FROM jsonb_array_elements(${parameter})))
      AND stored.partition = ANY (ARRAY(SELECT (value -> 'partition')::integer
        FROM jsonb_array_elements(${parameter})))
    RETURNING 1`;
}
