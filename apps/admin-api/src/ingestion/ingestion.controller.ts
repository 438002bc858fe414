import { Controller, Get } from '@nestjs/common';
import type { Contract } from '#lib/contract';
import { PathContract } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { ingestionSchema } from './ingestion-schemas.ts';
import { IngestionService } from './ingestion.service.ts';

@Controller(CONTRACT_PATH)
export class IngestionController {
  constructor(private readonly ingestion: IngestionService) {}

  @Get('ingestion')
  @Operation({
    summary: "Get the state of a contract's topics",
    details: "Each topic's existence, lag and counts by outcome, and recent unknown tenant ids.",
    access: 'operator',
    response: ingestionSchema,
  })
  getIngestion(@PathContract() contract: Contract) {
    return this.ingestion.getIngestion(contract);
  }
}
