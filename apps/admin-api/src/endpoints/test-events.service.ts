import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock } from '#lib/common';
import { AppEntity } from '#lib/database';
import type { HttpResult } from '#lib/http-client';
import { WebhookSender } from '#lib/webhook-sender';
import { generateToken } from '../auth/credentials.ts';
import { toOutcomeFields } from '../deliveries/outcome.ts';
import { Problem } from '../http/problem.ts';
import { checkEntitled } from '../owners/owner-rules.ts';
import { OwnersService } from '../owners/owners.service.ts';
import type { testResult } from './endpoint-responses.ts';
import type { AuthorizedEndpoint } from './endpoint-queries.service.ts';
import { checkNotSuspended } from './endpoint-rules.ts';

/** Test events share sockets with deliveries, but bypass the endpoint's concurrency and rate limits. */
const TESTS_IN_FLIGHT_PER_OWNER = 10;

@Injectable()
export class TestEventsService {
  private readonly inFlight = new Map<string, number>();

  constructor(
    private readonly owners: OwnersService,
    private readonly webhookSender: WebhookSender,
    private readonly clock: Clock,
  ) {}

  async send({ endpoint, contract, caller }: AuthorizedEndpoint): Promise<z.output<typeof testResult>> {
    checkNotSuspended(caller, endpoint);
    const owner = await this.owners.getOwner(endpoint);
    checkEntitled(owner);

    const now = this.clock.now();
    const { uuid, type, tenant, body } = contract.prepareTest(
      owner instanceof AppEntity ? owner.sandboxTenant : owner.id,
      now,
    );
    const message = { eventUuid: uuid, type, tenant, body, now, getDeliveryHex: () => generateToken('', 16) };
    using _slot = this.acquireSlot(`${owner.constructor.name} ${owner.key}`);
    const response = await new Promise<HttpResult>((resolve) =>
      this.webhookSender.createSendFunction(contract, endpoint)(message, resolve),
    );

    const outcome = toOutcomeFields(response);
    const durationMs = Math.round(response.durationMs);
    return {
      ok: outcome.error === null,
      ...outcome,
      durationMs,
      response: response.excerpt,
      body: body.toString(),
    };
  }

  private acquireSlot(owner: string): Disposable {
    const inFlightCount = this.inFlight.get(owner) ?? 0;
    if (inFlightCount >= TESTS_IN_FLIGHT_PER_OWNER) {
      const detail = `At most ${TESTS_IN_FLIGHT_PER_OWNER} test events per owner may be in flight.`;
      throw Problem.retryLater('rate_limited', detail, 1000);
    }
    this.inFlight.set(owner, inFlightCount + 1);
    return {
      [Symbol.dispose]: () => {
        const remainingCount = this.inFlight.get(owner)! - 1;
        if (remainingCount > 0) this.inFlight.set(owner, remainingCount);
        else this.inFlight.delete(owner);
      },
    };
  }
}
