import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../auth/access.ts';
import type { AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';
import { ENDPOINT_PATH, PathEndpoint } from '../endpoints/path-endpoint.ts';
import { normalizeTenantField } from '../http/fields.ts';
import { Operation } from '../http/operation.ts';
import { createPageSchema } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import { SupportsDryRun } from '../jobs/dry-run.ts';
import { jobSchema } from '../jobs/job-schemas.ts';
import { ActivityService } from './activity.service.ts';
import { DeliveriesService } from './deliveries.service.ts';
import {
  type ActivityQuery,
  activityQuery,
  activitySchema,
  deliveryDetails,
  type DeliveryQuery,
  deliveryQuery,
  deliverySchema,
  outstandingSchema,
  type ReplayInput,
  replayInput,
} from './delivery-schemas.ts';
import { ResendsService } from './resends.service.ts';

@Controller()
export class DeliveriesController {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly resends: ResendsService,
    private readonly activity: ActivityService,
  ) {}

  @Get(`${ENDPOINT_PATH}/deliveries`)
  @Operation({
    summary: "List an endpoint's deliveries",
    details: 'Over a long backlog, a filtered page can be short or empty and still have a `next`.',
    access: 'viewer',
    response: createPageSchema(deliverySchema),
  })
  listDeliveries(
    @PathEndpoint() authorized: AuthorizedEndpoint,
    @Query({ schema: deliveryQuery }) query: DeliveryQuery,
  ) {
    const { status, tenant, before, ...rest } = query;
    const eventId = query.eventId && authorized.contract.parseEventId(query.eventId.trim());
    if (eventId === null) throw Problem.forField('eventId', "must be an event's id, as receivers see it");
    return this.deliveries.list(authorized, {
      ...rest,
      eventId,
      statuses: status && [status],
      tenant: tenant && normalizeTenantField(authorized.contract, 'tenant', tenant),
      beforeSeq: this.deliveries.parseCursor(authorized, 'before', before),
    });
  }

  @Post(`${ENDPOINT_PATH}/replay`)
  @SupportsDryRun()
  @Operation({
    summary: 'Send the deliveries of a period again',
    details:
      'Each gets a new retry budget. They are queued in the background, oldest first. Those whose authorization is revoked are skipped.',
    access: 'admin',
    status: 202,
    response: jobSchema,
    errorStatuses: [409],
  })
  replayDeliveries(
    @PathEndpoint() authorized: AuthorizedEndpoint,
    @Body({ schema: replayInput }) input: ReplayInput,
  ) {
    return this.resends.replay(authorized, input);
  }

  @Get(`${ENDPOINT_PATH}/activity`)
  @Operation({
    summary: "Count an endpoint's deliveries over time",
    access: 'viewer',
    response: activitySchema,
  })
  getActivity(
    @PathEndpoint() authorized: AuthorizedEndpoint,
    @Query({ schema: activityQuery }) query: ActivityQuery,
  ) {
    return this.activity.getActivity(authorized, query);
  }

  @Get(`${ENDPOINT_PATH}/owed`)
  @Operation({
    summary: "Count an endpoint's outstanding deliveries",
    details: 'For a paused endpoint, this is what a resume would send.',
    access: 'viewer',
    response: outstandingSchema,
  })
  getOwed(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.activity.countOutstanding(authorized);
  }

  @Get('v1/deliveries/:id')
  @Operation({
    summary: 'Get a delivery with its body and attempts',
    access: 'viewer',
    response: deliveryDetails,
  })
  getDelivery(@CurrentCaller() caller: Caller, @Param('id') id: string) {
    return this.deliveries.get(caller, id);
  }

  @Post('v1/deliveries/:id/resend')
  @Operation({
    summary: 'Send a delivery again, with a new retry budget',
    access: 'admin',
    status: 202,
    errorStatuses: [409],
  })
  resendDelivery(@CurrentCaller() caller: Caller, @Param('id') id: string) {
    return this.resends.resend(caller, id);
  }
}
