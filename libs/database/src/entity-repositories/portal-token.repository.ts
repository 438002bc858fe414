import { Injectable } from '@nestjs/common';
import type { Transaction } from '../database.ts';
import { type Owner, PortalTokenEntity } from '../entities/index.ts';
import { toOwnerCondition } from '../entities/owners.ts';
import { EntityRepository } from './entity-repository.ts';

@Injectable()
export class PortalTokenRepository extends EntityRepository {
  findByHash(hash: string): Promise<PortalTokenEntity | null> {
    return this.findRow(PortalTokenEntity, { where: { hash } });
  }

  async insert(transaction: Transaction, token: PortalTokenEntity): Promise<void> {
    await transaction.manager.insert(PortalTokenEntity, token);
  }

  async deleteByOwner(owner: Owner): Promise<void> {
    await this.getManager().delete(PortalTokenEntity, toOwnerCondition(owner));
  }
}
