import { z } from 'zod';
import { COUNT_CAP, type EndpointEntity, getEndpointStatus } from '#lib/database';
import type { EndpointSecrets } from '#lib/encryption';
import { derivePublicKey } from '#lib/signing';
import { formatTime, time } from '../http/fields.ts';
import { signingAlgorithm } from './endpoint-inputs.ts';

const secret = z.string().describe("The receiver's verification secret. For Ed25519, it is the public key.");

export const endpointSchema = z
  .object({
    id: z.string(),
    contract: z.string(),
    tenant: z.string().nullable(),
    app: z.string().nullable(),
    url: z.string(),
    description: z.string().nullable(),
    eventTypes: z
      .array(z.string())
      .nullable()
      .describe('Null means all, or for an app those of its version.'),
    status: z.enum(['active', 'paused']),
    pausedReason: z.enum(['failures', 'manual', 'gone', 'suspended']).nullable(),
    pausedAt: time.nullable(),
    failingSince: time.nullable().describe('The first failed attempt after the last 2xx.'),
    consecutiveFailures: z.int(),
    maxConcurrency: z.int(),
    rateLimit: z.number().nullable(),
    ordered: z.boolean(),
    filter: z.string().nullable(),
    signing: signingAlgorithm,
    publicKey: z.string().nullable().describe('Verifies Ed25519 signatures.'),
    previousSecretsExpireAt: z.array(time).describe('When each previous secret stops signing, newest first.'),
    headerNames: z.array(z.string()).describe('The names in `headers`.'),
    authType: z.literal('oauth2').nullable(),
    hasUrlCredentials: z.boolean(),
    hasClientCertificate: z.boolean(),
    hasPrivateCa: z.boolean(),
    createdAt: time,
  })
  .meta({ id: 'Endpoint' });
export type EndpointResponse = z.output<typeof endpointSchema>;

export const createdEndpoint = endpointSchema.extend({ secret }).meta({ id: 'CreatedEndpoint' });
export const changedEndpoint = endpointSchema
  .extend({
    secret: secret.optional().describe('Only when `signing` changed: the new secret or public key.'),
  })
  .meta({ id: 'ChangedEndpoint' });
export const rotatedSecret = endpointSchema
  .pick({ publicKey: true, previousSecretsExpireAt: true })
  .extend({ secret })
  .meta({ id: 'RotatedSecret' });

export const testResult = z
  .object({
    ok: z.boolean(),
    httpStatus: z.int().nullable(),
    error: z.string().nullable(),
    errorCode: z.string().nullable(),
    durationMs: z.int(),
    response: z.string().describe("The start of the response's body."),
    body: z.string().describe('The request body that was sent.'),
  })
  .meta({ id: 'TestResult' });

export const filterResult = z
  .object({
    matches: z.boolean(),
    error: z.string().nullable().describe('The evaluation error, if any. The event then does not match.'),
  })
  .meta({ id: 'FilterTrial' });

export const cappedCount = z
  .object({ count: z.int(), capped: z.boolean().describe(`True when counting stopped, at ${COUNT_CAP}.`) })
  .meta({ id: 'CappedCount' });

export const backlogSchema = z
  .object({ endpoint: endpointSchema, queued: cappedCount, oldestDueAt: time })
  .meta({ id: 'Backlog' });

export function toCappedCount(count: number): z.output<typeof cappedCount> {
  return { count, capped: count >= COUNT_CAP };
}

/** For Ed25519, returns the public key: the private key is never exposed. */
export function getVerificationSecret({ signing: [newest] }: EndpointSecrets): string {
  return derivePublicKey(newest!.secret) ?? newest!.secret;
}

export function toEndpointResponse(
  endpoint: Omit<EndpointEntity, 'key'>,
  secrets: EndpointSecrets,
  now: number,
): EndpointResponse {
  const { id, contract, tenant, app, url, description, eventTypes, pausedReason, consecutiveFailures } =
    endpoint;
  const { maxConcurrency, rateLimit, ordered, filter, signing } = endpoint;
  return {
    id,
    contract,
    tenant,
    app,
    url,
    description,
    eventTypes,
    status: getEndpointStatus(endpoint) === 'paused' ? 'paused' : 'active',
    pausedReason,
    pausedAt: formatTime(endpoint.pausedAt),
    failingSince: formatTime(endpoint.failingSince),
    consecutiveFailures,
    maxConcurrency,
    rateLimit,
    ordered,
    filter,
    signing,
    publicKey: derivePublicKey(secrets.signing[0]!.secret),
    previousSecretsExpireAt: secrets.signing.flatMap(({ expiresAt }) =>
      expiresAt !== null && expiresAt > now ? formatTime(expiresAt) : [],
    ),
    headerNames: Object.keys(secrets.headers ?? {}),
    authType: secrets.auth?.type ?? null,
    hasUrlCredentials: Boolean(secrets.basic),
    hasClientCertificate: Boolean(secrets.tls?.cert),
    hasPrivateCa: Boolean(secrets.tls?.ca),
    createdAt: formatTime(endpoint.createdAt),
  };
}
