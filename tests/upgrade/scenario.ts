// The state that a fixture holds. To cover a new kind of stored data, create it here.
import { waitUntil } from '../support/wait-until.ts';
import {
  API_KEY_HEADER,
  BASIC_CREDENTIALS,
  ERASED_PAYLOAD,
  type Fixture,
  OAUTH_CLIENT,
  REPLAYED_COUNT,
} from './fixture.ts';
import type { Release } from './release.ts';
import { HTTP_ORIGIN, HTTPS_ORIGIN } from './tunnel-proxy.ts';

/** Its separator occurs in the signature prefixes of the contract that it extends. */
export const renderContract = (topic: string) => `name: acme
extends: standard
topics: [${topic}]
signature:
  header: X-Acme-Signature
  content: \${timestamp}.\${body}
  value: t=\${timestamp},\${signatures}
  prefix: v1=
  ed25519Prefix: ed=
  separator: ','
  encoding: hex
  key: text
retry:
  delays: []
catalog:
  events:
    order.paid: { description: An order was paid. }
`;

const renderRecord = (id: string, type = 'order.paid') =>
  JSON.stringify({ id, type, tenant: 'kafka', data: { record: id } });
export const RECORDS_BEFORE_START = [renderRecord('before-start')];
export const RECORDS_AFTER_START = [renderRecord('accepted'), renderRecord('rejected', 'order.unknown')];

/** The receiver's status by URL path while the release runs. The default is 200. */
export const STATUS_BY_PATH: Record<string, number> = {
  '/ordered': 503,
  '/retrying': 503,
  '/rejected': 400,
  '/dead': 500,
  '/gone': 410,
};

const EVENT_TYPES: Record<string, string> = {
  standard: 'order.paid',
  acme: 'order.paid',
  bdcai: 'conversation.created',
  botzetta: 'pessoa.criada',
};
const APP = '/v1/contracts/botzetta/apps/crm';
const APP_TENANT = '88';
/** Parsing and serializing these values again would change their bytes. */
const DATA = {
  id: 12,
  name: "Zoë O'Neil \\ 😀",
  total: JSON.rawJSON('19.90'),
  serial: JSON.rawJSON('12345678901234567890'),
};

export class Scenario {
  readonly endpoints: Fixture['endpoints'] = {};
  private readonly release: Release;
  private readonly credentialRequests: Omit<Fixture['responses'][number], 'body'>[] = [];

  constructor(release: Release) {
    this.release = release;
  }

  /** Each endpoint but the app's has a tenant of its own, with the endpoint's name as its id. */
  async createOwners(tls: { cert: string; key: string; ca: string }): Promise<void> {
    const auth = { type: 'oauth2', tokenUrl: `${HTTP_ORIGIN}/token`, ...OAUTH_CLIENT };
    const standardEndpoints = {
      hmac: { description: 'Facturación', eventTypes: ['order.*'], maxConcurrency: 2, rateLimit: 50 },
      rotated: {},
      ed25519: { signing: 'ed25519' },
      basic: { url: `${HTTP_ORIGIN.replace('//', `//${BASIC_CREDENTIALS}@`)}/basic` },
      headers: { headers: API_KEY_HEADER },
      oauth: { auth },
      tls: { url: `${HTTPS_ORIGIN}/tls`, tls },
      filter: { filter: 'data.id == 12' },
      ordered: { ordered: true },
      paused: {},
      suspended: {},
      gone: {},
      replayed: {},
      deleted: {},
      erased: {},
    };
    for (const [name, fields] of Object.entries(standardEndpoints)) {
      await this.createEndpoint('standard', name, fields);
    }
    for (const name of ['retrying', 'rejected', 'discarded']) await this.createEndpoint('bdcai', name);
    for (const name of ['kafka', 'dead']) await this.createEndpoint('acme', name);
    await this.createApp();

    for (const name of ['rotated', 'ed25519', 'app']) {
      const { secret } = await this.callAction(name, 'rotate-secret', {});
      this.endpoints[name]!.secrets.unshift(secret);
    }
    await this.callAction('paused', 'pause');
    await this.callAction('discarded', 'pause');
    await this.callAction('suspended', 'suspend');
    await this.createPortalToken('/v1/contracts/standard/tenants/hmac', 'admin');
    await this.createPortalToken(APP, 'viewer');
  }

  /** Needs all services. Resolves when every delivery to an active endpoint has been attempted. */
  async logDeliveries(): Promise<void> {
    const { replayed: _replayed, erased: _erased, kafka: _kafka, ...others } = this.endpoints;
    for (const name of Object.keys(others)) await this.publishEvents(name, DATA);
    await this.publishEvents('erased', { text: ERASED_PAYLOAD });
    await this.publishEvents(
      'replayed',
      ...Array.from({ length: REPLAYED_COUNT }, (_, index) => ({ index })),
    );

    for (const { id } of Object.values(this.endpoints)) {
      await waitUntil(async () => {
        const { items } = await this.release.callApi('GET', `/v1/endpoints/${id}/deliveries?limit=1000`);
        const isUnattempted = ({ status, attemptCount }: { status: string; attemptCount: number }) =>
          status === 'pending' && attemptCount === 0;
        return items.length > 0 && !items.some(isUnattempted);
      });
    }
    await waitUntil(async () => {
      const gone = await this.release.callApi('GET', `/v1/endpoints/${this.endpoints.gone!.id}`);
      const rejections = await this.release.callApi('GET', '/v1/contracts/acme/rejected-events');
      return gone.pausedReason === 'gone' && rejections.items.length > 0;
    });
  }

  /** Needs admin-api alone, so that no worker completes the deliveries, the replay or the purges. */
  async queueWork(): Promise<void> {
    for (const name of Object.keys(this.endpoints)) {
      if (name !== 'replayed' && name !== 'erased') await this.publishEvents(name, DATA);
    }
    await this.publishEvents('ordered', { position: 3 }, { position: 4 });
    await this.publishEvents('erased', { text: ERASED_PAYLOAD });
    await this.callAction('replayed', 'replay', { since: '2000-01-01T00:00:00Z', statuses: ['delivered'] });
    await this.release.callApi('DELETE', `/v1/endpoints/${this.endpoints.deleted!.id}`);
    await this.release.callApi('DELETE', '/v1/contracts/standard/tenants/erased');
    delete this.endpoints.deleted;
    delete this.endpoints.erased;
  }

  async recordResponses(): Promise<Fixture['responses']> {
    const responses: Fixture['responses'] = [];
    const recordResponse = async (path: string, authorization?: string) => {
      const body = await this.release.callApi('GET', path, undefined, authorization);
      responses.push({ path, authorization, body });
      return body;
    };
    for (const { id } of Object.values(this.endpoints)) {
      await recordResponse(`/v1/endpoints/${id}`);
      const { items } = await recordResponse(`/v1/endpoints/${id}/deliveries?limit=4`);
      for (const delivery of items) await recordResponse(`/v1/deliveries/${delivery.id}`);
    }
    for (const path of ['', '/draft', '/versions', '/installations']) await recordResponse(APP + path);
    for (const contract of Object.keys(EVENT_TYPES))
      await recordResponse(`/v1/contracts/${contract}/tenants`);
    await recordResponse('/v1/contracts/acme');
    await recordResponse('/v1/contracts/acme/rejected-events');
    for (const { path, authorization } of this.credentialRequests) await recordResponse(path, authorization);
    return responses;
  }

  private async createEndpoint(contract: string, name: string, fields: object = {}, owner?: string) {
    const tenant = `/v1/contracts/${contract}/tenants/${owner ? APP_TENANT : name}`;
    await this.release.callApi('PUT', tenant, { name: `São ${name}` });
    const { id, secret } = await this.release.callApi('POST', `${owner ?? tenant}/endpoints`, {
      url: `${HTTP_ORIGIN}/${name}`,
      ...fields,
    });
    this.endpoints[name] = { id, contract, secrets: [secret] };
  }

  private async createApp(): Promise<void> {
    const { clientId, clientSecret } = await this.release.callApi('PUT', APP, { sandboxTenant: 1 });
    const authorization = `Basic ${btoa(`${clientId}:${clientSecret}`)}`;
    this.credentialRequests.push(
      { path: '/plataforma/v1/webhook', authorization },
      { path: '/plataforma/v1/webhook/entregas', authorization },
    );
    await this.createEndpoint('botzetta', 'app', {}, APP);
    await this.release.callApi('PUT', `${APP}/draft`, { eventTypes: ['pessoa.*'], scopes: ['pessoas:ler'] });
    await this.release.callApi('POST', `${APP}/versions`);
    await this.release.callApi('PUT', `${APP}/installations/${APP_TENANT}`, { scopes: ['pessoas:ler'] });
  }

  private async createPortalToken(owner: string, role: string): Promise<void> {
    const { token } = await this.release.callApi('POST', `${owner}/portal-links`, { role });
    this.credentialRequests.push({ path: '/v1/session', authorization: `Bearer ${token}` });
  }

  private callAction(name: string, action: string, body?: object) {
    return this.release.callApi('POST', `/v1/endpoints/${this.endpoints[name]!.id}/${action}`, body);
  }

  private async publishEvents(name: string, ...payloads: object[]): Promise<void> {
    const { contract } = this.endpoints[name]!;
    const tenant = name === 'app' ? APP_TENANT : name;
    const events = payloads.map((data) => ({ type: EVENT_TYPES[contract], tenant, data }));
    await this.release.callApi('POST', `/v1/contracts/${contract}/events`, events);
  }
}
