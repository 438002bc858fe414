import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Log, Metrics } from '#lib/observability';
import { BatchTransport } from './batch-transport.ts';
import { Kafka } from './kafka.ts';
import { createKafkaOptions } from './options.ts';

const kafkaProvider = {
  provide: Kafka,
  inject: [SETTINGS, Log],
  useFactory: (settings: Settings, log: Log) => new Kafka(createKafkaOptions(settings), log),
};

@Module({ providers: [kafkaProvider, BatchTransport], exports: [Kafka, BatchTransport] })
export class KafkaModule implements OnApplicationShutdown {
  constructor(
    private readonly kafka: Kafka,
    metrics: Metrics,
  ) {
    kafka.registerMetrics(metrics);
  }

  onApplicationShutdown(): Promise<void> {
    return this.kafka.close();
  }
}
