import type { EntityTarget, FindOptionsWhere, QueryDeepPartialEntity } from 'typeorm';
import type { Transaction } from '../database.ts';
import type { OwnerEntity } from '../entities/owners.ts';
import { EntityRepository, type KeyRange, readKeyRange, type ReadOptions } from './entity-repository.ts';

export type OwnerKey = Pick<OwnerEntity, 'contract' | 'id'>;

/** The queries that the tables `tenants` and `apps` have in common. */
export abstract class OwnerRepository<Row extends OwnerEntity> extends EntityRepository {
  protected abstract readonly entity: EntityTarget<Row>;

  find({ contract, id }: OwnerKey, options?: ReadOptions): Promise<Row | null> {
    return this.findRow(this.entity, { where: { contract, id } as FindOptionsWhere<Row> }, options);
  }

  /** `search` matches a substring of the id or name, ignoring case and accents. */
  list(contract: string, search: string | undefined, range: KeyRange): Promise<Row[]> {
    const query = this.getManager().createQueryBuilder(this.entity, 'row').where({ contract });
    if (search) query.andWhere('strpos(row.search_text, searchable(:search)) > 0', { search: search.trim() });
    return readKeyRange(query, range);
  }

  /** Returns false on a conflict with any unique index, after waiting for a concurrent insert. */
  async insertIfAbsent(transaction: Transaction, row: QueryDeepPartialEntity<Row>): Promise<boolean> {
    const insert = transaction.manager.createQueryBuilder().insert().into(this.entity).values(row).orIgnore();
    const { raw } = await insert.returning('id').updateEntity(false).execute();
    return (raw as unknown[]).length > 0;
  }

  /** Returns false if the row does not exist. `changes` must not be empty. */
  async update(
    { contract, id }: OwnerKey,
    changes: QueryDeepPartialEntity<Row>,
    transaction?: Transaction,
  ): Promise<boolean> {
    const { affected } = await this.getManager(transaction).update(this.entity, { contract, id }, changes);
    return Boolean(affected);
  }

  /** Cascades to the owner's endpoints, installations and portal tokens. */
  async delete(transaction: Transaction, { contract, id }: OwnerKey): Promise<void> {
    await transaction.manager.delete(this.entity, { contract, id });
  }
}
