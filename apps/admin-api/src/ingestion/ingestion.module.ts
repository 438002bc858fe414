import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { KafkaModule } from '#lib/kafka';
import { IngestionController } from './ingestion.controller.ts';
import { IngestionService } from './ingestion.service.ts';

@Module({
  imports: [DatabaseModule, KafkaModule],
  controllers: [IngestionController],
  providers: [IngestionService],
})
export class IngestionModule {}
