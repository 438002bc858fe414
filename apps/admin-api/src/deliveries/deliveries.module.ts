import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { EncryptionModule } from '#lib/encryption';
import { WakeupsModule } from '#lib/wakeups';
import { EndpointsModule } from '../endpoints/endpoints.module.ts';
import { ActivityService } from './activity.service.ts';
import { DeliveriesController } from './deliveries.controller.ts';
import { DeliveriesService } from './deliveries.service.ts';
import { ResendsService } from './resends.service.ts';

@Module({
  imports: [DatabaseModule, EncryptionModule, WakeupsModule, EndpointsModule],
  controllers: [DeliveriesController],
  providers: [ActivityService, DeliveriesService, ResendsService],
  exports: [DeliveriesService, ResendsService],
})
export class DeliveriesModule {}
