import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Contract } from '#lib/contract';
import { PathContract } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema, type PageQuery, pageQuery } from '../http/pagination.ts';
import { type InstallationInput, installationInput, installationSchema } from './installation-schemas.ts';
import { InstallationsService } from './installations.service.ts';

@Controller(`${CONTRACT_PATH}/apps/:app/installations`)
export class InstallationsController {
  constructor(private readonly installations: InstallationsService) {}

  @Get()
  @Operation({
    summary: "List an app's installations",
    access: 'operator',
    response: createPageSchema(installationSchema),
  })
  listInstallations(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ) {
    return this.installations.list(contract, app, query);
  }

  @Put(':tenant')
  @Operation({
    summary: 'Install an app at a tenant, import an installation or change the consent',
    access: 'operator',
    status: [200, 201],
    response: installationSchema,
    errorStatuses: [409],
  })
  async putInstallation(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Param('tenant') tenant: string,
    @Body({ schema: installationInput }) input: InstallationInput,
    @Res({ passthrough: true }) response: FastifyReply,
  ) {
    const { installation, isCreated } = await this.installations.upsert(contract, app, tenant, input);
    if (isCreated) void response.code(201);
    return installation;
  }

  @Get(':tenant')
  @Operation({ summary: 'Get an installation', access: 'operator', response: installationSchema })
  getInstallation(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Param('tenant') tenant: string,
  ) {
    return this.installations.get(contract, app, tenant);
  }

  @Delete(':tenant')
  @Operation({ summary: 'Uninstall an app from a tenant', access: 'operator', status: 204 })
  deleteInstallation(
    @PathContract() contract: Contract,
    @Param('app') app: string,
    @Param('tenant') tenant: string,
  ) {
    return this.installations.delete(contract, app, tenant);
  }
}
