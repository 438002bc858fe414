import { Module, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Log, Readiness } from '#lib/observability';
import { Database } from './database.ts';
import { entityRepositories } from './entity-repositories/index.ts';
import { repositories } from './repositories/index.ts';

const providers = [
  {
    provide: Database,
    inject: [SETTINGS, Log],
    useFactory: (settings: Settings, log: Log) => new Database(settings, log),
  },
  ...repositories,
  ...entityRepositories,
];

/** Migrates and connects before the modules that import it start, and disconnects after they have stopped. */
@Module({ providers, exports: providers })
export class DatabaseModule implements OnModuleInit, OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    private readonly readiness: Readiness,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.database.connect();
    this.readiness.require('database', () => this.database.isWritable());
  }

  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }
}
