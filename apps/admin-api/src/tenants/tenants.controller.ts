import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Contract } from '#lib/contract';
import type { Owner } from '#lib/database';
import { PathContract, PathOwner } from '../auth/access.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import { createPageSchema } from '../http/pagination.ts';
import { type OwnerSearch, ownerSearch } from '../owners/owner-schemas.ts';
import { type TenantInput, tenantInput, tenantSchema } from './tenant-schemas.ts';
import { TenantsService } from './tenants.service.ts';

@Controller(`${CONTRACT_PATH}/tenants`)
export class TenantsController {
  constructor(private readonly tenants: TenantsService) {}

  @Get()
  @Operation({
    summary: 'List or search the tenants',
    access: 'operator',
    response: createPageSchema(tenantSchema),
  })
  listTenants(@PathContract() contract: Contract, @Query({ schema: ownerSearch }) query: OwnerSearch) {
    return this.tenants.list(contract, query);
  }

  @Put(':tenant')
  @Operation({
    summary: 'Create or change a tenant',
    details: 'An omitted field keeps its value.',
    access: 'operator',
    status: [200, 201],
    response: tenantSchema,
  })
  async putTenant(
    @PathContract() contract: Contract,
    @Param('tenant') id: string,
    @Body({ schema: tenantInput }) input: TenantInput,
    @Res({ passthrough: true }) response: FastifyReply,
  ) {
    const { tenant, isCreated } = await this.tenants.upsert(contract, id, input);
    if (isCreated) void response.code(201);
    return tenant;
  }

  @Get(':tenant')
  @Operation({ summary: 'Get a tenant', access: 'operator', response: tenantSchema })
  getTenant(@PathContract() contract: Contract, @Param('tenant') id: string) {
    return this.tenants.get(contract, id);
  }

  @Delete(':tenant')
  @Operation({
    summary: 'Delete a tenant and erase its data',
    details:
      'Its apps are notified of the uninstallation. Its deliveries and bodies are erased in the background.',
    access: 'erasure',
    status: 204,
  })
  deleteTenant(
    @PathContract() contract: Contract | undefined,
    @PathOwner() owner: Owner,
    @Param('tenant') id: string,
  ) {
    return this.tenants.erase({ contract: owner.contract, id }, contract);
  }
}
