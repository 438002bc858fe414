import { Body, Controller, Get, Post, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import type { Owner } from '#lib/database';
import { getPathOwner, PathContract, PathOwner } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema, type PageQuery, pageQuery } from '../http/pagination.ts';
import { MAX_BODY_BYTES } from '../http/server.ts';
import { backlogSchema, createdEndpoint, endpointSchema, filterResult } from './endpoint-responses.ts';
import { EndpointQueriesService } from './endpoint-queries.service.ts';
import {
  type EndpointSearch,
  endpointSearch,
  filterSample,
  type NewEndpoint,
  newEndpoint,
} from './endpoint-inputs.ts';
import { EndpointsService } from './endpoints.service.ts';
import { evaluateFilterSample } from './filter-evaluation.ts';

const endpointPage = createPageSchema(endpointSchema);

const CREATE_OPTIONS = {
  details: 'The secret is returned only in this response.',
  access: 'admin',
  status: 201,
  response: createdEndpoint,
  errorStatuses: [409],
} as const;

/** The endpoint routes under a contract's or an owner's path. */
@ApiTags('Endpoints')
@Controller(CONTRACT_PATH)
export class EndpointListsController {
  constructor(
    private readonly endpointQueries: EndpointQueriesService,
    private readonly endpoints: EndpointsService,
    private readonly clock: Clock,
  ) {}

  @Post('tenants/:tenant/endpoints')
  @Operation({ summary: "Create a tenant's endpoint", ...CREATE_OPTIONS })
  createTenantEndpoint(@Req() request: FastifyRequest, @Body({ schema: newEndpoint }) input: NewEndpoint) {
    return this.endpoints.create(request.caller, request.contract, getPathOwner(request), input);
  }

  @Post('apps/:app/endpoints')
  @Operation({ summary: "Create an app's endpoint", ...CREATE_OPTIONS })
  createAppEndpoint(@Req() request: FastifyRequest, @Body({ schema: newEndpoint }) input: NewEndpoint) {
    return this.endpoints.create(request.caller, request.contract, getPathOwner(request), input);
  }

  @Get('tenants/:tenant/endpoints')
  @Operation({ summary: "List a tenant's endpoints", access: 'viewer', response: endpointPage })
  listTenantEndpoints(@PathOwner() owner: Owner, @Query({ schema: endpointSearch }) query: EndpointSearch) {
    return this.endpointQueries.listByOwner(owner, query);
  }

  @Get('apps/:app/endpoints')
  @Operation({ summary: "List an app's endpoints", access: 'viewer', response: endpointPage })
  listAppEndpoints(@PathOwner() owner: Owner, @Query({ schema: endpointSearch }) query: EndpointSearch) {
    return this.endpointQueries.listByOwner(owner, query);
  }

  @Get('endpoints')
  @Operation({ summary: 'List the endpoints of all owners', access: 'operator', response: endpointPage })
  listEndpoints(
    @PathContract() { name }: Contract,
    @Query({ schema: endpointSearch }) query: EndpointSearch,
  ) {
    return this.endpointQueries.list({ contract: name }, query);
  }

  @Get('backlogs')
  @Operation({
    summary: 'List the endpoints that have a backlog',
    details: 'Those with a delivery that has been due for over a minute, paused ones included.',
    access: 'operator',
    response: createPageSchema(backlogSchema),
  })
  listBacklogs(@PathContract() contract: Contract, @Query({ schema: pageQuery }) query: PageQuery) {
    return this.endpointQueries.listBacklogs(contract, query);
  }

  @Post('filters/try')
  @Operation({
    summary: 'Evaluate a filter on a sample event',
    access: 'viewer',
    rawBody: { limit: MAX_BODY_BYTES, schema: filterSample },
    response: filterResult,
  })
  tryFilter(@Req() { caller, contract, body }: FastifyRequest<{ Body: Buffer }>) {
    return evaluateFilterSample(caller, contract, body, this.clock.now());
  }
}
