import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Kafka, type RecordBatch } from '#lib/kafka';
import { Metrics } from '#lib/observability';
import { readWakeupMessage, Topics } from '#lib/wakeups';
import { Dispatcher } from '../dispatcher.ts';

/** Reads every wake-up message, without a consumer group. The dispatcher ignores endpoints that it does not own. */
@Injectable()
export class WakeupConsumer implements OnApplicationBootstrap, OnApplicationShutdown {
  private consumer: ReturnType<Kafka['consume']> | undefined;

  constructor(
    private readonly kafka: Kafka,
    private readonly topics: Topics,
    private readonly dispatcher: Dispatcher,
    private readonly metrics: Metrics,
  ) {}

  get isConnected(): boolean {
    return this.consumer?.ready ?? false;
  }

  onApplicationBootstrap(): void {
    const lag = this.metrics.gauge('consumer_lag_records', 'Records not yet read.', ['service', 'topic']);
    this.consumer = this.kafka.consume(
      {
        groupId: null,
        topics: [this.topics.deliveries],
        onLag: (topic, recordCount) => lag.set({ service: 'dispatcher', topic }, recordCount),
      },
      async (batch) => this.handleBatch(batch),
    );
  }

  async onApplicationShutdown(): Promise<void> {
    await this.consumer?.stop();
  }

  private handleBatch({ records }: RecordBatch): void {
    for (const { value } of records) {
      for (const [endpoint, dueAt] of readWakeupMessage(value).work)
        this.dispatcher.acceptWakeup(endpoint, dueAt);
    }
  }
}
