import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { DataSchema } from '#lib/catalog';
import { checkTenantId, EventRejection, type IncomingEvent } from '#lib/envelope';
import { BodyTemplate } from './body-template.ts';
import { ContractKeyError } from './contract-error.ts';
import type { ContractFile, EventDefinition } from './contract-file.ts';
import { expectId, parseWithBigInts, readFieldSources, readBooleanField } from './event-data.ts';
import { deriveUuid, IdFormat } from './ids.ts';

export interface PreparedEvent {
  /** Derived from the contract, tenant, type, source and id, so a duplicate has the same value. */
  uuid: string;
  /** A CRC-32 of the explicit time and the body's part of `data`. It distinguishes a duplicate from a conflict. */
  digest: number;
  type: string;
  tenant: string;
  scope: string | null;
  body: Buffer;
  traceparent: string | null;
  /** Returns the part of `data` that the body contains. It is parsed on first use. */
  getVisibleData(): unknown;
}

export type AnnouncementKind = keyof ContractFile['apps']['announcements'];

export interface Announcement {
  tenant: string;
  installationId: number;
  scopes: readonly string[];
}

/** How the `data` of one event type is validated and rendered. */
interface TypeRules {
  scope: string | null;
  resource: string;
  suppressWhen: string | null;
  schema: DataSchema | undefined;
  /** The fields to read: `suppressWhen`, then `id` and the context fields if the body uses them. */
  fields: string[];
  /** True if Aviso emits this type itself. Upstream cannot publish it. */
  isInternal: boolean;
}

const EXAMPLE_TIME = Date.parse('2026-09-03T18:04:12Z');

/** Validates events against a contract's catalog and renders their bodies. */
export class EventPreparer {
  readonly open: boolean;
  readonly #file: ContractFile;
  readonly #eventIds: IdFormat;
  readonly #template: BodyTemplate;
  readonly #rulesByType = new Map<string, TypeRules>();
  readonly #unlistedRules: TypeRules;
  readonly #testRules: TypeRules;

  constructor(file: ContractFile, schemasByType: ReadonlyMap<string, DataSchema>) {
    this.#file = file;
    this.#eventIds = new IdFormat(file.ids.event);
    this.#template = new BodyTemplate(file);
    const announcementTypes = Object.values(file.apps.announcements).filter((type) => type !== null);
    this.open = file.catalog.open ?? file.catalog.events.every(([type]) => announcementTypes.includes(type));

    for (const type of announcementTypes) this.#rulesByType.set(type, this.#compileRules(type, {}, true));
    for (const [type, definition] of file.catalog.events) {
      const rules = this.#compileRules(type, definition, announcementTypes.includes(type));
      this.#rulesByType.set(type, { ...rules, schema: schemasByType.get(type) });
    }
    this.#unlistedRules = this.#compileRules('', {}, false);
    this.#testRules = this.#compileRules(file.test.type, { resource: file.test.resource }, true);
  }

  normalizeTenant(tenant: string): string {
    if (this.#file.tenantIds === 'text') return tenant;
    if (!/^\d+$/.test(tenant))
      throw new EventRejection('invalid_field', 'tenant must be a non-negative integer');
    return tenant.replace(/^0+(?=\d)/, '');
  }

  prepare(event: IncomingEvent): PreparedEvent | null {
    try {
      return this.#renderEvent(event, this.#getPublishedTypeRules(event.type));
    } catch (error) {
      throw error instanceof EventRejection ? error.withIdentity(event) : error;
    }
  }

  #getPublishedTypeRules(type: string): TypeRules {
    const rules = this.#rulesByType.get(type) ?? (this.open ? this.#unlistedRules : undefined);
    if (rules === undefined) throw new EventRejection('unknown_type', 'type is not in the catalog');
    if (rules.isInternal) {
      throw new EventRejection(
        'reserved_type',
        'type is reserved for events that Aviso emits, and cannot be published',
      );
    }
    return rules;
  }

  prepareAnnouncement(kind: AnnouncementKind, announcement: Announcement, now: number): PreparedEvent | null {
    const { announcements, scopesField } = this.#file.apps;
    const type = announcements[kind];
    if (type === null) return null;
    const { tenant, installationId: id, scopes } = announcement;
    const data = kind === 'uninstalled' ? { id } : { id, [scopesField]: scopes };
    return this.#renderEvent(
      createInternalEvent(randomUUID(), type, tenant, data, now),
      this.#rulesByType.get(type)!,
    );
  }

  prepareTest(tenant: string, now: number): PreparedEvent {
    const { type, data } = this.#file.test;
    return this.#renderEvent(createInternalEvent(randomUUID(), type, tenant, data, now), this.#testRules)!;
  }

  /** If `example` is undefined, `data` has only an id and is not validated. */
  renderExample(type: string, example: unknown): string {
    const { test, tenantIds } = this.#file;
    const listedRules = this.#rulesByType.get(type);
    const isTest = listedRules === undefined && type === test.type;
    const rules = listedRules ?? (isTest ? this.#testRules : this.#unlistedRules);
    const data = example ?? (isTest ? test.data : { id: 1 });
    const event = createInternalEvent(
      'example',
      type,
      tenantIds === 'text' ? 'acme' : '88',
      data,
      EXAMPLE_TIME,
    );
    const rulesWithoutValidation = { ...rules, isInternal: true };
    const prepared = this.#renderEvent(event, example === undefined ? rulesWithoutValidation : rules);
    if (prepared === null)
      throw new EventRejection('invalid_data', `data.${rules.suppressWhen} must be false`);
    return prepared.body.toString();
  }

  #compileRules(type: string, definition: Partial<EventDefinition>, isInternal: boolean): TypeRules {
    const { scope = null, resource, suppressWhen = null, context = [] } = definition;
    const key = `catalog.events.${type}`;
    if (new Set(['id', ...context]).size <= context.length) {
      throw new ContractKeyError(
        `${key}.context`,
        `must not contain id or a duplicate, but is [${context.join(', ')}]`,
      );
    }
    if (suppressWhen !== null && ['id', ...context].includes(suppressWhen)) {
      throw new ContractKeyError(
        `${key}.suppressWhen`,
        `must not be id or a context field, but is ${suppressWhen}`,
      );
    }
    const fields = [
      ...(suppressWhen === null ? [] : [suppressWhen]),
      ...(this.#template.usesPlaceholder('resourceId') ? ['id'] : []),
      ...(this.#template.usesPlaceholder('context') ? context : []),
    ];
    return { scope, resource: resource ?? '', suppressWhen, schema: undefined, fields, isInternal };
  }

  #renderEvent(event: IncomingEvent, rules: TypeRules): PreparedEvent | null {
    const { type, source, time, data } = event;
    const { name, maxBodyBytes } = this.#file;
    const tenant = this.normalizeTenant(event.tenant);
    const retained = extractRetainedFields(data, rules);
    if (retained === null) return null;

    const uuid = deriveUuid(name, tenant, type, source, event.id);
    const body = this.#template.render({
      eventId: this.#eventIds.fromUuid(uuid),
      type,
      tenant,
      source,
      time,
      resourceType: rules.resource || type.split('.', 1)[0]!,
      resourceId: retained.id ?? 'null',
      context: `{${retained.context.join()}}`,
      data,
    });
    if (body.length > maxBodyBytes) {
      throw new EventRejection(
        'body_too_large',
        `the body would have ${body.length} bytes, and the contract's maxBodyBytes is ${maxBodyBytes}`,
      );
    }
    const validationError = rules.schema && !rules.isInternal ? rules.schema.validate(data.toString()) : null;
    if (validationError !== null) throw new EventRejection('invalid_data', validationError);

    const includedData = this.#template.usesPlaceholder('data')
      ? data
      : `{${(retained.id === null ? retained.context : [`"id":${retained.id}`, ...retained.context]).join()}}`;
    let parsedData: unknown;
    return {
      uuid,
      digest: crc32(includedData, event.hasExplicitTime ? time >>> 0 : 0) | 0,
      type,
      tenant,
      scope: rules.scope,
      body,
      traceparent: event.traceparent,
      getVisibleData: () => (parsedData ??= parseWithBigInts(includedData.toString())),
    };
  }
}

/** Returns the JSON text of the id and of each context member, or null if the event is suppressed. */
function extractRetainedFields(
  data: Buffer,
  rules: TypeRules,
): { id: string | null; context: string[] } | null {
  const retained = { id: null as string | null, context: [] as string[] };
  if (rules.fields.length === 0) return retained;
  for (const [index, source] of readFieldSources(data, rules.fields).entries()) {
    const field = rules.fields[index]!;
    if (field === rules.suppressWhen) {
      if (!rules.isInternal && readBooleanField(field, source)) return null;
      continue;
    }
    if (!rules.isInternal) expectId(field, source, field !== 'id');
    if (field === 'id') retained.id = source;
    else retained.context.push(`${JSON.stringify(field)}:${source}`);
  }
  return retained;
}

function createInternalEvent(
  id: string,
  type: string,
  tenant: string,
  data: unknown,
  time: number,
): IncomingEvent {
  const validationError = checkTenantId(tenant);
  if (validationError !== null) throw new EventRejection('invalid_field', validationError);
  const bytes = Buffer.from(JSON.stringify(data));
  return { id, type, tenant, source: '', time, hasExplicitTime: true, data: bytes, traceparent: null };
}
