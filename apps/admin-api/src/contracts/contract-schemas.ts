import { z } from 'zod';
import { type Contract, ENDPOINT_FEATURES, LOCALES } from '#lib/contract';

export const portalRole = z.enum(['admin', 'viewer']);

export const contractSchema = z
  .object({
    name: z.string(),
    topics: z.array(z.string()).describe('The Kafka topics that it reads. Empty for a portal token.'),
    tenantIds: z.enum(['text', 'integer']),
    timeoutMs: z.int(),
    maxBodyBytes: z.int(),
    testType: z.string(),
    appApi: z.boolean().describe('Whether /plataforma/v1 serves its apps.'),
    portal: z.object({
      title: z.string(),
      color: z.string(),
      locale: z.enum(LOCALES),
      roles: z.array(portalRole),
    }),
    catalog: z.object({
      open: z.boolean().describe('Whether types that are not listed are accepted.'),
      scopes: z.array(z.string()).describe('Every scope that some event type needs.'),
    }),
    endpoints: z.object({
      owners: z.array(z.enum(['tenant', 'app'])),
      maxActive: z.int(),
      maxTotal: z.int().describe('Paused ones included.'),
      forbiddenHosts: z.array(z.string()),
      features: z
        .array(z.enum(ENDPOINT_FEATURES))
        .describe('The optional endpoint fields that the contract supports.'),
    }),
    signature: z.object({
      header: z.string(),
      content: z
        .string()
        .describe('The signed content: `${body}`, with any text, `${eventId}` and `${timestamp}`.'),
      value: z.string().describe("The header's value: `${signatures}`, with any text and `${timestamp}`."),
      prefix: z.string().describe('The prefix of each HMAC signature.'),
      ed25519Prefix: z.string().nullable(),
      ed25519DigestPrefix: z
        .string()
        .nullable()
        .describe('Prefix of each Ed25519 signature of the SHA-256 of `<endpoint id>.<content>`.'),
      separator: z.string().describe('The separator between two signatures.'),
      hash: z.enum(['sha1', 'sha256', 'sha512']),
      encoding: z.enum(['hex', 'base64']),
      secretPrefix: z.string(),
      key: z.enum(['text', 'base64']).describe('The whole secret, or the base64 after its prefix.'),
      idHeader: z.string().nullable().describe('The header with `${eventId}`, if that is signed.'),
      timestampHeader: z
        .string()
        .nullable()
        .describe('The header with `${timestamp}`, unless `value` has it.'),
    }),
    rotation: z.object({ overlapMs: z.int() }),
    retry: z.object({ delaysMs: z.array(z.int()) }),
    health: z.object({
      maxConsecutiveFailures: z.int().nullable(),
      maxFailingForMs: z.int().nullable(),
      holdForMs: z.int(),
      whilePaused: z.enum(['hold', 'discard']),
      resendDeadWithinMs: z.int().nullable(),
    }),
    log: z.object({ retentionMs: z.int() }),
  })
  .meta({ id: 'Contract' });

export const eventTypeSchema = z
  .object({
    type: z.string(),
    description: z.string(),
    scope: z.string().nullable().describe('The scope that an app needs in order to receive it.'),
    announcement: z.boolean().describe('Aviso emits it to an app, regardless of its subscription.'),
    schema: z.record(z.string(), z.unknown()).nullable().describe('The JSON Schema of `data`.'),
    context: z
      .array(z.string())
      .describe('The fields of `data` that a thin body carries in addition to the id.'),
    example: z.unknown().describe('A sample of `data`, or null.'),
    exampleBody: z.string().describe('The body that a receiver gets for the sample.'),
  })
  .meta({ id: 'EventType' });

/** Every event is matched against paused endpoints too, so their number needs a limit under every contract. */
const DEFAULT_PAUSED_ENDPOINT_ALLOWANCE = 100;

export function getMaxTotalEndpoints({ endpoints }: Contract): number {
  return endpoints.maxTotal ?? endpoints.maxActive + DEFAULT_PAUSED_ENDPOINT_ALLOWANCE;
}

export function toContractResponse(
  contract: Contract,
  includeTopics: boolean,
): z.output<typeof contractSchema> {
  const { name, tenantIds, timeoutMs, maxBodyBytes, testType, appApi, portal, catalog, endpoints } = contract;
  const { signature, rotation, retry, health, log } = contract;
  return {
    name,
    topics: includeTopics ? [...contract.topics] : [],
    tenantIds,
    timeoutMs,
    maxBodyBytes,
    testType,
    appApi,
    portal,
    catalog: { open: catalog.open, scopes: [...catalog.scopes] },
    endpoints: { ...endpoints, maxTotal: getMaxTotalEndpoints(contract), features: [...endpoints.features] },
    signature,
    rotation,
    retry: { delaysMs: [...retry.delaysMs] },
    health,
    log,
  };
}
