import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import type { Transaction } from '../database.ts';
import { EndpointEntity, type Owner } from '../entities/index.ts';
import { toOwnerCondition } from '../entities/owners.ts';
import { EntityRepository, type KeyRange, readKeyRange, type ReadOptions } from './entity-repository.ts';

/** Written as conditions on the columns, which the planner can estimate and index. */
const STATE_CONDITIONS = {
  active: 'row.paused_reason IS NULL',
  paused: 'row.paused_reason IS NOT NULL',
  failing: 'row.paused_reason IS NULL AND row.failing_since IS NOT NULL',
  unhealthy: '(row.paused_reason IS NOT NULL OR row.failing_since IS NOT NULL)',
};

/** The endpoints of one owner, or of all owners under a contract. */
export type EndpointScope = Owner | { contract: string };

/** The API's access to the table `endpoints`. Pauses and health are written with named SQL instead. */
@Injectable()
export class EndpointSettingsRepository extends EntityRepository {
  findById(id: string): Promise<EndpointEntity | null> {
    return this.findRow(EndpointEntity, { where: { id } });
  }

  findByKey(key: number, options?: ReadOptions): Promise<EndpointEntity | null> {
    return this.findRow(EndpointEntity, { where: { key } }, options);
  }

  findOldest(owner: Owner): Promise<EndpointEntity | null> {
    return this.findRow(EndpointEntity, { where: toOwnerCondition(owner), order: { key: 'ASC' } });
  }

  list(
    scope: EndpointScope,
    state: keyof typeof STATE_CONDITIONS | undefined,
    range: KeyRange,
  ): Promise<EndpointEntity[]> {
    const query = this.getManager()
      .createQueryBuilder(EndpointEntity, 'row')
      .where('app' in scope ? toOwnerCondition(scope) : scope);
    if (state) query.andWhere(STATE_CONDITIONS[state]);
    return readKeyRange(query, range);
  }

  listByKeys(keys: number[]): Promise<EndpointEntity[]> {
    return this.getManager().findBy(EndpointEntity, { key: In(keys) });
  }

  listByOwner(transaction: Transaction, owner: Owner): Promise<EndpointEntity[]> {
    return transaction.manager.findBy(EndpointEntity, toOwnerCondition(owner));
  }

  async insert(transaction: Transaction, endpoint: Omit<EndpointEntity, 'key'>): Promise<void> {
    await transaction.manager.insert(EndpointEntity, endpoint);
  }

  async update(transaction: Transaction, id: string, changes: Partial<EndpointEntity>): Promise<void> {
    await transaction.manager.update(EndpointEntity, id, changes);
  }

  async delete(transaction: Transaction, id: string): Promise<void> {
    await transaction.manager.delete(EndpointEntity, id);
  }
}
