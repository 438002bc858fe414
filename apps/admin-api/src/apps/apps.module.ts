import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { WakeupsModule } from '#lib/wakeups';
import { OwnersModule } from '../owners/owners.module.ts';
import { AppsController } from './apps.controller.ts';
import { AppsService } from './apps.service.ts';

@Module({
  imports: [DatabaseModule, WakeupsModule, OwnersModule],
  controllers: [AppsController],
  providers: [AppsService],
})
export class AppsModule {}
