import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { type Contract, Contracts } from '#lib/contract';
import {
  type DeliveryFilter,
  type DeliveryKey,
  DeliveryRepository,
  getEndpointStatus,
  parseAttempts,
  type StoredDelivery,
} from '#lib/database';
import { DeliveryIds } from '#lib/encryption';
import type { Caller } from '../auth/access.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';
import { formatTime } from '../http/fields.ts';
import type { Page } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import type { DeliveryResponse, deliveryDetails, DeliveryStatus } from './delivery-schemas.ts';
import { toOutcomeFields } from './outcome.ts';

type DeliverySearch = Omit<DeliveryFilter, 'statuses'> & { statuses?: DeliveryStatus[] | undefined };

const NO_ATTEMPT = { status: null, error: null };

/** `held` is not stored: it is a queued delivery of a paused endpoint. */
const getQueuedStatus = ({ endpoint }: AuthorizedEndpoint) =>
  getEndpointStatus(endpoint) === 'paused' ? 'held' : 'pending';

@Injectable()
export class DeliveriesService {
  constructor(
    private readonly deliveries: DeliveryRepository,
    private readonly endpointQueries: EndpointQueriesService,
    private readonly contracts: Contracts,
    private readonly deliveryIds: DeliveryIds,
  ) {}

  async list(authorized: AuthorizedEndpoint, search: DeliverySearch): Promise<Page<DeliveryResponse>> {
    const statuses = search.statuses?.flatMap((status): StoredDelivery['status'][] => {
      if (status !== 'pending' && status !== 'held') return [status];
      return status === getQueuedStatus(authorized) ? ['queued'] : [];
    });
    const { deliveries, nextSeq } = await this.deliveries.listDeliveries(authorized.endpoint, {
      ...search,
      statuses,
    });
    return {
      items: deliveries.map((delivery) => this.toResponse(authorized, delivery)),
      next: nextSeq === null ? null : this.formatId(authorized, nextSeq),
    };
  }

  /** A page's cursor is the id of one of the endpoint's deliveries, which need not exist any more. */
  parseCursor(
    { endpoint, contract }: AuthorizedEndpoint,
    field: string,
    id: string | undefined,
  ): number | undefined {
    if (id === undefined) return undefined;
    const key = this.parseId(contract, id);
    if (key?.endpoint !== endpoint.key)
      throw Problem.forField(field, "must be the id of one of this endpoint's deliveries");
    return key.seq;
  }

  async get(caller: Caller, id: string): Promise<z.output<typeof deliveryDetails>> {
    const { authorized, key } = await this.authorizeDelivery(caller, id);
    const delivery = await this.deliveries.findDelivery({ contract: authorized.contract.name, ...key });
    if (!delivery || delivery.body === null) throw Problem.notFound('delivery');
    const attempts = parseAttempts(delivery.attempts).map((attempt, index, { length }) => ({
      number: delivery.attemptCount - length + index + 1,
      startedAt: formatTime(attempt.startedAt),
      durationMs: attempt.durationMs,
      ...toOutcomeFields(attempt),
      response: attempt.excerpt,
    }));
    return { ...this.toResponse(authorized, delivery), body: delivery.body, attempts };
  }

  async authorizeDelivery(
    caller: Caller,
    id: string,
  ): Promise<{ authorized: AuthorizedEndpoint; key: DeliveryKey }> {
    const key = this.contracts.all.map((contract) => this.parseId(contract, id)).find(Boolean);
    const authorized = key && (await this.endpointQueries.findByKey(caller, key.endpoint));
    if (!authorized) throw Problem.notFound('delivery');
    return { authorized, key };
  }

  private parseId(contract: Contract, id: string): DeliveryKey | null {
    return this.deliveryIds.decode(contract.parseDeliveryId(id) ?? '');
  }

  private formatId({ endpoint, contract }: AuthorizedEndpoint, seq: number): string {
    return contract.formatDeliveryId(this.deliveryIds.encode({ endpoint: endpoint.key, seq }));
  }

  private toResponse(authorized: AuthorizedEndpoint, delivery: StoredDelivery): DeliveryResponse {
    const { seq, type, tenant, reason, attemptCount } = delivery;
    const status = delivery.status === 'queued' ? getQueuedStatus(authorized) : delivery.status;
    return {
      id: this.formatId(authorized, seq),
      endpointId: authorized.endpoint.id,
      eventId: authorized.contract.formatEventId(delivery.eventId),
      type,
      tenant,
      status,
      reason,
      attemptCount,
      ...toOutcomeFields(parseAttempts(delivery.attempts).at(-1) ?? NO_ATTEMPT),
      createdAt: formatTime(delivery.createdAt),
      nextAttemptAt: status === 'pending' ? formatTime(delivery.dueAt) : null,
      endedAt: formatTime(delivery.endedAt),
    };
  }
}
