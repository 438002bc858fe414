import type { ServiceDefinition } from '#lib/bootstrap';
import { RetrySchedulerModule } from './retry-scheduler.module.ts';

export const service: ServiceDefinition = { module: RetrySchedulerModule };
