import { type IngestPositionRepository, type TopicStartRepository } from '#lib/database';
import { POSITION_RESET_REASONS, type PositionStore } from '#lib/kafka';
import type { Metrics } from '#lib/observability';

/** Connects the Kafka consumer to `ingest_positions`. Every one of `topics` must have a stored start. */
export async function openPositionStore(
  repository: IngestPositionRepository,
  topicStarts: TopicStartRepository,
  metrics: Metrics,
  topics: string[],
): Promise<PositionStore> {
  const starts = new Map((await topicStarts.readStarts(topics)).map((start) => [start.topic, start]));
  const expiredHelp = 'Offsets that Kafka deleted before ingest read them.';
  const expiredRecords = metrics.counter('expired_records_total', expiredHelp, ['topic']);
  const resetHelp = 'Times that ingest moved to another offset, by reason.';
  const resets = metrics.counter('ingest_position_resets_total', resetHelp, ['topic', 'reason']);
  for (const topic of topics) {
    expiredRecords.inc({ topic }, 0);
    for (const reason of POSITION_RESET_REASONS) resets.inc({ topic, reason }, 0);
  }

  return {
    getTopicStart: (topic) => starts.get(topic)!,
    readPositions: (requestedTopics) => repository.readPositions(requestedTopics),
    addPositions: (positions) => repository.addPositions(positions),
    async replacePosition(expected, next, expiredCount) {
      const isReplaced = await repository.replacePosition({ expected, next, expiredCount });
      if (isReplaced) expiredRecords.inc({ topic: next.topic }, expiredCount);
      return isReplaced;
    },
    onReset: (topic, reason) => resets.inc({ topic, reason }),
  };
}
