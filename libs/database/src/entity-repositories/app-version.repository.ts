import { Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import type { Transaction } from '../database.ts';
import { type AppEntity, AppVersionEntity } from '../entities/index.ts';
import { EntityRepository, type KeyRange } from './entity-repository.ts';

@Injectable()
export class AppVersionRepository extends EntityRepository {
  /** The key of the range is the version number. */
  list(app: AppEntity, { limit, before = Infinity }: KeyRange): Promise<AppVersionEntity[]> {
    return this.getManager().find(AppVersionEntity, {
      // `before` may exceed the range of the integer column.
      where: { appKey: app.key, version: LessThan(Math.min(before, app.version + 1)) },
      order: { version: 'DESC' },
      take: limit,
    });
  }

  async insert(transaction: Transaction, version: AppVersionEntity): Promise<void> {
    await transaction.manager.insert(AppVersionEntity, version);
  }
}
