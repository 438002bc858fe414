import { Injectable } from '@nestjs/common';
import { TenantEntity } from '../entities/index.ts';
import { OwnerRepository } from './owner.repository.ts';

@Injectable()
export class TenantRepository extends OwnerRepository<TenantEntity> {
  protected readonly entity = TenantEntity;
}
