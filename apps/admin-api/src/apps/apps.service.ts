import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  AppRepository,
  CLIENT_ID_CONSTRAINT,
  Database,
  EndpointSettingsRepository,
  isConstraintViolation,
  PurgeRepository,
} from '#lib/database';
import { WakeupPublisher } from '#lib/wakeups';
import { generateToken, hashClientSecret } from '../auth/credentials.ts';
import { normalizeTenantField } from '../http/fields.ts';
import { toKeyRange, toPage } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import { checkOwnerKind } from '../owners/owner-rules.ts';
import type { OwnerSearch } from '../owners/owner-schemas.ts';
import { OwnersService } from '../owners/owners.service.ts';
import { type AppInput, toAppResponse } from './app-schemas.ts';

const generateClientSecret = () => generateToken('cs_', 32);
const createClientIdConflict = () =>
  Problem.forField('clientId', 'belongs to another app', 'client_id_taken');

@Injectable()
export class AppsService {
  constructor(
    private readonly database: Database,
    private readonly apps: AppRepository,
    private readonly endpoints: EndpointSettingsRepository,
    private readonly purges: PurgeRepository,
    private readonly owners: OwnersService,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
  ) {}

  async list(contract: Contract, query: OwnerSearch) {
    const apps = await this.apps.list(contract.name, query.search, toKeyRange(query));
    return toPage(apps, query, ({ key }) => key, toAppResponse);
  }

  async get(contract: Contract, id: string) {
    return toAppResponse(await this.owners.getApp({ contract: contract.name, id }));
  }

  /** The result has a `clientSecret` only if the app was created. */
  async upsert(contract: Contract, id: string, input: AppInput) {
    checkOwnerKind(contract, 'app');
    const key = { contract: contract.name, id };
    const { sandboxTenant, clientSecret = generateClientSecret(), ...columns } = input;
    const clientSecretHash = hashClientSecret(clientSecret);
    const changes = {
      ...columns,
      ...(sandboxTenant !== undefined && {
        sandboxTenant: normalizeTenantField(contract, 'sandboxTenant', sandboxTenant),
      }),
      ...(input.clientSecret !== undefined && { clientSecretHash }),
    };
    const defaults = { clientId: generateToken('app_', 12), clientSecretHash, createdAt: this.clock.date() };

    return this.database.transaction(async (transaction) => {
      const isCreated =
        sandboxTenant !== undefined &&
        (await this.apps.insertIfAbsent(transaction, { ...key, ...defaults, ...changes }));
      if (!isCreated && Object.keys(changes).length > 0) {
        await this.apps.update(key, changes, transaction).catch((error: unknown) => {
          throw isConstraintViolation(error, CLIENT_ID_CONSTRAINT) ? createClientIdConflict() : error;
        });
      }
      const app = await this.apps.find(key, { transaction });
      if (app) return { ...toAppResponse(app), clientSecret: isCreated ? clientSecret : undefined };
      throw sandboxTenant === undefined
        ? Problem.forField('sandboxTenant', 'is required')
        : createClientIdConflict();
    });
  }

  async rotateClientSecret(contract: Contract, id: string): Promise<string> {
    const secret = generateClientSecret();
    const exists = await this.apps.update(
      { contract: contract.name, id },
      { clientSecretHash: hashClientSecret(secret) },
    );
    if (!exists) throw Problem.notFound('app');
    return secret;
  }

  delete({ name: contract }: Contract, id: string): Promise<void> {
    return this.database.transaction(async (transaction) => {
      const app = await this.owners.getApp({ contract, id }, { transaction, lock: 'pessimistic_write' });
      const endpoints = await this.endpoints.listByOwner(transaction, { contract, tenant: null, app: id });
      await this.apps.delete(transaction, app);
      await this.purges.scheduleEndpointPurge(
        transaction,
        endpoints.map(({ key }) => key),
      );
      transaction.afterCommit(() => this.wakeups.checkHealth());
    });
  }
}
