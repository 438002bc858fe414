import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { WakeupsModule } from '#lib/wakeups';
import { AnnouncementsModule } from '../announcements/announcements.module.ts';
import { OwnersModule } from '../owners/owners.module.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsService } from './tenants.service.ts';

@Module({
  imports: [DatabaseModule, WakeupsModule, AnnouncementsModule, OwnersModule],
  controllers: [TenantsController],
  providers: [TenantsService],
})
export class TenantsModule {}
