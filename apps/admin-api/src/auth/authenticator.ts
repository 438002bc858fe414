import { Inject, Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { SETTINGS, type Settings } from '#lib/config';
import { Contracts } from '#lib/contract';
import { AppRepository, AppRequestRepository, PortalTokenRepository } from '#lib/database';
import { Problem } from '../http/problem.ts';
import { checkEntitled } from '../owners/owner-rules.ts';
import { OwnersService } from '../owners/owners.service.ts';
import type { Caller } from './access.ts';
import { verifyClientSecret, hashToken, PORTAL_TOKEN_PREFIX } from './credentials.ts';

const APP_REQUESTS_PER_MINUTE = 120;
const BEARER = /^bearer +(.+)$/i;
const BASIC = /^basic +(\S+)$/i;
const CLIENT_CREDENTIALS = /^([!-9;-~]+):(.*)$/s;

const BEARER_CHALLENGE = { headers: { 'www-authenticate': 'Bearer' } };
const BASIC_CHALLENGE = { headers: { 'www-authenticate': 'Basic realm="apps"' } };

const createInvalidTokenProblem = () =>
  new Problem(
    'unauthorized',
    'A valid key or portal token is required in "Authorization: Bearer …".',
    BEARER_CHALLENGE,
  );

/** Resolves an Authorization header to its caller, or throws a `Problem`. */
@Injectable()
export class Authenticator {
  private readonly callersByKeyHash = new Map<string, Caller>();

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly apps: AppRepository,
    private readonly appRequests: AppRequestRepository,
    private readonly portalTokens: PortalTokenRepository,
    private readonly owners: OwnersService,
    private readonly contracts: Contracts,
    private readonly clock: Clock,
  ) {
    const keysByRole = { publisher: settings.AVISO_PUBLISH_KEY ?? [], operator: settings.AVISO_ADMIN_KEY };
    for (const role of ['publisher', 'operator'] as const) {
      for (const key of keysByRole[role]) this.callersByKeyHash.set(hashToken(key), { role, owner: null });
    }
  }

  /** Resolves a key synchronously and without a query, since this is on the publish path. */
  authenticateBearer(header = ''): Caller | Promise<Caller> {
    const token = BEARER.exec(header)?.[1] ?? '';
    const hash = hashToken(token);
    const caller = this.callersByKeyHash.get(hash);
    if (caller) return caller;
    if (!token.startsWith(PORTAL_TOKEN_PREFIX)) throw createInvalidTokenProblem();
    return this.authenticatePortalToken(hash);
  }

  /** Only a request with valid credentials counts against the app's rate limit. */
  async authenticateApp(header = ''): Promise<Caller> {
    const pair = Buffer.from(BASIC.exec(header)?.[1] ?? '', 'base64').toString();
    const [, clientId, secret = ''] = CLIENT_CREDENTIALS.exec(pair) ?? [];
    const app = clientId ? await this.apps.findByClientId(clientId) : null;
    if (
      !app ||
      !verifyClientSecret(secret, app.clientSecretHash) ||
      !this.contracts.find(app.contract)?.appApi
    ) {
      const detail =
        'Valid app credentials are required in "Authorization: Basic base64(client_id:client_secret)".';
      throw new Problem('unauthorized', detail, BASIC_CHALLENGE);
    }
    const waitMs = await this.appRequests.countRequest({
      appKey: app.key,
      limit: APP_REQUESTS_PER_MINUTE,
      now: this.clock.now(),
    });
    if (waitMs !== null) {
      const detail = `An app may make ${APP_REQUESTS_PER_MINUTE} requests per minute.`;
      throw Problem.retryLater('rate_limited', detail, waitMs);
    }
    return { role: 'app', owner: { contract: app.contract, tenant: null, app: app.id }, app };
  }

  private async authenticatePortalToken(hash: string): Promise<Caller> {
    const token = await this.portalTokens.findByHash(hash);
    if (!token || !this.contracts.find(token.contract)) throw createInvalidTokenProblem();
    if (token.expiresAt.getTime() <= this.clock.now()) {
      throw new Problem(
        'token_expired',
        'This portal link has expired. Request a new one.',
        BEARER_CHALLENGE,
      );
    }
    const owner = await this.owners.getOwner(token);
    checkEntitled(owner);
    return { role: token.role, owner: token, token, name: owner.name };
  }
}
