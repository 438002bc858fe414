import { EndpointEntity } from './endpoint.ts';
import { AppEntity, AppVersionEntity, InstallationEntity, TenantEntity } from './owners.ts';
import { PortalTokenEntity } from './portal-token.ts';

export type { Owner } from './owners.ts';
export { AppEntity, AppVersionEntity, EndpointEntity, InstallationEntity };
export { PortalTokenEntity, TenantEntity };

export const entities = [
  AppEntity,
  AppVersionEntity,
  EndpointEntity,
  InstallationEntity,
  PortalTokenEntity,
  TenantEntity,
];
