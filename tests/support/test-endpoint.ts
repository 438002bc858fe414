// oxlint-disable jest/no-standalone-expect -- tests call these methods
import { expect } from '@jest/globals';
import type { ContractExpectations } from './contract-expectations.ts';
import { createUniqueName } from './infrastructure.ts';
import type { ReceivedRequest, Receiver, ScriptedResponse } from './receiver.ts';
import type { Stack } from './stack.ts';
import { waitUntil } from './wait-until.ts';

type Fields = Record<string, unknown>;

/** Fields that override the default event's, a number for `{ data: { id } }`, or a record's exact value. */
type EventInput = Fields | number | string;

/** `arrivedAt` is read from the stack's clock. */
export type TimestampedRequest = ReceivedRequest & { arrivedAt: number };

export interface EndpointOptions {
  /** Returned in order; the last one repeats. Default: 200. */
  responses?: ScriptedResponse[];
  /** Default: a new tenant. */
  tenant?: string;
  /** For an app: its first version. The tenant consents to all of its scopes. */
  draft?: { eventTypes: string[]; scopes: string[] };
  /** Additional fields of the creation request. */
  fields?: Fields;
  receiver?: Receiver;
}

let lastNumericId = 1000;
/** Returns an id that is valid for a tenant or a resource under every contract. */
export const createNumericId = () => ++lastNumericId;

/** One endpoint, with its owner and its own path on a receiver. */
export class TestEndpoint {
  readonly path = `/${createUniqueName()}`;
  readonly sandboxTenant = createNumericId();
  readonly tenant: string;
  readonly contractRoute: string;
  readonly tenantRoute: string;
  readonly ownerRoute: string;
  readonly url: string;
  id = '';
  /** `endpoints.key`, which other tables and wake-up messages refer to. */
  key = 0;
  secret = '';
  /** Empty unless the owner is an app. */
  credentials = { clientId: '', clientSecret: '' };

  constructor(
    private readonly stack: Stack,
    private readonly receiver: Receiver,
    private readonly expectations: ContractExpectations,
    private readonly options: EndpointOptions,
  ) {
    this.tenant = options.tenant ?? String(createNumericId());
    this.contractRoute = `/v1/contracts/${expectations.contract}`;
    this.tenantRoute = `${this.contractRoute}/tenants/${encodeURIComponent(this.tenant)}`;
    this.ownerRoute =
      expectations.owner === 'app' ? `${this.contractRoute}/apps/${createUniqueName()}` : this.tenantRoute;
    this.url = receiver.getUrl(this.path);
    this.setResponses(...(options.responses ?? [200]));
  }

  get route(): string {
    return `/v1/endpoints/${this.id}`;
  }

  /** Creates the tenant, the app and its installation if the owner is an app, and the endpoint. */
  async register(): Promise<this> {
    await this.request('PUT', this.tenantRoute, {});
    if (this.expectations.owner === 'app') {
      const { draft = { eventTypes: [this.expectations.type], scopes: ['pessoas:ler'] } } = this.options;
      const app = await this.request('PUT', this.ownerRoute, { sandboxTenant: this.sandboxTenant });
      this.credentials = { clientId: app.clientId, clientSecret: app.clientSecret };
      await this.publishVersion(draft);
      await this.installApp({ scopes: draft.scopes, announce: false });
    }
    const fields = { url: this.url, ...this.options.fields };
    ({ id: this.id, secret: this.secret } = await this.request(
      'POST',
      `${this.ownerRoute}/endpoints`,
      fields,
    ));
    [{ key: this.key }] = await this.stack.runSql('SELECT key FROM endpoints WHERE id = $1', [this.id]);
    return this;
  }

  getState = () => this.request('GET', this.route);
  update = (fields: Fields) => this.request('PATCH', this.route, fields);
  postAction = (action: string, body?: Fields) => this.request('POST', `${this.route}/${action}`, body);
  getDelivery = (id: string) => this.request('GET', `/v1/deliveries/${id}`);
  resendDelivery = (id: string) => this.request('POST', `/v1/deliveries/${id}/resend`);

  installApp = (fields: Fields, tenant = this.tenant) =>
    this.request('PUT', `${this.ownerRoute}/installations/${tenant}`, fields);
  uninstallApp = (tenant = this.tenant) =>
    this.request('DELETE', `${this.ownerRoute}/installations/${tenant}`);

  async publishVersion(draft: EndpointOptions['draft']): Promise<void> {
    await this.request('PUT', `${this.ownerRoute}/draft`, draft);
    await this.request('POST', `${this.ownerRoute}/versions`);
  }

  /** Returns an API client with a portal token of the owner. */
  async createPortalApi(role = 'admin') {
    const { token } = await this.request('POST', `${this.ownerRoute}/portal-links`, { role });
    return this.stack.api.as(token);
  }

  /** Produces `events` to the contract's topic in order, or one default event. */
  produceEvents(...events: EventInput[]): Promise<void> {
    const { contract, type } = this.expectations;
    const values = (events.length > 0 ? events : [{}]).map((event) => {
      if (typeof event === 'string') return event;
      const defaults = { id: createUniqueName(), type, tenant: this.tenant, data: { id: createNumericId() } };
      return JSON.stringify({
        ...defaults,
        ...(typeof event === 'number' ? { data: { id: event } } : event),
      });
    });
    // One key puts them on one partition, so a later event's arrival shows that the earlier ones were consumed.
    const topic = this.stack.getTopic(contract);
    return this.stack.kafka.send(values.map((value) => ({ topic, key: this.tenant, value })));
  }

  /** Publishes `count` events over HTTP, so they are stored when it returns. */
  postEvents(count = 1) {
    const { type } = this.expectations;
    const events = Array.from({ length: count }, (_, n) => ({ type, tenant: this.tenant, data: { n } }));
    return this.request('POST', `${this.contractRoute}/events`, events);
  }

  /** Returns a record's value whose `data` is exactly this text. */
  buildRecord(data: string, type = this.expectations.type): string {
    return `{"id":"${createUniqueName()}","type":"${type}","tenant":"${this.tenant}","data":${data}}`;
  }

  /** Produces one event, and returns the next request. */
  async deliverEvent(event: EventInput = {}): Promise<TimestampedRequest> {
    await this.produceEvents(event);
    return this.waitForNextRequest();
  }

  setResponses(...responses: ScriptedResponse[]): void {
    const handlers = responses.map((response) => (request: ReceivedRequest) => {
      Object.assign(request, { arrivedAt: this.stack.clock.now() });
      return typeof response === 'function' ? response(request) : response;
    });
    this.receiver.setResponses(this.path, ...handlers);
  }

  getRequests = () => this.receiver.getRequests(this.path) as TimestampedRequest[];
  waitForNextRequest = () => this.receiver.takeNextRequest(this.path) as Promise<TimestampedRequest>;
  waitForRequests = (count: number) =>
    this.receiver.waitForRequests(count, this.path) as Promise<TimestampedRequest[]>;
  /** Returns the `data.id` of each request so far. */
  getResourceIds = () =>
    this.getRequests().map((request) => this.expectations.parseRequest(request).resourceId);

  /** Returns the last 100 deliveries, oldest first. */
  async listDeliveries(query = '') {
    return (await this.request('GET', `${this.route}/deliveries?limit=100&${query}`)).items.reverse();
  }

  /** Waits until the delivery has at least `attemptCount` logged attempts. */
  waitForAttempt(deliveryId: string, attemptCount: number) {
    return waitUntil(async () => {
      const delivery = await this.getDelivery(deliveryId);
      expect(delivery.attempts.length).toBeGreaterThanOrEqual(attemptCount);
      return delivery;
    });
  }

  /** Waits until the deliveries are exactly `expected`, oldest first. A string is a status. */
  expectDeliveries(...expected: (Fields | string)[]) {
    return waitUntil(async () => {
      const deliveries = await this.listDeliveries();
      expect(deliveries).toMatchObject(
        expected.map((item) => (typeof item === 'string' ? { status: item } : item)),
      );
      return deliveries;
    });
  }

  expectState(expected: Fields) {
    return waitUntil(async () => {
      const state = await this.getState();
      expect(state).toMatchObject(expected);
      return state;
    });
  }

  /** Waits until the endpoint's notices have exactly these types, without the `endpoint.` prefix. */
  expectNotices(...types: string[]) {
    return waitUntil(async () => {
      const notices = (await this.stack.readNotices()).filter(({ data }) => data.endpointId === this.id);
      expect(notices.map(({ type }) => type.replace('endpoint.', ''))).toEqual(types);
      return notices;
    });
  }

  /** Produces `events`, waits until `count` of them are rejected, and returns the rejections. */
  async expectRejections(count: number, ...events: EventInput[]) {
    const listRejections = async () =>
      (await this.request('GET', `${this.contractRoute}/rejected-events`)).items;
    const initialCount = (await listRejections()).length;
    await this.produceEvents(...events);
    return waitUntil(async () => {
      const rejections = await listRejections();
      expect(rejections).toHaveLength(initialCount + count);
      return rejections.slice(0, count);
    });
  }

  private request(method: string, path: string, body?: unknown) {
    return this.stack.api.requestOrThrow(method, path, body);
  }
}
