import { Module, type OnModuleInit } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { BatchTransport, KafkaModule } from '#lib/kafka';
import { provideServiceLog, Readiness } from '#lib/observability';
import { Topics, WakeupsModule } from '#lib/wakeups';
import { BacklogMetricsJob } from './backlog-metrics.job.ts';
import { DelaysController } from './delays.controller.ts';
import { OrphanScanJob } from './orphan-scan.job.ts';
import { ReplayJob } from './replay.job.ts';

@Module({
  imports: [DatabaseModule, KafkaModule, WakeupsModule],
  controllers: [DelaysController],
  providers: [provideServiceLog('retry-scheduler'), BacklogMetricsJob, OrphanScanJob, ReplayJob],
})
export class RetrySchedulerModule implements OnModuleInit {
  constructor(
    private readonly transport: BatchTransport,
    private readonly topics: Topics,
    private readonly readiness: Readiness,
  ) {}

  onModuleInit(): void {
    const service = 'retry-scheduler';
    this.transport.subscribe(service, {
      groupId: this.topics.getGroupId(service),
      topics: this.topics.delays.map(({ name }) => name),
    });
    this.readiness.require(service, () => this.transport.isConsuming(service));
  }
}
