import type { ServiceDefinition } from '#lib/bootstrap';
import { DispatcherModule } from './dispatcher.module.ts';

export const service: ServiceDefinition = { module: DispatcherModule };
