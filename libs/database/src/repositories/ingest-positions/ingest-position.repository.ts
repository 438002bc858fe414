import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';
import { formatOutcomes, type IngestOffset, type RecordOutcome } from './position-update.ts';

export interface IngestPosition extends IngestOffset {
  resumeTimestamp: number;
}

export type OutcomeCounts = Record<RecordOutcome | 'expired', number>;

const READ = {
  name: 'read-ingest-positions',
  text: /* sql */ `
    SELECT topic, topic_id AS "topicId", partition, next_offset AS "offset", resume_timestamp AS "resumeTimestamp",
           last_record_offset AS "lastRecordOffset", last_record_timestamp AS "lastRecordTimestamp"
    FROM ingest_positions WHERE topic = ANY (@topics)`,
};

const READ_COUNTS = {
  name: 'read-outcome-counts',
  text: /* sql */ `
    SELECT requested.topic, coalesce(sum(expired), 0)::bigint AS expired,
           ${formatOutcomes((outcome) => `coalesce(sum(${outcome}), 0)::bigint AS ${outcome}`)}
    FROM unnest(@topics::text[]) requested (topic) LEFT JOIN ingest_positions USING (topic)
    GROUP BY requested.topic`,
};

const ADD = {
  name: 'add-ingest-positions',
  text: /* sql */ `
    INSERT INTO ingest_positions (topic, topic_id, partition, next_offset, resume_timestamp)
    SELECT * FROM jsonb_to_recordset(@positions)
      AS input (topic text, "topicId" text, partition integer, "offset" bigint, "resumeTimestamp" bigint)
    ORDER BY topic, partition
    ON CONFLICT DO NOTHING`,
};

const REPLACE = {
  name: 'replace-ingest-position',
  text: /* sql */ `
    UPDATE ingest_positions
    SET topic_id = @nextTopicId, next_offset = @nextOffset, resume_timestamp = @resumeTimestamp,
      expired = expired + @expiredCount,
      last_record_offset = NULL, last_record_timestamp = NULL
    WHERE topic = @topic AND partition = @partition AND topic_id = @topicId AND next_offset = @offset
    RETURNING 1`,
};

/** Each Kafka partition's next offset, which `QueueRepository.storeBatch` advances. */
/** A partition waits for its position, so those statements use the hot pool and its shorter timeout. */
@Injectable()
export class IngestPositionRepository {
  constructor(private readonly database: Database) {}

  readPositions(topics: string[]): Promise<IngestPosition[]> {
    return this.database.hot.run(READ, { topics });
  }

  /** Returns an entry for each of `topics`, summed over its partitions. */
  async readOutcomeCounts(topics: string[]): Promise<Map<string, OutcomeCounts>> {
    const rows = await this.database.run<OutcomeCounts & { topic: string }>(READ_COUNTS, { topics });
    return new Map(rows.map(({ topic, ...counts }) => [topic, counts]));
  }

  /** Leaves existing positions unchanged. */
  async addPositions(positions: IngestPosition[]): Promise<void> {
    await this.database.hot.run(ADD, { positions: JSON.stringify(positions) });
  }

  /** Returns false, and changes nothing, if the stored position is not `expected`. */
  async replacePosition({
    expected,
    next,
    expiredCount,
  }: {
    expected: IngestOffset;
    next: IngestPosition;
    expiredCount: number;
  }): Promise<boolean> {
    const { topicId: nextTopicId, offset: nextOffset, resumeTimestamp } = next;
    const parameters = { ...expected, nextTopicId, nextOffset, resumeTimestamp, expiredCount };
    return (await this.database.hot.run(REPLACE, parameters)).length > 0;
  }
}
