import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import {
  Database,
  type EndpointEntity,
  EndpointHealthRepository,
  getEndpointStatus,
  ReplayRepository,
} from '#lib/database';
import { FROM_START, WakeupPublisher } from '#lib/wakeups';
import { toRecipient } from '../deliveries/recipient.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from './endpoint-queries.service.ts';
import { checkNotSuspended, checkActiveLimit } from './endpoint-rules.ts';

/** Pausing a paused endpoint, or resuming an active one, changes nothing. */
@Injectable()
export class PausesService {
  constructor(
    private readonly database: Database,
    private readonly health: EndpointHealthRepository,
    private readonly replays: ReplayRepository,
    private readonly endpointQueries: EndpointQueriesService,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
  ) {}

  pause({ endpoint, caller }: AuthorizedEndpoint, reason: 'manual' | 'suspended'): Promise<EndpointEntity> {
    return this.database.transaction(async (transaction) => {
      checkNotSuspended(caller, await this.endpointQueries.lockEndpoint(transaction, endpoint));
      await this.health.pauseEndpoint(transaction, { endpoint: endpoint.key, reason, now: this.clock.now() });
      transaction.afterCommit(() => this.wakeups.checkHealth());
      return this.endpointQueries.lockEndpoint(transaction, endpoint);
    });
  }

  resume({ endpoint, contract, caller }: AuthorizedEndpoint): Promise<EndpointEntity> {
    return this.database.transaction(async (transaction) => {
      const others = (await this.endpointQueries.lockOwnedEndpoints(transaction, endpoint)).filter(
        ({ key }) => key !== endpoint.key,
      );
      const current = await this.endpointQueries.lockEndpoint(transaction, endpoint);
      transaction.afterCommit(() => {
        this.wakeups.wake(endpoint.key, FROM_START);
        this.wakeups.checkHealth();
      });
      if (getEndpointStatus(current) !== 'paused') return current;
      checkNotSuspended(caller, current);
      checkActiveLimit(contract, others);
      const now = this.clock.now();
      const { holdForMs, resendDeadWithinMs } = contract.health;
      await this.health.resumeEndpoint(transaction, { endpoint: endpoint.key, holdForMs, now });
      if (resendDeadWithinMs) {
        const recipient = toRecipient({ endpoint, contract });
        await this.replays.startReplay(transaction, {
          recipient,
          filter: { statuses: ['dead'], endedSince: now - resendDeadWithinMs },
          now,
        });
      }
      return this.endpointQueries.lockEndpoint(transaction, endpoint);
    });
  }
}
