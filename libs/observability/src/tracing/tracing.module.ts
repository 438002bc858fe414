import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Log } from '../log.ts';
import { Tracing } from './tracing.ts';

@Module({
  providers: [
    {
      provide: Tracing,
      inject: [SETTINGS, Log],
      useFactory: (settings: Settings, log: Log) => Tracing.open(settings, log),
    },
  ],
  exports: [Tracing],
})
export class TracingModule implements OnApplicationShutdown {
  constructor(private readonly tracing: Tracing) {}

  onApplicationShutdown(): Promise<void> {
    return this.tracing.close();
  }
}
