import { Inject, Module, type OnModuleInit } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Contracts } from '#lib/contract';
import { DatabaseModule, TopicStartRepository } from '#lib/database';
import { Kafka, KafkaModule } from '#lib/kafka';
import { WakeupsModule } from '#lib/wakeups';
import { BatchStore } from './batch-store.ts';
import { FanOutService } from './fan-out.service.ts';
import { storeTopicStarts } from './topic-starts.ts';

/** Stores accepted events, with one delivery for each matching endpoint. */
@Module({
  imports: [DatabaseModule, KafkaModule, WakeupsModule],
  providers: [BatchStore, FanOutService],
  exports: [FanOutService],
})
export class FanOutModule implements OnModuleInit {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly contracts: Contracts,
    private readonly topicStarts: TopicStartRepository,
    private readonly kafka: Kafka,
    private readonly fanOut: FanOutService,
  ) {}

  async onModuleInit(): Promise<void> {
    this.fanOut.initializeMetrics(this.contracts.all);
    await storeTopicStarts(this.contracts, this.settings.AVISO_START_FROM, this.kafka, this.topicStarts);
  }
}
