import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { AnnouncementsModule } from '../announcements/announcements.module.ts';
import { OwnersModule } from '../owners/owners.module.ts';
import { VersionsController } from './versions.controller.ts';
import { VersionsService } from './versions.service.ts';

@Module({
  imports: [DatabaseModule, AnnouncementsModule, OwnersModule],
  controllers: [VersionsController],
  providers: [VersionsService],
})
export class VersionsModule {}
