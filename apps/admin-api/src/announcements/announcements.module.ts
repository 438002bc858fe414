import { Module } from '@nestjs/common';
import { FanOutModule } from '#lib/fan-out';
import { AnnouncementsService } from './announcements.service.ts';

@Module({ imports: [FanOutModule], providers: [AnnouncementsService], exports: [AnnouncementsService] })
export class AnnouncementsModule {}
