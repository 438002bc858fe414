import {
  type DynamicModule,
  Inject,
  Module,
  type OnApplicationShutdown,
  type OnModuleInit,
  type Provider,
} from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { ProbeServer } from './probe-server.ts';
import { Readiness } from './readiness.ts';

const PROCESS_LOG = Symbol('process log');

/** Replaces `Log`, within one module, by a child that adds the field `service`. */
export function provideServiceLog(service: string): Provider {
  return { provide: Log, inject: [PROCESS_LOG], useFactory: (log: Log) => log.child({ service }) };
}

/** Provides the log, the metrics and readiness to every module, and runs the probe server. */
@Module({})
export class ObservabilityModule implements OnModuleInit, OnApplicationShutdown {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly probeServer: ProbeServer,
  ) {}

  static forRoot(log: Log, metrics: Metrics): DynamicModule {
    const providers = [
      { provide: PROCESS_LOG, useValue: log },
      { provide: Log, useValue: log },
      { provide: Metrics, useValue: metrics },
      Readiness,
      ProbeServer,
    ];
    return { module: ObservabilityModule, global: true, providers, exports: providers };
  }

  onModuleInit(): Promise<void> {
    return this.probeServer.listen(this.settings.AVISO_HOST, this.settings.AVISO_METRICS_PORT);
  }

  onApplicationShutdown(): Promise<void> {
    return this.probeServer.close();
  }
}
