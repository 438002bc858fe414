import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Contract } from '#lib/contract';
import { PathContract } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema } from '../http/pagination.ts';
import { type OwnerSearch, ownerSearch } from '../owners/owner-schemas.ts';
import {
  type AppInput,
  appInput,
  appSchema,
  clientSecretSchema,
  credentialsSchema,
  savedAppSchema,
} from './app-schemas.ts';
import { AppsService } from './apps.service.ts';

@Controller(`${CONTRACT_PATH}/apps`)
export class AppsController {
  constructor(private readonly apps: AppsService) {}

  @Get()
  @Operation({
    summary: 'List or search the apps',
    access: 'operator',
    response: createPageSchema(appSchema),
  })
  listApps(@PathContract() contract: Contract, @Query({ schema: ownerSearch }) query: OwnerSearch) {
    return this.apps.list(contract, query);
  }

  @Put(':app')
  @Operation({
    summary: 'Create, import or change an app',
    details: 'An omitted field keeps its value.',
    access: 'operator',
    status: [200, 201],
    response: savedAppSchema,
    errorStatuses: [409],
  })
  async putApp(
    @PathContract() contract: Contract,
    @Param('app') id: string,
    @Body({ schema: appInput }) input: AppInput,
    @Res({ passthrough: true }) response: FastifyReply,
  ) {
    const app = await this.apps.upsert(contract, id, input);
    if (app.clientSecret) void response.code(201);
    return app;
  }

  @Get(':app')
  @Operation({ summary: 'Get an app', access: 'operator', response: appSchema })
  getApp(@PathContract() contract: Contract, @Param('app') id: string) {
    return this.apps.get(contract, id);
  }

  @Delete(':app')
  @Operation({
    summary: 'Delete an app with its installations, endpoints and deliveries',
    access: 'operator',
    status: 204,
  })
  deleteApp(@PathContract() contract: Contract, @Param('app') id: string) {
    return this.apps.delete(contract, id);
  }

  @Get(':app/credentials')
  @Operation({ summary: "Get an app's client id", access: 'viewer', response: credentialsSchema })
  async getAppCredentials(@PathContract() contract: Contract, @Param('app') id: string) {
    const { clientId } = await this.apps.get(contract, id);
    return { clientId };
  }

  @Post(':app/rotate-client-secret')
  @Operation({
    summary: "Replace an app's client secret",
    details: 'The previous secret is revoked immediately.',
    access: 'admin',
    response: clientSecretSchema,
  })
  async rotateClientSecret(@PathContract() contract: Contract, @Param('app') id: string) {
    return { clientSecret: await this.apps.rotateClientSecret(contract, id) };
  }
}
