import { Module, type OnModuleInit } from '@nestjs/common';
import { Contracts } from '#lib/contract';
import { DatabaseModule, IngestPositionRepository, TopicStartRepository } from '#lib/database';
import { FanOutModule } from '#lib/fan-out';
import { BatchTransport, Kafka, KafkaModule } from '#lib/kafka';
import { Metrics, provideServiceLog, Readiness } from '#lib/observability';
import { Topics, WakeupsModule } from '#lib/wakeups';
import { RejectionExpiryJob } from './rejections/rejection-expiry.job.ts';
import { RejectionDismissalJob } from './rejections/rejection-dismissal.job.ts';
import { RejectionRetryJob } from './rejections/rejection-retry.job.ts';
import { IngestController } from './sources/ingest.controller.ts';
import { openPositionStore } from './sources/position-store.ts';
import { RecordIngestionService } from './sources/record-ingestion.service.ts';
import { registerTopicStatusGauge } from './sources/topic-status-gauge.ts';

const SERVICE = 'ingest';

@Module({
  imports: [DatabaseModule, FanOutModule, KafkaModule, WakeupsModule],
  controllers: [IngestController],
  providers: [
    provideServiceLog(SERVICE),
    RecordIngestionService,
    RejectionExpiryJob,
    RejectionRetryJob,
    RejectionDismissalJob,
  ],
})
export class IngestModule implements OnModuleInit {
  constructor(
    private readonly contracts: Contracts,
    private readonly positions: IngestPositionRepository,
    private readonly topicStarts: TopicStartRepository,
    private readonly kafka: Kafka,
    private readonly transport: BatchTransport,
    private readonly ownTopics: Topics,
    private readonly metrics: Metrics,
    private readonly readiness: Readiness,
  ) {}

  async onModuleInit(): Promise<void> {
    const topics = this.contracts.all.flatMap((contract) => contract.topics);
    registerTopicStatusGauge(this.metrics, this.kafka, topics);
    const positionStore = await openPositionStore(this.positions, this.topicStarts, this.metrics, topics);
    this.transport.subscribe(SERVICE, { groupId: this.ownTopics.getGroupId(SERVICE), topics, positionStore });
    this.readiness.require(SERVICE, () => this.transport.isConsuming(SERVICE));
  }
}
