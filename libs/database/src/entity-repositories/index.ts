import type { Provider } from '@nestjs/common';
import { AppVersionRepository } from './app-version.repository.ts';
import { AppRepository } from './app.repository.ts';
import { EndpointSettingsRepository } from './endpoint-settings.repository.ts';
import { InstallationRepository } from './installation.repository.ts';
import { PortalTokenRepository } from './portal-token.repository.ts';
import { TenantRepository } from './tenant.repository.ts';

export * from './app-version.repository.ts';
export * from './app.repository.ts';
export * from './endpoint-settings.repository.ts';
export * from './installation.repository.ts';
export * from './portal-token.repository.ts';
export * from './tenant.repository.ts';
export {
  isConstraintViolation,
  type KeyRange,
  type LockMode,
  type ReadOptions,
} from './entity-repository.ts';
export type { OwnerKey } from './owner.repository.ts';

/** The TypeORM repositories, which DatabaseModule provides and exports. */
export const entityRepositories: Provider[] = [
  AppRepository,
  AppVersionRepository,
  EndpointSettingsRepository,
  InstallationRepository,
  PortalTokenRepository,
  TenantRepository,
];
