import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { OwnersService } from './owners.service.ts';

@Module({ imports: [DatabaseModule], providers: [OwnersService], exports: [OwnersService] })
export class OwnersModule {}
