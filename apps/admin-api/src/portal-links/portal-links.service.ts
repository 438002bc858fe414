import { Inject, Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock } from '#lib/common';
import { SETTINGS, type Settings } from '#lib/config';
import type { Contract } from '#lib/contract';
import { Database, type Owner, PortalTokenRepository } from '#lib/database';
import { hashToken, PORTAL_TOKEN_PREFIX, generateToken } from '../auth/credentials.ts';
import { formatTime } from '../http/fields.ts';
import { Problem } from '../http/problem.ts';
import { checkOwnerKind } from '../owners/owner-rules.ts';
import { OwnersService } from '../owners/owners.service.ts';
import type { PortalLinkInput, portalLinkSchema } from './portal-link-schemas.ts';

const DEFAULT_LIFETIME_MS = 8 * 3_600_000;

@Injectable()
export class PortalLinksService {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly database: Database,
    private readonly tokens: PortalTokenRepository,
    private readonly owners: OwnersService,
    private readonly clock: Clock,
  ) {}

  async create(
    contract: Contract,
    owner: Owner,
    { role, locale = contract.portal.locale, expiresIn = DEFAULT_LIFETIME_MS }: PortalLinkInput,
    requestOrigin: string,
  ): Promise<z.output<typeof portalLinkSchema>> {
    checkOwnerKind(contract, owner.app === null ? 'tenant' : 'app');
    if (!contract.portal.roles.includes(role)) {
      throw Problem.forField(
        'role',
        `the contract ${contract.name} does not support the role ${role}`,
        'not_offered',
      );
    }
    const now = this.clock.now();
    const token = generateToken(PORTAL_TOKEN_PREFIX, 32);
    const expiresAt = new Date(now + expiresIn);
    await this.database.transaction(async (transaction) => {
      await this.owners.getOwner(owner, { transaction, lock: 'for_key_share' });
      await this.tokens.insert(transaction, { ...owner, hash: hashToken(token), role, locale, expiresAt });
    });
    // A URL fragment appears in neither server logs nor Referer headers.
    const url = `${this.settings.AVISO_PUBLIC_URL ?? requestOrigin}/portal/#token=${token}`;
    return { url, token, expiresAt: formatTime(expiresAt) };
  }

  async revokeAll(owner: Owner): Promise<void> {
    await this.owners.getOwner(owner);
    await this.tokens.deleteByOwner(owner);
  }
}
