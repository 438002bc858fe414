import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { JobsController } from './jobs.controller.ts';
import { JobsService } from './jobs.service.ts';

@Module({ imports: [DatabaseModule], controllers: [JobsController], providers: [JobsService] })
export class JobsModule {}
