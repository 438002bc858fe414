import type { IncomingRecord, Kafka, RecordBatch, Subscription, TopicPartition } from '#lib/kafka';
import { waitUntil } from '../support/wait-until.ts';
import { createUniqueName } from '../support/infrastructure.ts';

type Options = Partial<Omit<Subscription, 'groupId'>> & {
  groupId?: string | null;
  beforeBatch?: (batch: RecordBatch) => unknown;
};

/** A consumer that collects every record for which `beforeBatch` has succeeded. */
export function startCollector(kafka: Kafka, topic: string, { beforeBatch, ...subscription }: Options = {}) {
  const records: (IncomingRecord & TopicPartition)[] = [];
  const assignments: number[][] = [];
  const { groupId = createUniqueName() } = subscription;
  const onAssignment = (partitions: TopicPartition[]) =>
    assignments.push(partitions.map(({ partition }) => partition));
  const consumer = kafka.consume(
    { groupId, topics: [topic], onAssignment, ...subscription },
    async (batch) => {
      await beforeBatch?.(batch);
      records.push(...batch.records.map((record) => ({ ...record, topic, partition: batch.partition })));
    },
  );
  const getValues = () => records.map((record) => record.value?.toString());
  return {
    groupId,
    consumer,
    records,
    assignments,
    getValues,
    async waitForValues(count: number) {
      await waitUntil(() => records.length >= count);
      return getValues();
    },
    [Symbol.asyncDispose]: () => consumer.stop(),
  };
}
