import { Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Clock } from '#lib/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Kafka, KafkaModule } from '#lib/kafka';
import { Log } from '#lib/observability';
import { WakeupPublisher } from './wakeup-publisher.ts';
import { Topics } from './topics.ts';

const providers = [
  {
    provide: Topics,
    inject: [SETTINGS],
    useFactory: (settings: Settings) => new Topics(settings.AVISO_TOPIC_PREFIX),
  },
  {
    provide: WakeupPublisher,
    inject: [Kafka, Topics, Clock, Log],
    useFactory: (...dependencies: ConstructorParameters<typeof WakeupPublisher>) =>
      new WakeupPublisher(...dependencies),
  },
];

/** Creates Aviso's own topics, and publishes the wake-up messages between services. */
@Module({ imports: [KafkaModule], providers, exports: providers })
export class WakeupsModule implements OnModuleInit, OnApplicationShutdown {
  constructor(
    private readonly kafka: Kafka,
    private readonly topics: Topics,
    private readonly publisher: WakeupPublisher,
  ) {}

  onModuleInit(): Promise<void> {
    return this.kafka.start(this.topics.getDefinitions());
  }

  onApplicationShutdown(): Promise<void> {
    return this.publisher.flush();
  }
}
