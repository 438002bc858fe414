import { Body, Controller, Delete, Get, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Owner } from '#lib/database';
import { type Caller, CurrentCaller, getPathOwner, PathOwner } from '../auth/access.ts';
import { formatTime } from '../http/fields.ts';
import { CONTRACT_PATH, Operation } from '../http/operation.ts';
import {
  type PortalLinkInput,
  portalLinkInput,
  portalLinkSchema,
  sessionSchema,
} from './portal-link-schemas.ts';
import { PortalLinksService } from './portal-links.service.ts';

const CREATE_OPTIONS = { access: 'operator', status: 201, response: portalLinkSchema } as const;

@Controller()
export class PortalLinksController {
  constructor(private readonly links: PortalLinksService) {}

  @Post(`${CONTRACT_PATH}/tenants/:tenant/portal-links`)
  @Operation({ summary: "Create a link to a tenant's portal", ...CREATE_OPTIONS })
  createTenantPortalLink(
    @Req() request: FastifyRequest,
    @Body({ schema: portalLinkInput }) input: PortalLinkInput,
  ) {
    return this.createLink(request, input);
  }

  @Post(`${CONTRACT_PATH}/apps/:app/portal-links`)
  @Operation({ summary: "Create a link to an app's portal", ...CREATE_OPTIONS })
  createAppPortalLink(
    @Req() request: FastifyRequest,
    @Body({ schema: portalLinkInput }) input: PortalLinkInput,
  ) {
    return this.createLink(request, input);
  }

  @Delete(`${CONTRACT_PATH}/tenants/:tenant/portal-links`)
  @Operation({ summary: "Revoke all of a tenant's portal links", access: 'operator', status: 204 })
  revokeTenantPortalLinks(@PathOwner() owner: Owner) {
    return this.links.revokeAll(owner);
  }

  @Delete(`${CONTRACT_PATH}/apps/:app/portal-links`)
  @Operation({ summary: "Revoke all of an app's portal links", access: 'operator', status: 204 })
  revokeAppPortalLinks(@PathOwner() owner: Owner) {
    return this.links.revokeAll(owner);
  }

  @Get('v1/session')
  @Operation({ summary: "Get the credential's role and owner", access: 'viewer', response: sessionSchema })
  getSession(@CurrentCaller() caller: Caller): z.output<typeof sessionSchema> {
    if (!('token' in caller)) return { role: 'operator' };
    const { role, contract, tenant, app, locale, expiresAt } = caller.token;
    return { role, contract, tenant, app, name: caller.name, locale, expiresAt: formatTime(expiresAt) };
  }

  private createLink(request: FastifyRequest, input: PortalLinkInput) {
    const origin = `${request.protocol}://${request.host}`;
    return this.links.create(request.contract, getPathOwner(request), input, origin);
  }
}
