// The apps' own API is published in Portuguese. This file has all of its field names and values.
import { z } from 'zod';
import type { Contract } from '#lib/contract';
import { type AppEntity, type EndpointEntity, getEndpointStatus } from '#lib/database';
import { type DeliveryResponse, deliveryQuery, type DeliveryStatus } from '../deliveries/delivery-schemas.ts';
import { formatTime, time } from '../http/fields.ts';

const STATUS_NAMES = {
  pending: 'pendente',
  held: 'retida',
  delivered: 'entregue',
  rejected: 'falhou',
  dead: 'falhou',
  discarded: 'descartada',
} as const;
const REASON_NAMES = {
  failures: 'falhas',
  manual: 'manual',
  gone: 'removido',
  suspended: 'suspenso',
} as const;

const status = z.enum([...new Set(Object.values(STATUS_NAMES))]);

// Apps that were written for another server may send more parameters, so unknown ones are ignored.
export const entregasQuery = z.object({
  status: status.optional(),
  evento: deliveryQuery.shape.type,
  companyId: deliveryQuery.shape.tenant,
  limite: deliveryQuery.shape.limit,
  antesDe: z.string().optional().describe("A delivery's id: the `antesDe` of the previous page."),
});
export type EntregasQuery = z.output<typeof entregasQuery>;

export const webhookSchema = z
  .object({
    url: z.string(),
    eventos: z.array(z.string()).describe("The published version's event types."),
    status: z.enum(['ativo', 'desativado']),
    desativadoEm: time.nullable(),
    motivo: z.enum(Object.values(REASON_NAMES)).nullable(),
    falhandoDesde: time.nullable(),
  })
  .meta({ id: 'Webhook' });

const entregaSchema = z
  .object({
    id: z.string(),
    eventoId: z.string(),
    evento: z.string(),
    companyId: z
      .union([z.number(), z.string()])
      .describe("A number if the contract's tenant ids are integers."),
    status,
    tentativas: z.int(),
    statusHttp: z.int().nullable(),
    erro: z.string().nullable(),
    criadaEm: time,
    proximaTentativaEm: time.nullable(),
  })
  .meta({ id: 'Entrega' });

export const entregasSchema = z
  .object({
    entregas: z.array(entregaSchema),
    antesDe: z.string().nullable().describe('Null on the last page.'),
  })
  .meta({ id: 'Entregas' });

export function getStatusesByName(name: z.output<typeof status>): DeliveryStatus[] {
  return (Object.keys(STATUS_NAMES) as DeliveryStatus[]).filter((key) => STATUS_NAMES[key] === name);
}

export function toWebhookResponse(endpoint: EndpointEntity, app: AppEntity): z.output<typeof webhookSchema> {
  return {
    url: endpoint.url,
    eventos: app.eventTypes,
    status: getEndpointStatus(endpoint) === 'paused' ? 'desativado' : 'ativo',
    desativadoEm: formatTime(endpoint.pausedAt),
    motivo: endpoint.pausedReason && REASON_NAMES[endpoint.pausedReason],
    falhandoDesde: formatTime(endpoint.failingSince),
  };
}

export function toEntregaResponse({ tenantIds }: Contract, delivery: DeliveryResponse) {
  return {
    id: delivery.id,
    eventoId: delivery.eventId,
    evento: delivery.type,
    // As raw JSON, a number keeps its digits above 2^53.
    companyId: tenantIds === 'integer' ? JSON.rawJSON(delivery.tenant) : delivery.tenant,
    status: STATUS_NAMES[delivery.status],
    tentativas: delivery.attemptCount,
    statusHttp: delivery.httpStatus,
    erro: delivery.error,
    criadaEm: delivery.createdAt,
    proximaTentativaEm: delivery.nextAttemptAt,
  };
}
