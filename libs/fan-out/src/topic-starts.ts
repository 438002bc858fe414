import { withTimeout } from '#lib/common';
import type { Settings } from '#lib/config';
import type { Contracts } from '#lib/contract';
import { type NewTopicStart, type TopicStartRepository } from '#lib/database';
import type { Kafka } from '#lib/kafka';

const END_OFFSETS_TIMEOUT_MS = 3_000;

/**
 * Stores where reading begins in each topic that a contract names for the first time. Every process does this
 * before it is ready, so that an event published once any service is up is sent, however late ingest starts.
 */
export async function storeTopicStarts(
  contracts: Contracts,
  from: Settings['AVISO_START_FROM'],
  kafka: Kafka,
  repository: TopicStartRepository,
): Promise<void> {
  const configuredTopics = contracts.all.flatMap((contract) => contract.topics);
  const storedStarts = await repository.readStarts(configuredTopics);
  const topics = configuredTopics.filter((topic) => !storedStarts.some((start) => start.topic === topic));
  if (topics.length === 0) return;
  const starts =
    from === 'end'
      ? await locateTopicEnds(kafka, topics)
      : topics.map((topic) => ({ topic, topicId: '', offsets: [], timestamp: 0 }));
  await repository.addStarts(starts);
}

/** If Kafka does not return a topic's offsets, its start is only a timestamp, which ingest resolves later. */
async function locateTopicEnds(kafka: Kafka, topics: string[]): Promise<NewTopicStart[]> {
  // Real time, since it is compared with the timestamps of Kafka records.
  const now = Date.now();
  const request = kafka.listEndOffsets(topics).catch(() => []);
  const ends = Map.groupBy(await withTimeout(END_OFFSETS_TIMEOUT_MS, request, []), (end) => end.topic);
  return topics.map((topic) => {
    const partitions = ends.get(topic)?.sort((a, b) => a.partition - b.partition) ?? [];
    return {
      topic,
      topicId: partitions[0]?.topicId ?? '',
      offsets: partitions.map((end) => end.offset),
      // A topic that is created later has no history.
      timestamp: kafka.getTopicStatus(topic) === 'missing' ? 0 : now,
    };
  });
}
