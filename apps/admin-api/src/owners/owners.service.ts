import { Injectable } from '@nestjs/common';
import {
  type AppEntity,
  AppRepository,
  type Owner,
  type OwnerKey,
  type ReadOptions,
  type TenantEntity,
  TenantRepository,
} from '#lib/database';
import { Problem } from '../http/problem.ts';

/** Reads tenants and apps, the owners of endpoints and portal tokens. A missing one is a 404. */
@Injectable()
export class OwnersService {
  constructor(
    private readonly tenants: TenantRepository,
    private readonly apps: AppRepository,
  ) {}

  async getTenant(key: OwnerKey, options?: ReadOptions): Promise<TenantEntity> {
    const tenant = await this.tenants.find(key, options);
    if (!tenant) throw Problem.notFound('tenant');
    return tenant;
  }

  async getApp(key: OwnerKey, options?: ReadOptions): Promise<AppEntity> {
    const app = await this.apps.find(key, options);
    if (!app) throw Problem.notFound('app');
    return app;
  }

  getOwner({ contract, tenant, app }: Owner, options?: ReadOptions): Promise<TenantEntity | AppEntity> {
    return tenant === null
      ? this.getApp({ contract, id: app! }, options)
      : this.getTenant({ contract, id: tenant }, options);
  }
}
