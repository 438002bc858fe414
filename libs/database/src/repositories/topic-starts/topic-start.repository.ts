import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

export interface NewTopicStart {
  topic: string;
  topicId: string;
  /** By partition number. Empty if only `timestamp` is known. */
  offsets: number[];
  /** Real time in epoch milliseconds, or 0 for the topic's first record. */
  timestamp: number;
}

export interface TopicStart extends NewTopicStart {
  /** True if a version that keeps its positions in the consumer group stored the row. */
  usesGroupOffsets: boolean;
}

const READ = {
  name: 'read-topic-starts',
  text: /* sql */ `
    SELECT topic, topic_id AS "topicId", offsets, start_timestamp AS timestamp,
           uses_group_offsets AS "usesGroupOffsets"
    FROM topic_starts WHERE topic = ANY (@topics)`,
};

const ADD = {
  name: 'add-topic-starts',
  text: /* sql */ `
    INSERT INTO topic_starts (topic, topic_id, offsets, start_timestamp, uses_group_offsets)
    SELECT *, false FROM jsonb_to_recordset(@starts) AS input (topic text, "topicId" text, offsets jsonb, timestamp bigint)
    ORDER BY topic
    ON CONFLICT DO NOTHING`,
};

@Injectable()
export class TopicStartRepository {
  constructor(private readonly database: Database) {}

  readStarts(topics: string[]): Promise<TopicStart[]> {
    return this.database.run(READ, { topics });
  }

  /** A topic's first start is retained, also when several processes store one concurrently. */
  async addStarts(starts: NewTopicStart[]): Promise<void> {
    await this.database.run(ADD, { starts: JSON.stringify(starts) });
  }
}
