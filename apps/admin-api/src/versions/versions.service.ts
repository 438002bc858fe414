import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import { AppRepository, AppVersionRepository, Database, InstallationRepository } from '#lib/database';
import { AnnouncementsService } from '../announcements/announcements.service.ts';
import { getChangedScopes } from '../announcements/scopes.ts';
import { type PageQuery, toKeyRange, toPage } from '../http/pagination.ts';
import { Problem, throwIfInvalid } from '../http/problem.ts';
import { OwnersService } from '../owners/owners.service.ts';
import { type DraftInput, toDraftResponse, toVersionResponse } from './version-schemas.ts';

@Injectable()
export class VersionsService {
  constructor(
    private readonly database: Database,
    private readonly apps: AppRepository,
    private readonly versions: AppVersionRepository,
    private readonly installations: InstallationRepository,
    private readonly owners: OwnersService,
    private readonly announcements: AnnouncementsService,
    private readonly clock: Clock,
  ) {}

  async getDraft(contract: Contract, id: string) {
    return toDraftResponse(await this.owners.getApp({ contract: contract.name, id }));
  }

  async saveDraft(contract: Contract, id: string, { eventTypes, scopes }: DraftInput): Promise<void> {
    throwIfInvalid('eventTypes', contract.catalog.validatePatterns(eventTypes));
    const draft = { draftEventTypes: eventTypes, draftScopes: scopes };
    const exists = await this.apps.update({ contract: contract.name, id }, draft);
    if (!exists) throw Problem.notFound('app');
  }

  /** Publishes the draft, and notifies the app of each installation whose effective scopes change. */
  publish(contract: Contract, id: string) {
    return this.database.transaction(async (transaction) => {
      const app = await this.owners.getApp(
        { contract: contract.name, id },
        { transaction, lock: 'for_no_key_update' },
      );
      const changes = { version: app.version + 1, eventTypes: app.draftEventTypes, scopes: app.draftScopes };
      const version = { ...changes, appKey: app.key, publishedAt: this.clock.date() };
      await this.apps.update(app, changes, transaction);
      await this.versions.insert(transaction, version);

      const changedScopes = getChangedScopes(app.scopes, version.scopes);
      if (changedScopes.length > 0) {
        const affected = await this.installations.listByConsent(transaction, app, changedScopes);
        const announcements = affected.map(({ tenant, id: installationId, effectiveScopes }) => ({
          tenant,
          installationId,
          scopes: effectiveScopes,
        }));
        await this.announcements.announce(transaction, contract, id, 'scopesChanged', announcements);
      }
      return toVersionResponse(version);
    });
  }

  async list(contract: Contract, id: string, query: PageQuery) {
    const app = await this.owners.getApp({ contract: contract.name, id });
    const versions = await this.versions.list(app, toKeyRange(query));
    return toPage(versions, query, ({ version }) => version, toVersionResponse);
  }
}
