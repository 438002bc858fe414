import { Module } from '@nestjs/common';
import { FanOutModule } from '#lib/fan-out';
import { EventsController } from './events.controller.ts';
import { EventsService } from './events.service.ts';

@Module({ imports: [FanOutModule], controllers: [EventsController], providers: [EventsService] })
export class EventsModule {}
