import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  Database,
  InstallationRepository,
  type OwnerKey,
  PurgeRepository,
  TenantRepository,
  type Transaction,
} from '#lib/database';
import { WakeupPublisher } from '#lib/wakeups';
import { AnnouncementsService } from '../announcements/announcements.service.ts';
import { toKeyRange, toPage } from '../http/pagination.ts';
import type { OwnerSearch } from '../owners/owner-schemas.ts';
import { OwnersService } from '../owners/owners.service.ts';
import { type TenantInput, toTenantResponse } from './tenant-schemas.ts';

@Injectable()
export class TenantsService {
  constructor(
    private readonly database: Database,
    private readonly tenants: TenantRepository,
    private readonly installations: InstallationRepository,
    private readonly purges: PurgeRepository,
    private readonly owners: OwnersService,
    private readonly announcements: AnnouncementsService,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
  ) {}

  async list(contract: Contract, query: OwnerSearch) {
    const tenants = await this.tenants.list(contract.name, query.search, toKeyRange(query));
    return toPage(tenants, query, ({ key }) => key, toTenantResponse);
  }

  async get(contract: Contract, id: string) {
    return toTenantResponse(await this.owners.getTenant({ contract: contract.name, id }));
  }

  upsert(contract: Contract, id: string, input: TenantInput) {
    const key = { contract: contract.name, id };
    return this.database.transaction(async (transaction) => {
      const row = { ...key, name: null, entitled: true, createdAt: this.clock.date(), ...input };
      const isCreated = await this.tenants.insertIfAbsent(transaction, row);
      if (!isCreated && Object.keys(input).length > 0) await this.tenants.update(key, input, transaction);
      return { isCreated, tenant: toTenantResponse(await this.owners.getTenant(key, { transaction })) };
    });
  }

  /** `contract` is undefined if it is not loaded. Apps are then not notified, since it defines the event's body. */
  erase(key: OwnerKey, contract: Contract | undefined): Promise<void> {
    return this.database.transaction(async (transaction) => {
      await this.owners.getTenant(key, { transaction, lock: 'pessimistic_write' });
      if (contract) await this.announceUninstallations(transaction, contract, key);
      const retainedType = contract?.announcements.uninstalled ?? null;
      await this.purges.scheduleTenantErasure(transaction, {
        contract: key.contract,
        tenant: key.id,
        retainedType,
      });
      await this.tenants.delete(transaction, key);
      transaction.afterCommit(() => this.wakeups.checkHealth());
    });
  }

  private async announceUninstallations(transaction: Transaction, contract: Contract, key: OwnerKey) {
    for (const { app, tenant, id } of await this.installations.listByTenant(transaction, key)) {
      // The lock prevents a new version from announcing its scopes after the uninstallation.
      await this.owners.getApp(
        { contract: contract.name, id: app },
        { transaction, lock: 'for_no_key_update' },
      );
      await this.announcements.announce(transaction, contract, app, 'uninstalled', [
        { tenant, installationId: id, scopes: [] },
      ]);
    }
  }
}
