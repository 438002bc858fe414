import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { type Caller, CurrentCaller } from '../auth/access.ts';
import { DeliveriesService } from '../deliveries/deliveries.service.ts';
import { ResendsService } from '../deliveries/resends.service.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';
import { PausesService } from '../endpoints/pauses.service.ts';
import { normalizeTenantField } from '../http/fields.ts';
import { Operation } from '../http/operation.ts';
import { Problem } from '../http/problem.ts';
import {
  toEntregaResponse,
  toWebhookResponse,
  type EntregasQuery,
  entregasQuery,
  entregasSchema,
  getStatusesByName,
  webhookSchema,
} from './platform-schemas.ts';

type AppCaller = Extract<Caller, { role: 'app' }>;

const APP_OPTIONS = { access: 'app', errorStatuses: [429] } as const;

/** The routes with which an app manages its own webhook. */
@Controller('plataforma/v1/webhook')
export class PlatformController {
  constructor(
    private readonly endpointQueries: EndpointQueriesService,
    private readonly deliveries: DeliveriesService,
    private readonly resends: ResendsService,
    private readonly pauses: PausesService,
  ) {}

  @Get()
  @Operation({ summary: "Get the webhook's state", response: webhookSchema, ...APP_OPTIONS })
  async getWebhook(@CurrentCaller() caller: AppCaller) {
    return toWebhookResponse((await this.getEndpoint(caller)).endpoint, caller.app);
  }

  @Get('entregas')
  @Operation({ summary: "List the webhook's deliveries", response: entregasSchema, ...APP_OPTIONS })
  async listEntregas(
    @CurrentCaller() caller: AppCaller,
    @Query({ schema: entregasQuery }) query: EntregasQuery,
  ) {
    const authorized = await this.getEndpoint(caller);
    const { items, next } = await this.deliveries.list(authorized, {
      statuses: query.status && getStatusesByName(query.status),
      type: query.evento,
      tenant: query.companyId && normalizeTenantField(authorized.contract, 'companyId', query.companyId),
      limit: query.limite,
      beforeSeq: this.deliveries.parseCursor(authorized, 'antesDe', query.antesDe),
    });
    return {
      entregas: items.map((delivery) => toEntregaResponse(authorized.contract, delivery)),
      antesDe: next,
    };
  }

  @Post('entregas/:id/reenviar')
  @Operation({ summary: 'Send a delivery again', status: 202, access: 'app', errorStatuses: [409, 429] })
  resendEntrega(@CurrentCaller() caller: AppCaller, @Param('id') id: string) {
    return this.resends.resend(caller, id);
  }

  @Post('reativar')
  @Operation({
    summary: 'Reactivate the webhook',
    response: webhookSchema,
    access: 'app',
    errorStatuses: [409, 429],
  })
  async reactivateWebhook(@CurrentCaller() caller: AppCaller) {
    return toWebhookResponse(await this.pauses.resume(await this.getEndpoint(caller)), caller.app);
  }

  /** Returns the app's oldest endpoint, since a contract may allow several. */
  private async getEndpoint(caller: AppCaller): Promise<AuthorizedEndpoint> {
    const authorized = await this.endpointQueries.findOldest(caller, caller.owner);
    if (!authorized) throw new Problem('not_found', 'This app has no webhook URL yet.');
    return authorized;
  }
}
