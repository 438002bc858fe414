import { type DynamicModule, Module } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts, loadContracts } from '#lib/contract';
import type { Settings } from './settings.ts';

/** The injection token of `Settings`, which is not a class. */
export const SETTINGS = Symbol('settings');

/** Provides the settings, the contracts that they name, and the clock to every module. */
@Module({})
export class ConfigModule {
  static forRoot(settings: Settings, clock: Clock): DynamicModule {
    const providers = [
      { provide: SETTINGS, useValue: settings },
      { provide: Contracts, useValue: loadContracts(settings.AVISO_CONTRACTS) },
      { provide: Clock, useValue: clock },
    ];
    return { module: ConfigModule, global: true, providers, exports: providers };
  }
}
