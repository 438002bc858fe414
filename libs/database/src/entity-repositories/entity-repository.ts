import { Injectable } from '@nestjs/common';
import type { EntityManager, EntityTarget, FindOneOptions, SelectQueryBuilder } from 'typeorm';
import { Database, type Transaction } from '../database.ts';

/** Rows are locked in the order tenant, app, endpoint. */
export type LockMode = 'for_key_share' | 'for_no_key_update' | 'pessimistic_write';

export interface ReadOptions {
  transaction: Transaction;
  lock?: LockMode;
}

/** Selects up to `limit` rows whose key is below `before`, newest first. */
export interface KeyRange {
  limit: number;
  before?: number | undefined;
}

/** `query` must use the alias `row`. */
export function readKeyRange<Row extends { key: number }>(
  query: SelectQueryBuilder<Row>,
  { limit, before = Number.MAX_SAFE_INTEGER }: KeyRange,
): Promise<Row[]> {
  // The pagination indexes are partial, on `key > 0`.
  return query
    .andWhere('row.key > 0 AND row.key < :before', { before })
    .orderBy('row.key', 'DESC')
    .limit(limit)
    .getMany();
}

export function isConstraintViolation(error: unknown, constraint: string): boolean {
  return (error as { constraint?: string }).constraint === constraint;
}

@Injectable()
export abstract class EntityRepository {
  constructor(private readonly database: Database) {}

  protected getManager(transaction?: Transaction): EntityManager {
    return transaction?.manager ?? this.database.orm.manager;
  }

  protected findRow<Row extends object>(
    entity: EntityTarget<Row>,
    options: FindOneOptions<Row>,
    { transaction, lock }: Partial<ReadOptions> = {},
  ): Promise<Row | null> {
    return this.getManager(transaction).findOne(entity, {
      ...options,
      ...(lock && { lock: { mode: lock } }),
    });
  }
}
