import { Module } from '@nestjs/common';
import { provideServiceLog } from '#lib/observability';
import { AppsModule } from './apps/apps.module.ts';
import { AuthModule } from './auth/auth.module.ts';
import { ContractsModule } from './contracts/contracts.module.ts';
import { DeliveriesModule } from './deliveries/deliveries.module.ts';
import { EndpointsModule } from './endpoints/endpoints.module.ts';
import { EventsModule } from './events/events.module.ts';
import { ProblemFilter } from './http/problem-filter.ts';
import { IngestionModule } from './ingestion/ingestion.module.ts';
import { InstallationsModule } from './installations/installations.module.ts';
import { JobsModule } from './jobs/jobs.module.ts';
import { PlatformModule } from './platform/platform.module.ts';
import { PortalLinksModule } from './portal-links/portal-links.module.ts';
import { RejectionsModule } from './rejections/rejections.module.ts';
import { TenantsModule } from './tenants/tenants.module.ts';
import { VersionsModule } from './versions/versions.module.ts';

@Module({
  // The OpenAPI document lists the routes in this order.
  imports: [
    AuthModule,
    EventsModule,
    RejectionsModule,
    IngestionModule,
    ContractsModule,
    TenantsModule,
    EndpointsModule,
    DeliveriesModule,
    JobsModule,
    AppsModule,
    VersionsModule,
    InstallationsModule,
    PortalLinksModule,
    PlatformModule,
  ],
  providers: [provideServiceLog('admin-api'), ProblemFilter],
})
export class AdminApiModule {}
