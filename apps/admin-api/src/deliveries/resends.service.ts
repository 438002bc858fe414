import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import {
  Database,
  DeliveryRepository,
  GrantRepository,
  type Recipient,
  type ReplayFilter,
  ReplayRepository,
  type RevocationReason,
} from '#lib/database';
import { FROM_START, WakeupPublisher } from '#lib/wakeups';
import type { Caller } from '../auth/access.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';
import { Problem } from '../http/problem.ts';
import { checkPeriod } from '../http/validation.ts';
import { toJobResponse } from '../jobs/job-schemas.ts';
import { DeliveriesService } from './deliveries.service.ts';
import type { ReplayInput } from './delivery-schemas.ts';
import { toRecipient } from './recipient.ts';

const REVOCATION_CAUSES: Record<RevocationReason, string> = {
  not_entitled: 'the tenant is not entitled',
  not_installed: 'the tenant has uninstalled the app',
  scope_revoked: "the app lacks the scope of the event's type",
};

function createRevokedProblem(reason: RevocationReason): Problem {
  return new Problem(
    'authorization_revoked',
    `Nothing was queued: ${REVOCATION_CAUSES[reason]} (${reason}).`,
  );
}

/** Sends deliveries again. One whose authorization is revoked stays as logged, since it would be discarded. */
@Injectable()
export class ResendsService {
  constructor(
    private readonly database: Database,
    private readonly deliveryRepository: DeliveryRepository,
    private readonly grants: GrantRepository,
    private readonly replays: ReplayRepository,
    private readonly deliveries: DeliveriesService,
    private readonly endpointQueries: EndpointQueriesService,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
  ) {}

  async resend(caller: Caller, id: string): Promise<void> {
    const { authorized, key } = await this.deliveries.authorizeDelivery(caller, id);
    const outcome = await this.deliveryRepository.resendDelivery({
      recipient: toRecipient(authorized),
      seq: key.seq,
      now: this.clock.now(),
    });
    if (outcome === 'not_found') throw Problem.notFound('delivery');
    if (outcome !== 'resent') throw createRevokedProblem(outcome);
    this.wakeups.wake(key.endpoint, FROM_START);
  }

  async replay(authorized: AuthorizedEndpoint, { since, until, statuses, dryRun }: ReplayInput) {
    checkPeriod({ since, until });
    const recipient = toRecipient(authorized);
    await this.checkOwnerEntitled(recipient);
    const filter: ReplayFilter = { since, until, statuses: statuses ?? ['rejected', 'dead', 'discarded'] };
    const replay = { recipient, filter, now: this.clock.now() };
    if (dryRun)
      return this.database.transaction((transaction) => this.replays.countReplay(transaction, replay));

    return this.database.transaction(async (transaction) => {
      await this.endpointQueries.lockEndpoint(transaction, authorized.endpoint, 'for_key_share');
      const job = await this.replays.startReplay(transaction, replay);
      if (job.status === 'completed' && job.processedCount === 0 && job.skippedCount > 0) {
        const detail = 'Nothing was queued: the authorization of every selected delivery is revoked.';
        throw new Problem('authorization_revoked', detail);
      }
      transaction.afterCommit(() => this.wakeups.wake(recipient.key, FROM_START));
      return toJobResponse(job, authorized.caller);
    });
  }

  /** A tenant's authorization is the same for every event type. An app's differs by delivery. */
  private async checkOwnerEntitled(recipient: Recipient): Promise<void> {
    if (recipient.tenant === null) return;
    const [reason] = await this.grants.readRevocations({
      recipient,
      events: [{ type: '*', tenant: recipient.tenant }],
    });
    if (reason) throw createRevokedProblem(reason);
  }
}
