import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { AnnouncementsModule } from '../announcements/announcements.module.ts';
import { OwnersModule } from '../owners/owners.module.ts';
import { InstallationsController } from './installations.controller.ts';
import { InstallationsService } from './installations.service.ts';

@Module({
  imports: [DatabaseModule, AnnouncementsModule, OwnersModule],
  controllers: [InstallationsController],
  providers: [InstallationsService],
})
export class InstallationsModule {}
