import { Controller, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { MAX_PUBLISH_BYTES } from '#lib/envelope';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { publishBody, published } from './event-schemas.ts';
import { EventsService } from './events.service.ts';

@Controller(CONTRACT_PATH)
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Post('events')
  @Operation({
    summary: 'Publish events',
    details:
      'Responds once the events are durable. If one is invalid, none is accepted. A duplicate is dropped. ' +
      "CloudEvents' structured, batch and binary HTTP modes are accepted too.",
    access: 'publisher',
    rawBody: { limit: MAX_PUBLISH_BYTES, schema: publishBody },
    status: 202,
    response: published,
    errorStatuses: [408, 409, 429],
  })
  publishEvents(@Req() { contract, body, headers }: FastifyRequest<{ Body: Buffer | undefined }>) {
    return this.events.publish(contract, body, headers);
  }
}
