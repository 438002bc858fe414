import type { ServiceDefinition } from '#lib/bootstrap';
import { HealthMonitorModule } from './health-monitor.module.ts';

export const service: ServiceDefinition = { module: HealthMonitorModule };
