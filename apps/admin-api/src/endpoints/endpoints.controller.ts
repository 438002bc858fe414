import { Body, Controller, Delete, Get, Patch, Post } from '@nestjs/common';
import { Operation } from '../http/operation.ts';
import { changedEndpoint, endpointSchema, rotatedSecret, testResult } from './endpoint-responses.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from './endpoint-queries.service.ts';
import {
  type EndpointChanges,
  endpointChanges,
  type RotationInput,
  rotationInput,
} from './endpoint-inputs.ts';
import { EndpointsService } from './endpoints.service.ts';
import { ENDPOINT_PATH, PathEndpoint } from './path-endpoint.ts';
import { PausesService } from './pauses.service.ts';
import { TestEventsService } from './test-events.service.ts';

@Controller(ENDPOINT_PATH)
export class EndpointsController {
  constructor(
    private readonly endpointQueries: EndpointQueriesService,
    private readonly endpoints: EndpointsService,
    private readonly pauses: PausesService,
    private readonly testEvents: TestEventsService,
  ) {}

  @Get()
  @Operation({ summary: 'Get an endpoint', access: 'viewer', response: endpointSchema })
  getEndpoint(@PathEndpoint() { endpoint }: AuthorizedEndpoint) {
    return this.endpointQueries.toResponse(endpoint);
  }

  @Patch()
  @Operation({
    summary: 'Change an endpoint',
    details:
      "An omitted field keeps its value. `headers`, `auth` and `tls` must be sent again when the URL's host changes.",
    access: 'admin',
    response: changedEndpoint,
  })
  changeEndpoint(
    @PathEndpoint() authorized: AuthorizedEndpoint,
    @Body({ schema: endpointChanges }) changes: EndpointChanges,
  ) {
    return this.endpoints.update(authorized, changes);
  }

  @Delete()
  @Operation({ summary: 'Delete an endpoint and its deliveries', access: 'admin', status: 204 })
  deleteEndpoint(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.endpoints.delete(authorized);
  }

  @Post('pause')
  @Operation({ summary: 'Pause an endpoint', access: 'admin', response: endpointSchema })
  async pauseEndpoint(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.endpointQueries.toResponse(await this.pauses.pause(authorized, 'manual'));
  }

  @Post('suspend')
  @Operation({
    summary: "Pause an endpoint so that its owner can't resume it",
    access: 'operator',
    response: endpointSchema,
  })
  async suspendEndpoint(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.endpointQueries.toResponse(await this.pauses.pause(authorized, 'suspended'));
  }

  @Post('resume')
  @Operation({
    summary: 'Resume an endpoint',
    access: 'admin',
    response: endpointSchema,
    errorStatuses: [409],
  })
  async resumeEndpoint(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.endpointQueries.toResponse(await this.pauses.resume(authorized));
  }

  @Post('rotate-secret')
  @Operation({ summary: "Rotate an endpoint's signing secret", access: 'admin', response: rotatedSecret })
  rotateSecret(
    @PathEndpoint() authorized: AuthorizedEndpoint,
    @Body({ schema: rotationInput }) input: RotationInput,
  ) {
    return this.endpoints.rotateSecret(authorized, input);
  }

  @Post('test')
  @Operation({
    summary: 'Send a test event',
    details:
      "It is sent once, also to a paused endpoint, and affects neither the delivery log nor the endpoint's health.",
    access: 'admin',
    response: testResult,
    errorStatuses: [429],
  })
  testEndpoint(@PathEndpoint() authorized: AuthorizedEndpoint) {
    return this.testEvents.send(authorized);
  }
}
