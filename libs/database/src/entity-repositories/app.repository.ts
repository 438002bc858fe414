import { Injectable } from '@nestjs/common';
import { AppEntity } from '../entities/index.ts';
import { OwnerRepository } from './owner.repository.ts';

export const CLIENT_ID_CONSTRAINT = 'apps_client_id_taken';

@Injectable()
export class AppRepository extends OwnerRepository<AppEntity> {
  protected readonly entity = AppEntity;

  findByClientId(clientId: string): Promise<AppEntity | null> {
    return this.findRow(AppEntity, { where: { clientId } });
  }
}
