import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { RejectionsController } from './rejections.controller.ts';
import { RejectionsService } from './rejections.service.ts';

@Module({ imports: [DatabaseModule], controllers: [RejectionsController], providers: [RejectionsService] })
export class RejectionsModule {}
