import { type FactoryProvider, Module } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { DatabaseModule } from '#lib/database';
import { EncryptionModule } from '#lib/encryption';
import { FanOutModule, FanOutService } from '#lib/fan-out';
import { KafkaModule } from '#lib/kafka';
import { provideServiceLog, TracingModule } from '#lib/observability';
import { WakeupsModule } from '#lib/wakeups';
import { WebhookSenderModule } from '#lib/webhook-sender';
import { ResultWriter } from './delivery/result-writer.ts';
import { Sender } from './delivery/sender.ts';
import { Dispatcher } from './dispatcher.ts';
import { Capacity } from './limits/capacity.ts';
import { LeaseManager } from './ownership/lease-manager.ts';
import { OverdueScanner } from './ownership/overdue-scanner.ts';
import { ScanSchedule } from './ownership/scan-schedule.ts';
import { WakeupConsumer } from './ownership/wakeup-consumer.ts';
import { EndpointConfigLoader } from './queue/endpoint-config-loader.ts';
import { InProcessHandoff } from './queue/in-process-handoff.ts';
import { Prefetcher } from './queue/prefetcher.ts';
import { QueueRegistry } from './queue/queue-registry.ts';
import { AttemptMetrics } from './telemetry/attempt-metrics.ts';
import { AttemptTracer } from './telemetry/attempt-tracer.ts';
import { StateMetrics } from './telemetry/state-metrics.ts';

const capacityProvider: FactoryProvider<Capacity> = {
  provide: Capacity,
  inject: [SETTINGS, FanOutService],
  useFactory: (settings: Settings, fanOut: FanOutService) =>
    new Capacity(settings.AVISO_MAX_SOCKETS, settings.AVISO_BODY_MEMORY_MB * 2 ** 20, fanOut.recentBodies),
};

@Module({
  imports: [
    DatabaseModule,
    EncryptionModule,
    FanOutModule,
    KafkaModule,
    TracingModule,
    WakeupsModule,
    WebhookSenderModule,
  ],
  providers: [
    provideServiceLog('dispatcher'),
    AttemptMetrics,
    AttemptTracer,
    capacityProvider,
    Dispatcher,
    EndpointConfigLoader,
    InProcessHandoff,
    LeaseManager,
    OverdueScanner,
    Prefetcher,
    QueueRegistry,
    ResultWriter,
    ScanSchedule,
    Sender,
    StateMetrics,
    WakeupConsumer,
  ],
})
export class DispatcherModule {}
