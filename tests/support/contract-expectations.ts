// Each built-in contract's published behaviour. It is repeated here so that a change to a contract file fails a test.
import { DAY, HOUR, MINUTE, SECOND } from './durations.ts';
import type { ReceivedRequest } from './receiver.ts';

export interface ContractExpectations {
  contract: string;
  owner: 'tenant' | 'app';
  /** A type whose `data` needs only an `id`. */
  type: string;
  testType: string;
  eventIdPattern: RegExp;
  /** `resourceId` is the published `data.id`, and `signedAt` is in seconds. */
  parseRequest(request: ReceivedRequest): {
    eventId: string;
    type: string;
    time: string;
    resourceId: number;
    signedAt: number;
    signatures: string[];
  };
  rotationOverlapMs: number;
  timeoutMs: number;
  /** Returns a delivery's status after a failed attempt with this HTTP status. */
  getStatusAfterFailure(status: number): 'pending' | 'rejected';
  retryDelaysMs: number[];
  jitter: number;
  honorsRetryAfter: boolean;
  maxFailingForMs: number;
  statusWhilePaused: 'held' | 'discarded';
  maxActiveEndpoints: number;
  maxBodyBytes: number;
  features: string[];
  locale: string;
  hasViewers: boolean;
}

/** Parses `t=…,v1=…,v1=…`, where a name may repeat. */
export const parseSignatureFields = (header: string) => new URLSearchParams(header.replaceAll(',', '&'));

function parseSignatureHeader(header: string) {
  const fields = parseSignatureFields(header);
  return { signedAt: Number(fields.get('t')), signatures: fields.getAll('v1') };
}

export const BDCAI: ContractExpectations = {
  contract: 'bdcai',
  owner: 'tenant',
  type: 'conversation.created',
  testType: 'webhook.test',
  eventIdPattern: /^[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
  parseRequest: ({ json, headers }) => ({
    eventId: json.id,
    type: json.type,
    time: json.created_at,
    resourceId: json.data.id,
    ...parseSignatureHeader(headers['x-bdcai-signature']!),
  }),
  rotationOverlapMs: 0,
  timeoutMs: 10 * SECOND,
  getStatusAfterFailure: (status) =>
    status >= 500 || [408, 425, 429].includes(status) ? 'pending' : 'rejected',
  retryDelaysMs: Array.from({ length: 8 }, (_, retry) => 30 * SECOND * 3 ** retry),
  jitter: 0.1,
  honorsRetryAfter: true,
  maxFailingForMs: 72 * HOUR,
  statusWhilePaused: 'discarded',
  maxActiveEndpoints: 10,
  maxBodyBytes: 262_144,
  features: ['maxConcurrency', 'rateLimit'],
  locale: 'es',
  hasViewers: false,
};

export const BOTZETTA: ContractExpectations = {
  contract: 'botzetta',
  owner: 'app',
  type: 'pessoa.criada',
  testType: 'webhook.teste',
  eventIdPattern: /^evt_[\da-f]+$/,
  parseRequest: ({ json, headers }) => ({
    eventId: json.id,
    type: json.evento,
    time: json.ocorridoEm,
    resourceId: json.recurso.id,
    ...parseSignatureHeader(headers['x-botzetta-assinatura']!),
  }),
  rotationOverlapMs: 7 * DAY,
  timeoutMs: 10 * SECOND,
  getStatusAfterFailure: () => 'pending',
  retryDelaysMs: [MINUTE, 5 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 8 * HOUR],
  jitter: 0,
  honorsRetryAfter: false,
  maxFailingForMs: 3 * DAY,
  statusWhilePaused: 'held',
  maxActiveEndpoints: 1,
  maxBodyBytes: 262_144,
  features: ['maxConcurrency', 'rateLimit'],
  locale: 'pt-BR',
  hasViewers: true,
};

export const STANDARD: ContractExpectations = {
  contract: 'standard',
  owner: 'tenant',
  type: 'order.paid',
  testType: 'webhook.test',
  eventIdPattern: /^msg_[\da-f]+$/,
  parseRequest: ({ json, headers }) => ({
    eventId: headers['webhook-id']!,
    type: json.type,
    time: json.timestamp,
    resourceId: json.data.id,
    signedAt: Number(headers['webhook-timestamp']),
    signatures: headers['webhook-signature']!.split(' '),
  }),
  rotationOverlapMs: 24 * HOUR,
  timeoutMs: 15 * SECOND,
  getStatusAfterFailure: () => 'pending',
  retryDelaysMs: [
    5 * SECOND,
    5 * MINUTE,
    30 * MINUTE,
    ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR),
  ],
  jitter: 0.1,
  honorsRetryAfter: true,
  maxFailingForMs: 5 * DAY,
  statusWhilePaused: 'held',
  maxActiveEndpoints: 50,
  maxBodyBytes: 524_288,
  features: ['maxConcurrency', 'rateLimit', 'ordered', 'filter', 'headers', 'auth', 'tls', 'signing'],
  locale: 'en',
  hasViewers: true,
};

export const BUILT_IN_EXPECTATIONS = [BDCAI, BOTZETTA, STANDARD];
