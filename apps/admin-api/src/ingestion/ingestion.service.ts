import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock, withTimeout } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  type IngestPosition,
  IngestPositionRepository,
  TopicStartRepository,
  UnknownTenantRepository,
  type TopicStart,
} from '#lib/database';
import { Kafka, type Position } from '#lib/kafka';
import { formatTime } from '../http/fields.ts';
import type { ingestionSchema, topicIngestionSchema } from './ingestion-schemas.ts';

const KAFKA_TIMEOUT_MS = 2_000;
const EXISTS_BY_STATUS = { ok: true, missing: false, unauthorized: null, unknown: null };

type Status = z.output<typeof topicIngestionSchema>['status'];

@Injectable()
export class IngestionService {
  constructor(
    private readonly positions: IngestPositionRepository,
    private readonly topicStarts: TopicStartRepository,
    private readonly unknownTenants: UnknownTenantRepository,
    private readonly kafka: Kafka,
    private readonly clock: Clock,
  ) {}

  async getIngestion(contract: Contract): Promise<z.output<typeof ingestionSchema>> {
    const topics = [...contract.topics];
    const [positions, starts, counts, unknownTenants, descriptions] = await Promise.all([
      this.positions.readPositions(topics),
      this.topicStarts.readStarts(topics),
      this.positions.readOutcomeCounts(topics),
      this.unknownTenants.listTenants({ contract: contract.name, now: this.clock.now() }),
      Promise.all(topics.map((topic) => this.describeTopic(topic))),
    ]);
    return {
      topics: descriptions.map(({ topic, status, ends }) => ({
        topic,
        status,
        exists: EXISTS_BY_STATUS[status],
        lag: computeLag(ends, positions, starts),
        counts: counts.get(topic)!,
      })),
      unknownTenants: unknownTenants.map(({ tenant, lastSeenAt }) => ({
        tenant,
        lastSeenAt: formatTime(lastSeenAt),
      })),
    };
  }

  /** `ends` is empty if the topic or one of its leaders is unavailable. */
  private async describeTopic(topic: string): Promise<{ topic: string; status: Status; ends: Position[] }> {
    const { kafka } = this;
    const request = async () => (kafka.isConnected ? kafka.listEndOffsets([topic]).catch(() => []) : []);
    const ends = await withTimeout(KAFKA_TIMEOUT_MS, request(), []);
    return { topic, status: (kafka.isConnected && kafka.getTopicStatus(topic)) || 'unknown', ends };
  }
}

/** Until ingest has stored a topic's positions, lag is counted from its start offsets. */
function computeLag(ends: Position[], positions: IngestPosition[], starts: TopicStart[]): number | null {
  let lag: number | null = null;
  for (const { topic, topicId, partition, offset: endOffset } of ends) {
    const isSameTopic = (row: { topic: string; topicId: string }) =>
      row.topic === topic && row.topicId === topicId;
    const offset =
      positions.find((position) => position.partition === partition && isSameTopic(position))?.offset ??
      starts.find((start) => isSameTopic(start) && !start.usesGroupOffsets)?.offsets[partition];
    if (offset === undefined) return null;
    lag = (lag ?? 0) + Math.max(0, endOffset - offset);
  }
  return lag;
}
