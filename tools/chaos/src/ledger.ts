import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { DELIVERY_ID_HEADER } from './contract.ts';
import {
  ENDPOINT_COUNT,
  ENDPOINTS_PER_TENANT,
  formatExpectedBody,
  getEndpointTenant,
  getEventTenant,
  isOrdered,
  parseEvent,
  TENANT_COUNT,
} from './events.ts';
import { getRandom } from './random.ts';

export type PlannedResponse = 200 | 400 | 500 | 'reset' | 'hang';
export type ExpectedStatus = 'delivered' | 'rejected' | 'dead';

/** The requests received for one delivery. Times are from `performance.now()`. */
export interface LedgerEntry {
  endpoint: number;
  event: number;
  firstRequestAt: number;
  lastRequestAt: number;
  /** The time of the first 200 or 400, either of which completes a delivery. Infinity before that. */
  completedAt: number;
  requestCount: number;
  /** Requests that received an HTTP status. */
  responseCount: number;
  /** Requests that were left to time out. */
  hangCount: number;
  /** Requests after `completedAt`. */
  duplicateCount: number;
}

/** An event that reached an ordered endpoint while its predecessors were incomplete. */
export interface Inversion {
  endpoint: number;
  event: number;
  receivedAt: number;
  /** The incomplete predecessors, back to the latest complete one. */
  overtakenEvents: number[];
}

type InvalidField = keyof Ledger['invalidCounts'];

const MAX_TRANSIENT_FAILURES = 3;

const getDeliveryIndex = (endpoint: number, event: number) =>
  event * ENDPOINTS_PER_TENANT + (endpoint % ENDPOINTS_PER_TENANT);

/** The receivers' record of every request. It shares no code with Aviso. */
export class Ledger {
  /** Indexed by endpoint. */
  readonly secrets: string[] = [];
  /** Indexed by event. */
  readonly webhookIds: string[] = [];
  readonly invalidCounts = { recipient: 0, signature: 0, body: 0, eventId: 0, deliveryId: 0 };
  readonly inversions: Inversion[] = [];
  deliveryCount = 0;
  duplicateCount = 0;

  private readonly entries: (LedgerEntry | undefined)[] = [];
  private readonly eventByWebhookId = new Map<string, number>();
  private readonly indexByDeliveryId = new Map<string, number>();
  private readonly latestEvents = Array.from({ length: ENDPOINT_COUNT }, () => -1);

  constructor(
    private readonly seed: number,
    private readonly onInvalidRequest: (description: string) => void,
  ) {}

  /** Validates and records a request, and returns the response to send. */
  recordRequest(endpoint: number, headers: IncomingHttpHeaders, body: Buffer, now: number): PlannedResponse {
    const event = parseEvent(body.toString());
    const invalidField = this.findInvalidField(endpoint, event, headers, body);
    if (invalidField) {
      this.invalidCounts[invalidField]++;
      this.onInvalidRequest(`wrong ${invalidField} in a request with event ${event} to endpoint ${endpoint}`);
      return 400;
    }
    const entry = this.findEntry(endpoint, event) ?? this.createEntry(endpoint, event, now);
    const response = this.planResponse(entry);
    if (entry.completedAt < Infinity) {
      entry.duplicateCount++;
      this.duplicateCount++;
    } else if (response === 200 || response === 400) entry.completedAt = now;
    if (typeof response === 'number') entry.responseCount++;
    if (response === 'hang') entry.hangCount++;
    entry.requestCount++;
    entry.lastRequestAt = now;
    return response;
  }

  findEntry(endpoint: number, event: number): LedgerEntry | undefined {
    return this.entries[getDeliveryIndex(endpoint, event)];
  }

  /** A few deliveries are rejected, and a few fail on every attempt. */
  getExpectedStatus(endpoint: number, event: number): ExpectedStatus {
    const random = getRandom(this.seed, 'status', endpoint, event);
    return random < 0.0002 ? 'dead' : random < 0.001 ? 'rejected' : 'delivered';
  }

  /** Whether each selected endpoint has received `event` or a later one. Ordered ones may await a retry, and are exempt. */
  hasReached(event: number, isSelected: (tenant: number) => boolean = () => true): boolean {
    return this.latestEvents.every(
      (latest, endpoint) =>
        latest >= event || isOrdered(endpoint) || !isSelected(getEndpointTenant(endpoint)),
    );
  }

  private findInvalidField(
    endpoint: number,
    event: number,
    headers: IncomingHttpHeaders,
    body: Buffer,
  ): InvalidField | undefined {
    if (getEventTenant(event) !== getEndpointTenant(endpoint)) return 'recipient';
    const webhookId = String(headers['webhook-id']);
    const key = Buffer.from(this.secrets[endpoint]!.replace('whsec_', ''), 'base64');
    const hmac = createHmac('sha256', key).update(`${webhookId}.${String(headers['webhook-timestamp'])}.`);
    if (headers['webhook-signature'] !== `v1,${hmac.update(body).digest('base64')}`) return 'signature';
    if (!body.equals(Buffer.from(formatExpectedBody(event)))) return 'body';
    if (this.eventByWebhookId.getOrInsert(webhookId, event) !== event) return 'eventId';
    if ((this.webhookIds[event] ??= webhookId) !== webhookId) return 'eventId';
    // An event that is read again after a rewind gets a second delivery id, which is valid.
    const index = getDeliveryIndex(endpoint, event);
    if (this.indexByDeliveryId.getOrInsert(String(headers[DELIVERY_ID_HEADER]), index) !== index)
      return 'deliveryId';
    return undefined;
  }

  private createEntry(endpoint: number, event: number, now: number): LedgerEntry {
    if (isOrdered(endpoint)) this.checkOrder(endpoint, event, now);
    this.deliveryCount++;
    this.latestEvents[endpoint] = Math.max(this.latestEvents[endpoint]!, event);
    return (this.entries[getDeliveryIndex(endpoint, event)] = {
      endpoint,
      event,
      firstRequestAt: now,
      lastRequestAt: now,
      completedAt: Infinity,
      requestCount: 0,
      responseCount: 0,
      hangCount: 0,
      duplicateCount: 0,
    });
  }

  private checkOrder(endpoint: number, event: number, now: number): void {
    const overtakenEvents: number[] = [];
    for (let previous = event - TENANT_COUNT; previous >= 0; previous -= TENANT_COUNT) {
      const entry = this.findEntry(endpoint, previous);
      if (entry && (entry.completedAt < Infinity || this.getExpectedStatus(endpoint, previous) === 'dead'))
        break;
      overtakenEvents.push(previous);
    }
    if (overtakenEvents.length > 0)
      this.inversions.push({ endpoint, event, receivedAt: now, overtakenEvents });
  }

  private planResponse({ endpoint, event, requestCount, completedAt }: LedgerEntry): PlannedResponse {
    const status = this.getExpectedStatus(endpoint, event);
    if (status !== 'delivered') return status === 'dead' ? 500 : 400;
    if (completedAt < Infinity || requestCount >= MAX_TRANSIENT_FAILURES) return 200;
    const random = getRandom(this.seed, 'response', endpoint, event, requestCount);
    return random < 0.001 ? 'hang' : random < 0.005 ? 'reset' : random < 0.03 ? 500 : 200;
  }
}
