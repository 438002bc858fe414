import { Body, Controller, Get, Post, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema } from '../http/pagination.ts';
import { SupportsDryRun } from '../jobs/dry-run.ts';
import {
  dismissalRequested,
  rejectedEvent,
  type RejectionQuery,
  rejectionQuery,
  rejectionSelection,
  type RejectionSelectionInput,
  retryRequested,
} from './rejection-schemas.ts';
import { RejectionsService } from './rejections.service.ts';

@Controller(`${CONTRACT_PATH}/rejected-events`)
export class RejectionsController {
  constructor(private readonly rejections: RejectionsService) {}

  @Get()
  @Operation({
    summary: 'List the Kafka records that were not accepted',
    details: 'Over a long list, a filtered page can be short or empty and still have a `next`.',
    access: 'operator',
    response: createPageSchema(rejectedEvent),
  })
  listRejectedEvents(
    @Req() { contract }: FastifyRequest,
    @Query({ schema: rejectionQuery }) query: RejectionQuery,
  ) {
    return this.rejections.list(contract.name, query);
  }

  @Post('retry')
  @SupportsDryRun()
  @Operation({
    summary: 'Read rejected records from Kafka again',
    details: 'Without a selection, all are read. A record leaves the list once it is accepted.',
    access: 'operator',
    status: 202,
    response: retryRequested,
  })
  retryRejectedEvents(
    @Req() { caller, contract }: FastifyRequest,
    @Body({ schema: rejectionSelection }) input: RejectionSelectionInput,
  ) {
    return this.rejections.retry(caller, contract.name, input);
  }

  @Post('dismiss')
  @SupportsDryRun()
  @Operation({
    summary: 'Remove rejected records from the list without sending them',
    details: 'A selection is required.',
    access: 'operator',
    status: 202,
    response: dismissalRequested,
  })
  dismissRejectedEvents(
    @Req() { caller, contract }: FastifyRequest,
    @Body({ schema: rejectionSelection }) input: RejectionSelectionInput,
  ) {
    return this.rejections.dismiss(caller, contract.name, input);
  }
}
