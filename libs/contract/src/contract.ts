import { Catalog, type DataSchema, DataSchemas, type SchemaSource } from '#lib/catalog';
import { checkTenantId, EventRejection, type IncomingEvent } from '#lib/envelope';
import {
  createSigner,
  type SignatureSpec,
  type Signer,
  type SigningAlgorithm,
  type SigningSecret,
} from '#lib/signing';
import { ContractKeyError } from './contract-error.ts';
import type { ContractFile, EndpointFeature } from './contract-file.ts';
import {
  type Announcement,
  type AnnouncementKind,
  EventPreparer,
  type PreparedEvent,
} from './event-preparer.ts';
import { IdFormat } from './ids.ts';
import { type AttemptRequest, RequestHeaders, createSignatureSpec } from './request-headers.ts';
import { classifyResponse, type AttemptResponse, type RetryDecision } from './retry-policy.ts';

function compileDataSchemas({ catalog }: ContractFile, dataSchemas: DataSchemas): Map<string, DataSchema> {
  const schemasByType = new Map<string, DataSchema>();
  for (const [type, { schema }] of catalog.events) {
    try {
      if (schema) schemasByType.set(type, dataSchemas.compileSchema(type, schema));
    } catch (error) {
      throw new ContractKeyError(`catalog.events.${type}.schema`, (error as Error).message);
    }
  }
  return schemasByType;
}

/** One product's webhook format and delivery policy, compiled from its contract file. */
export class Contract {
  readonly name: string;
  readonly topics: readonly string[];
  readonly tenantIds: ContractFile['tenantIds'];
  readonly timeoutMs: number;
  readonly maxBodyBytes: number;
  readonly catalog: Catalog;
  readonly dataSchemas: DataSchemas;
  readonly schemasByType: ReadonlyMap<string, DataSchema>;
  readonly signature: SignatureSpec;
  /** The lower-case names of the headers that the contract sets. */
  readonly headerNames: ReadonlySet<string>;
  readonly retry: { delaysMs: readonly number[] };
  readonly health: {
    maxConsecutiveFailures: number | null;
    maxFailingForMs: number | null;
    holdForMs: number;
    whilePaused: 'hold' | 'discard';
    resendDeadWithinMs: number | null;
  };
  readonly rotation: { overlapMs: number };
  readonly log: { retentionMs: number };
  readonly endpoints: Omit<ContractFile['endpoints'], 'features'> & {
    features: ReadonlySet<EndpointFeature>;
  };
  readonly portal: ContractFile['portal'] & { title: string };
  /** Whether /plataforma/v1 serves this contract's apps. */
  readonly appApi: boolean;
  readonly testType: string;
  /** The event types that notify an app of changes to its installations. */
  readonly announcements: ContractFile['apps']['announcements'];
  /** The body and header templates as written in the file. */
  readonly templates: Pick<ContractFile, 'body' | 'headers'>;

  readonly #file: ContractFile;
  readonly #eventPreparer: EventPreparer;
  readonly #headers: RequestHeaders;
  readonly #eventIds: IdFormat;
  readonly #deliveryIds: IdFormat;

  constructor(file: ContractFile, schemaSource: SchemaSource) {
    const { name, health, endpoints, portal } = file;
    this.#file = file;
    this.dataSchemas = new DataSchemas(schemaSource);
    this.schemasByType = compileDataSchemas(file, this.dataSchemas);
    this.#eventPreparer = new EventPreparer(file, this.schemasByType);
    this.#headers = new RequestHeaders(file);
    this.#eventIds = new IdFormat(file.ids.event);
    this.#deliveryIds = new IdFormat(file.ids.delivery);

    this.name = name;
    this.topics = [...new Set(file.topics ?? [`${name}.events`])];
    this.tenantIds = file.tenantIds;
    this.timeoutMs = file.timeout;
    this.maxBodyBytes = file.maxBodyBytes;
    this.signature = createSignatureSpec(file);
    this.headerNames = this.#headers.names;
    this.retry = { delaysMs: file.retry.delays };
    this.health = {
      maxConsecutiveFailures: health.maxConsecutiveFailures,
      maxFailingForMs: health.maxFailingFor,
      holdForMs: health.holdFor,
      whilePaused: health.whilePaused,
      resendDeadWithinMs: health.resendDeadWithin,
    };
    this.rotation = { overlapMs: file.rotation.overlap };
    this.log = { retentionMs: file.log.retention };
    this.endpoints = { ...endpoints, features: new Set(endpoints.features) };
    this.portal = { ...portal, title: portal.title ?? name };
    this.appApi = file.apps.api;
    this.testType = file.test.type;
    this.announcements = file.apps.announcements;
    this.templates = { body: file.body, headers: file.headers };

    const announcementTypes = Object.values(file.apps.announcements);
    const entries = file.catalog.events.map(([type, { description, scope, context, example }]) => ({
      type,
      description,
      scope,
      schema: this.schemasByType.get(type)?.standalone ?? null,
      context,
      example: example ?? null,
      announcement: announcementTypes.includes(type),
    }));
    this.catalog = new Catalog(entries, this.#eventPreparer.open);
    for (const { type } of entries) this.#checkExample(`catalog.events.${type}.example`, type);
    this.#checkExample('test', this.testType);
  }

  /** Returns the canonical form of a tenant id. Throws EventRejection if `tenant` is invalid. */
  normalizeTenant(tenant: string): string {
    const validationError = checkTenantId(tenant);
    if (validationError !== null) throw new EventRejection('invalid_field', validationError);
    return this.#eventPreparer.normalizeTenant(tenant);
  }

  /** Validates an event and renders its body. Returns null if it is suppressed. Throws EventRejection. */
  prepareEvent(event: IncomingEvent): PreparedEvent | null {
    return this.#eventPreparer.prepare(event);
  }

  /** Returns the event that notifies an app of an installation change, or null if the contract defines none. */
  prepareAnnouncement(kind: AnnouncementKind, announcement: Announcement, now: number): PreparedEvent | null {
    return this.#eventPreparer.prepareAnnouncement(kind, announcement, now);
  }

  prepareTest(tenant: string, now: number): PreparedEvent {
    return this.#eventPreparer.prepareTest(tenant, now);
  }

  /** Renders the body for the catalog example of `type`. */
  renderExampleBody(type: string): string {
    return this.#eventPreparer.renderExample(type, this.catalog.find(type)?.example ?? undefined);
  }

  formatEventId(uuid: string): string {
    return this.#eventIds.fromUuid(uuid);
  }

  parseEventId(text: string): string | null {
    return this.#eventIds.toUuid(text);
  }

  formatDeliveryId(hex: string): string {
    return this.#deliveryIds.fromHex(hex);
  }

  parseDeliveryId(text: string): string | null {
    return this.#deliveryIds.toHex(text);
  }

  /** Prepares an endpoint's keys once. Each secret's expiry is checked for each request. */
  createSigner(secrets: readonly SigningSecret[], algorithm: SigningAlgorithm, endpointId: string): Signer {
    return createSigner(this.signature, secrets, algorithm, endpointId);
  }

  /** Returns alternating header names and values, including Content-Type and the signature. */
  buildRequestHeaders(attempt: AttemptRequest, signer: Signer): string[] {
    return this.#headers.build(attempt, signer);
  }

  /** Classifies a response. `attemptCount` counts the attempts since the last resend, including this one. */
  classifyResponse(response: AttemptResponse, attemptCount: number, now: number): RetryDecision {
    return classifyResponse(this.#file, response, attemptCount, now);
  }

  #checkExample(key: string, type: string): void {
    try {
      this.renderExampleBody(type);
    } catch (error) {
      if (!(error instanceof EventRejection)) throw error;
      throw new ContractKeyError(error.code === 'body_too_large' ? 'maxBodyBytes' : key, error.message);
    }
  }
}
