import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { type Contract, Contracts } from '#lib/contract';
import {
  type EndpointEntity,
  type EndpointScope,
  EndpointSettingsRepository,
  QueueRepository,
  type LockMode,
  type Owner,
  type Transaction,
} from '#lib/database';
import { Keyring } from '#lib/encryption';
import { type Caller, canAccess } from '../auth/access.ts';
import { formatTime } from '../http/fields.ts';
import { type PageQuery, toKeyRange, toPage } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import { OwnersService } from '../owners/owners.service.ts';
import type { EndpointSearch } from './endpoint-inputs.ts';
import { type EndpointResponse, toCappedCount, toEndpointResponse } from './endpoint-responses.ts';

/** An endpoint that `caller` is authorized to access. */
export interface AuthorizedEndpoint {
  endpoint: EndpointEntity;
  contract: Contract;
  caller: Caller;
}

const ENDPOINT_ID = /^[\w-]{1,100}$/;
/** An endpoint has a backlog if one of its deliveries has been due for this long. */
const BACKLOG_MIN_AGE_MS = 60_000;

/** Reads, authorizes and locks endpoints. Another owner's endpoint is indistinguishable from a missing one. */
@Injectable()
export class EndpointQueriesService {
  constructor(
    private readonly queue: QueueRepository,
    private readonly endpoints: EndpointSettingsRepository,
    private readonly owners: OwnersService,
    private readonly contracts: Contracts,
    private readonly keyring: Keyring,
    private readonly clock: Clock,
  ) {}

  async getById(caller: Caller, id: string): Promise<AuthorizedEndpoint> {
    const authorized = ENDPOINT_ID.test(id) && this.authorize(caller, await this.endpoints.findById(id));
    if (!authorized) throw Problem.notFound('endpoint');
    return authorized;
  }

  async findByKey(caller: Caller, key: number): Promise<AuthorizedEndpoint | null> {
    return this.authorize(caller, await this.endpoints.findByKey(key));
  }

  async findOldest(caller: Caller, owner: Owner): Promise<AuthorizedEndpoint | null> {
    return this.authorize(caller, await this.endpoints.findOldest(owner));
  }

  /** Reads the endpoint again under a row lock, which the health-monitor also takes to pause or re-encrypt it. */
  async lockEndpoint(
    transaction: Transaction,
    { key }: EndpointEntity,
    lock: LockMode = 'for_no_key_update',
  ): Promise<EndpointEntity> {
    const endpoint = await this.endpoints.findByKey(key, { transaction, lock });
    if (!endpoint) throw Problem.notFound('endpoint');
    return endpoint;
  }

  /** Returns all of the owner's endpoints. Until `transaction` ends, no other can create or resume one. */
  async lockOwnedEndpoints(transaction: Transaction, owner: Owner): Promise<EndpointEntity[]> {
    await this.owners.getOwner(owner, { transaction, lock: 'for_no_key_update' });
    return this.endpoints.listByOwner(transaction, owner);
  }

  toResponse(endpoint: EndpointEntity): EndpointResponse {
    return toEndpointResponse(
      endpoint,
      this.keyring.decrypt(endpoint.id, endpoint.encryptedSecrets),
      this.clock.now(),
    );
  }

  async listByOwner(owner: Owner, query: EndpointSearch) {
    await this.owners.getOwner(owner);
    return this.list(owner, query);
  }

  async list(scope: EndpointScope, query: EndpointSearch) {
    const endpoints = await this.endpoints.list(scope, query.state, toKeyRange(query));
    return toPage(
      endpoints,
      query,
      ({ key }) => key,
      (endpoint) => this.toResponse(endpoint),
    );
  }

  async listBacklogs(contract: Contract, query: PageQuery) {
    const dueBy = this.clock.now() - BACKLOG_MIN_AGE_MS;
    const backlogs = await this.queue.findBacklogs({ contract: contract.name, dueBy, ...toKeyRange(query) });
    const page = toPage(
      backlogs,
      query,
      (backlog) => backlog.endpoint,
      (backlog) => backlog,
    );
    const endpoints = await this.endpoints.listByKeys(page.items.map((backlog) => backlog.endpoint));
    const items = page.items.flatMap(({ endpoint: key, queued, oldestDueAt }) => {
      const endpoint = endpoints.find((candidate) => candidate.key === key);
      if (!endpoint) return [];
      return {
        endpoint: this.toResponse(endpoint),
        queued: toCappedCount(queued),
        oldestDueAt: formatTime(oldestDueAt),
      };
    });
    return { ...page, items };
  }

  private authorize(caller: Caller, endpoint: EndpointEntity | null): AuthorizedEndpoint | null {
    const contract = endpoint && canAccess(caller, endpoint) && this.contracts.find(endpoint.contract);
    return contract ? { endpoint, contract, caller } : null;
  }
}
