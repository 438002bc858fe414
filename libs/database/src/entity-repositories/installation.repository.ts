import { Injectable } from '@nestjs/common';
import type { Transaction } from '../database.ts';
import { InstallationEntity } from '../entities/index.ts';
import { EntityRepository, type KeyRange, readKeyRange } from './entity-repository.ts';
import type { OwnerKey } from './owner.repository.ts';

export const INSTALLATION_ID_CONSTRAINT = 'installations_id_taken';

export type InstallationKey = Pick<InstallationEntity, 'contract' | 'app' | 'tenant'>;

@Injectable()
export class InstallationRepository extends EntityRepository {
  find(key: InstallationKey, transaction?: Transaction): Promise<InstallationEntity | null> {
    return this.getManager(transaction).findOneBy(InstallationEntity, key);
  }

  listByApp(app: OwnerKey, range: KeyRange): Promise<InstallationEntity[]> {
    return readKeyRange(this.selectByApp(app), range);
  }

  /** Ordered by app id, so that callers lock the apps in a consistent order. */
  listByTenant(transaction: Transaction, { contract, id }: OwnerKey): Promise<InstallationEntity[]> {
    return transaction.manager.find(InstallationEntity, {
      where: { contract, tenant: id },
      order: { app: 'ASC' },
    });
  }

  /** Returns the app's installations that consented to at least one of `scopes`. */
  listByConsent(transaction: Transaction, app: OwnerKey, scopes: string[]): Promise<InstallationEntity[]> {
    return this.selectByApp(app, transaction)
      .andWhere('row.key > 0 AND row.scopes && :scopes', { scopes })
      .getMany();
  }

  async insert(
    transaction: Transaction,
    row: Omit<InstallationEntity, 'key' | 'effectiveScopes'>,
  ): Promise<void> {
    await transaction.manager.insert(InstallationEntity, row);
  }

  async updateScopes(transaction: Transaction, key: InstallationKey, scopes: string[]): Promise<void> {
    await transaction.manager.update(InstallationEntity, key, { scopes });
  }

  async delete(transaction: Transaction, key: InstallationKey): Promise<void> {
    await transaction.manager.delete(InstallationEntity, key);
  }

  private selectByApp({ contract, id }: OwnerKey, transaction?: Transaction) {
    return this.getManager(transaction)
      .createQueryBuilder(InstallationEntity, 'row')
      .where({ contract, app: id });
  }
}
