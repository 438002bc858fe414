import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { OwnersModule } from '../owners/owners.module.ts';
import { PortalLinksController } from './portal-links.controller.ts';
import { PortalLinksService } from './portal-links.service.ts';

@Module({
  imports: [DatabaseModule, OwnersModule],
  controllers: [PortalLinksController],
  providers: [PortalLinksService],
})
export class PortalLinksModule {}
