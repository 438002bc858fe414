import { Module } from '@nestjs/common';
import { HealthModule } from './health/health.module.ts';
import { MaintenanceModule } from './maintenance/maintenance.module.ts';

@Module({ imports: [HealthModule, MaintenanceModule] })
export class HealthMonitorModule {}
