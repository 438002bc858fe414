import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  Database,
  INSTALLATION_ID_CONSTRAINT,
  type InstallationKey,
  InstallationRepository,
  isConstraintViolation,
  InstallationIdRepository,
  type Transaction,
} from '#lib/database';
import { AnnouncementsService } from '../announcements/announcements.service.ts';
import { getChangedScopes } from '../announcements/scopes.ts';
import { type PageQuery, toKeyRange, toPage } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import { OwnersService } from '../owners/owners.service.ts';
import { type InstallationInput, toInstallationResponse } from './installation-schemas.ts';

const createIdConflict = (message: string) => Problem.forField('id', message, 'installation_id_taken');

@Injectable()
export class InstallationsService {
  constructor(
    private readonly database: Database,
    private readonly installations: InstallationRepository,
    private readonly installationIds: InstallationIdRepository,
    private readonly owners: OwnersService,
    private readonly announcements: AnnouncementsService,
    private readonly clock: Clock,
  ) {}

  async list(contract: Contract, appId: string, query: PageQuery) {
    const app = await this.owners.getApp({ contract: contract.name, id: appId });
    const installations = await this.installations.listByApp(app, toKeyRange(query));
    return toPage(installations, query, ({ key }) => key, toInstallationResponse);
  }

  async get({ name: contract }: Contract, app: string, tenant: string) {
    await this.owners.getApp({ contract, id: app });
    const installation = await this.installations.find({ contract, app, tenant });
    if (!installation) throw Problem.notFound('installation');
    return toInstallationResponse(installation);
  }

  upsert(contract: Contract, app: string, tenant: string, input: InstallationInput) {
    const key = { contract: contract.name, app, tenant };
    return this.database.transaction(async (transaction) => {
      const previous = await this.lockInstallation(transaction, key);
      if (previous && (input.id ?? previous.id) !== previous.id) {
        throw createIdConflict(`this installation already has the id ${previous.id}`);
      }
      if (previous) await this.installations.updateScopes(transaction, key, input.scopes);
      else await this.insert(transaction, key, input);

      const saved = (await this.installations.find(key, transaction))!;
      const scopes = saved.effectiveScopes;
      const isChanged = !previous || getChangedScopes(previous.effectiveScopes, scopes).length > 0;
      if (isChanged && input.announce !== false) {
        const kind = previous ? 'scopesChanged' : 'installed';
        await this.announcements.announce(transaction, contract, app, kind, [
          { tenant, installationId: saved.id, scopes },
        ]);
      }
      return { installation: toInstallationResponse(saved), isCreated: !previous };
    });
  }

  delete(contract: Contract, app: string, tenant: string): Promise<void> {
    const key = { contract: contract.name, app, tenant };
    return this.database.transaction(async (transaction) => {
      const installation = await this.lockInstallation(transaction, key);
      if (!installation) throw Problem.notFound('installation');
      await this.installations.delete(transaction, key);
      await this.announcements.announce(transaction, contract, app, 'uninstalled', [
        { tenant, installationId: installation.id, scopes: [] },
      ]);
    });
  }

  /** The app's lock serializes consents with new versions, so that no change of the effective scopes is missed. */
  private async lockInstallation(transaction: Transaction, key: InstallationKey) {
    const { contract, tenant, app } = key;
    await this.owners.getTenant({ contract, id: tenant }, { transaction, lock: 'for_key_share' });
    await this.owners.getApp({ contract, id: app }, { transaction, lock: 'for_no_key_update' });
    return this.installations.find(key, transaction);
  }

  private async insert(transaction: Transaction, key: InstallationKey, input: InstallationInput) {
    const id = await this.installationIds.allocateId(transaction, input.id);
    const row = { ...key, id, scopes: input.scopes, createdAt: this.clock.date() };
    await this.installations.insert(transaction, row).catch((error: unknown) => {
      throw isConstraintViolation(error, INSTALLATION_ID_CONSTRAINT)
        ? createIdConflict(`${id} belongs to another installation`)
        : error;
    });
  }
}
