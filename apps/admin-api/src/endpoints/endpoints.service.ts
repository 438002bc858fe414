import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  Database,
  EndpointHealthRepository,
  EndpointSettingsRepository,
  type Owner,
  PurgeRepository,
} from '#lib/database';
import { Keyring } from '#lib/encryption';
import { GuardedHttpClient } from '#lib/http-client';
import { rotateSecrets } from '#lib/signing';
import { FROM_START, WakeupPublisher } from '#lib/wakeups';
import type { Caller } from '../auth/access.ts';
import { generateToken } from '../auth/credentials.ts';
import { Problem } from '../http/problem.ts';
import { checkOwnerKind } from '../owners/owner-rules.ts';
import { toEndpointResponse, getVerificationSecret } from './endpoint-responses.ts';
import { EndpointQueriesService, type AuthorizedEndpoint } from './endpoint-queries.service.ts';
import type { EndpointChanges, NewEndpoint, RotationInput } from './endpoint-inputs.ts';
import {
  checkNotSuspended,
  checkAddressNotSuspended,
  checkEndpointLimits,
  checkTotalFilterCost,
} from './endpoint-rules.ts';
import {
  validateSettings,
  DEFAULTS,
  dropCredentialsForNewOrigin,
  mergeCredentials,
  createSigningSecret,
} from './endpoint-settings.ts';

const NO_FAILURES = { failingSince: null, consecutiveFailures: 0 };
const HEALTHY = { pausedReason: null, pausedAt: null, ...NO_FAILURES };

@Injectable()
export class EndpointsService {
  constructor(
    private readonly database: Database,
    private readonly endpoints: EndpointSettingsRepository,
    private readonly health: EndpointHealthRepository,
    private readonly purges: PurgeRepository,
    private readonly endpointQueries: EndpointQueriesService,
    private readonly keyring: Keyring,
    private readonly httpClient: GuardedHttpClient,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
  ) {}

  async create(caller: Caller, contract: Contract, owner: Owner, { secret, ...input }: NewEndpoint) {
    checkOwnerKind(contract, owner.app === null ? 'tenant' : 'app');
    const { columns, credentials } = await validateSettings(this.httpClient, contract, owner, input);
    const signing = [
      { secret: createSigningSecret(contract, input.signing ?? DEFAULTS.signing, secret), expiresAt: null },
    ];
    const secrets = await mergeCredentials(contract, { signing }, credentials);
    const id = generateToken('ep_', 12);
    const encryptedSecrets = this.keyring.encrypt(id, secrets);
    const endpoint = {
      ...DEFAULTS,
      ...HEALTHY,
      ...columns,
      ...owner,
      id,
      url: columns.url!,
      encryptedSecrets,
      createdAt: this.clock.date(),
    };

    await this.database.transaction(async (transaction) => {
      const owned = await this.endpointQueries.lockOwnedEndpoints(transaction, owner);
      checkAddressNotSuspended(caller, endpoint.url, owned);
      checkEndpointLimits(contract, owned);
      checkTotalFilterCost(endpoint, owned);
      await this.endpoints.insert(transaction, endpoint);
    });
    return {
      ...toEndpointResponse(endpoint, secrets, this.clock.now()),
      secret: getVerificationSecret(secrets),
    };
  }

  async update({ endpoint, contract, caller }: AuthorizedEndpoint, input: EndpointChanges) {
    checkNotSuspended(caller, endpoint);
    const { columns, credentials } = await validateSettings(this.httpClient, contract, endpoint, input);
    return this.database.transaction(async (transaction) => {
      const { url, signing, filter } = columns;
      const owned = url || filter ? await this.endpointQueries.lockOwnedEndpoints(transaction, endpoint) : [];
      if (url) checkAddressNotSuspended(caller, url, owned);
      if (filter) checkTotalFilterCost({ id: endpoint.id, filter }, owned);
      const current = await this.endpointQueries.lockEndpoint(transaction, endpoint);
      checkNotSuspended(caller, current);

      const now = this.clock.now();
      let stored = this.keyring.decrypt(current.id, current.encryptedSecrets);
      if (url && new URL(url).origin !== new URL(current.url).origin)
        stored = dropCredentialsForNewOrigin(stored, credentials);
      const secrets = await mergeCredentials(contract, stored, credentials);
      const isAlgorithmChanged = signing !== undefined && signing !== current.signing;
      if (isAlgorithmChanged) {
        secrets.signing = rotateSecrets(
          secrets.signing,
          createSigningSecret(contract, signing),
          contract.rotation.overlapMs,
          now,
        );
      }
      await this.endpoints.update(transaction, current.id, {
        ...columns,
        encryptedSecrets: this.keyring.encrypt(current.id, secrets),
      });
      if (url && url !== current.url) {
        await this.health.resetHealth(transaction, { endpoint: current.key, now });
        Object.assign(current, NO_FAILURES);
      }
      transaction.afterCommit(() => this.wakeups.wake(endpoint.key, FROM_START));
      const secret = isAlgorithmChanged ? getVerificationSecret(secrets) : undefined;
      return { ...toEndpointResponse(Object.assign(current, columns), secrets, now), secret };
    });
  }

  rotateSecret(
    { endpoint, contract }: AuthorizedEndpoint,
    { overlap = contract.rotation.overlapMs, secret }: RotationInput,
  ) {
    if (overlap > contract.rotation.overlapMs) {
      throw Problem.forField(
        'overlap',
        `must be at most the contract's overlap of ${contract.rotation.overlapMs / 1000}s`,
      );
    }
    return this.database.transaction(async (transaction) => {
      const current = await this.endpointQueries.lockEndpoint(transaction, endpoint);
      const now = this.clock.now();
      const secrets = this.keyring.decrypt(current.id, current.encryptedSecrets);
      secrets.signing = rotateSecrets(
        secrets.signing,
        createSigningSecret(contract, current.signing, secret),
        overlap,
        now,
      );
      await this.endpoints.update(transaction, current.id, {
        encryptedSecrets: this.keyring.encrypt(current.id, secrets),
      });
      const { publicKey, previousSecretsExpireAt } = toEndpointResponse(current, secrets, now);
      return { secret: getVerificationSecret(secrets), publicKey, previousSecretsExpireAt };
    });
  }

  async delete({ endpoint, caller }: AuthorizedEndpoint): Promise<void> {
    await this.database.transaction(async (transaction) => {
      checkNotSuspended(caller, await this.endpointQueries.lockEndpoint(transaction, endpoint));
      await this.endpoints.delete(transaction, endpoint.id);
      await this.purges.scheduleEndpointPurge(transaction, [endpoint.key]);
      transaction.afterCommit(() => this.wakeups.checkHealth());
    });
  }
}
