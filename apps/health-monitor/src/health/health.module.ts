import { Module, type OnModuleInit } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { BatchTransport, KafkaModule } from '#lib/kafka';
import { provideServiceLog, Readiness } from '#lib/observability';
import { Topics, WakeupsModule } from '#lib/wakeups';
import { MaintenanceModule } from '../maintenance/maintenance.module.ts';
import { EndpointMetricsJob } from './endpoint-metrics.job.ts';
import { HealthEvaluationJob } from './health-evaluation.job.ts';
import { HealthController } from './health.controller.ts';
import { HeldDeliveriesJob } from './held-deliveries.job.ts';
import { NoticePublishingJob } from './notice-publishing.job.ts';

/** Automatic pauses, the deliveries that a pause holds, and the notices about both. */
@Module({
  imports: [DatabaseModule, KafkaModule, WakeupsModule, MaintenanceModule],
  controllers: [HealthController],
  providers: [
    provideServiceLog('health-monitor'),
    HealthEvaluationJob,
    HeldDeliveriesJob,
    NoticePublishingJob,
    EndpointMetricsJob,
  ],
})
export class HealthModule implements OnModuleInit {
  constructor(
    private readonly transport: BatchTransport,
    private readonly topics: Topics,
    private readonly readiness: Readiness,
  ) {}

  onModuleInit(): void {
    const service = 'health-monitor';
    this.transport.subscribe(service, {
      groupId: this.topics.getGroupId(service),
      topics: [this.topics.health],
    });
    this.readiness.require(service, () => this.transport.isConsuming(service));
  }
}
