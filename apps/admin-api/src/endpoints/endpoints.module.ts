import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { EncryptionModule } from '#lib/encryption';
import { HttpClientModule } from '#lib/http-client';
import { WakeupsModule } from '#lib/wakeups';
import { WebhookSenderModule } from '#lib/webhook-sender';
import { OwnersModule } from '../owners/owners.module.ts';
import { EndpointListsController } from './endpoint-lists.controller.ts';
import { EndpointQueriesService } from './endpoint-queries.service.ts';
import { EndpointsController } from './endpoints.controller.ts';
import { EndpointsService } from './endpoints.service.ts';
import { PausesService } from './pauses.service.ts';
import { TestEventsService } from './test-events.service.ts';

@Module({
  imports: [
    DatabaseModule,
    EncryptionModule,
    HttpClientModule,
    WakeupsModule,
    WebhookSenderModule,
    OwnersModule,
  ],
  controllers: [EndpointListsController, EndpointsController],
  providers: [EndpointQueriesService, EndpointsService, PausesService, TestEventsService],
  exports: [EndpointQueriesService, PausesService],
})
export class EndpointsModule {}
