import { Kafka, type KafkaOptions, MAX_PRODUCE_BATCH_BYTES, type ProduceStrategy } from '#lib/kafka';
import type { Log } from '#lib/observability';
import { getKeyPartition } from './key-partitioner.ts';
import { encodeProduceRequest } from './produce-encoder.ts';

class BulkProduceStrategy implements ProduceStrategy {
  readonly getKeyPartition = getKeyPartition;
  readonly encodeRequest = encodeProduceRequest;
  private readonly maxBatchBytesByTopic = new Map<string, number>();

  getMaxBatchBytes(topic: string): number {
    return this.maxBatchBytesByTopic.get(topic) ?? MAX_PRODUCE_BATCH_BYTES;
  }

  shrinkBatches(topic: string, rejectedBytes: number): void {
    this.maxBatchBytesByTopic.set(topic, rejectedBytes / 2);
  }
}

/** A `Kafka` client for load generators, whose `send` leaves the CPU to the system under test. */
export class LoadProducer extends Kafka {
  constructor(options: KafkaOptions, log: Log) {
    super(options, log, new BulkProduceStrategy());
  }
}
