import { z } from 'zod';
import { MAX_FILTER_LENGTH } from '#lib/filter';
import { duration, eventTypes, singleLineText, multilineText, ownerId, asciiToken } from '../http/fields.ts';
import { pageQuery } from '../http/pagination.ts';

export const DEFAULT_CONCURRENCY = 32;

export const signingAlgorithm = z.enum(['hmac', 'ed25519']);

const url = z.string().meta({ examples: ['https://example.com/webhooks'] });
const secret = z.string().optional().describe('Imports an existing signing secret.');
const filter = z
  .string()
  .max(MAX_FILTER_LENGTH)
  .meta({
    description: 'A CEL condition on `type`, `tenant` and `data`.',
    examples: ['data.branch == "north"'],
  });

const oauth2 = z.strictObject({
  type: z.literal('oauth2'),
  tokenUrl: url,
  clientId: singleLineText(1024).min(1),
  clientSecret: singleLineText(4096).min(1),
  scope: singleLineText(2048).min(1).optional(),
  audience: singleLineText(2048).min(1).optional(),
});

const tls = z.strictObject({
  cert: z.string().optional().describe('A client certificate and its chain, as PEM.'),
  key: z.string().optional().describe("That certificate's private key, as PEM with no passphrase."),
  ca: z
    .string()
    .optional()
    .describe('Certificate authorities to trust in addition to the public ones, as PEM.'),
});

const settings = z
  .strictObject({
    url: url.describe('Credentials in it are stored as a secret, and sent as Basic authentication.'),
    description: multilineText(1000).nullable(),
    eventTypes: eventTypes
      .min(1, 'must list a type, or be omitted or null for all')
      .nullable()
      .describe(
        "Null means all, and `a.*` those that start with `a.`. An app's are in its versions instead.",
      ),
    maxConcurrency: z
      .int()
      .min(1)
      .max(1000)
      .describe(`The maximum number of requests in flight. Default: ${DEFAULT_CONCURRENCY}.`),
    rateLimit: z
      .number()
      .min(0.001)
      .max(100_000)
      .nullable()
      .describe('The maximum number of requests per second.'),
    ordered: z.boolean().describe('Sends one at a time, in the order of acceptance.'),
    filter: filter.nullable(),
    headers: z.record(z.string(), z.string()).nullable().describe('Fixed extra headers. Write-only.'),
    auth: oauth2.nullable().describe('OAuth 2 client credentials. Write-only.'),
    tls: tls.nullable().describe('A client certificate and a private CA. Write-only.'),
    signing: signingAlgorithm.describe('Changing it rotates the secret.'),
  })
  .partial();

export const newEndpoint = settings.required({ url: true }).extend({ secret }).meta({ id: 'NewEndpoint' });
export type NewEndpoint = z.output<typeof newEndpoint>;

const urlCredentials = z
  .strictObject({
    username: singleLineText(1024).regex(/^[^:]*$/, 'must not contain a colon'),
    password: singleLineText(1024),
  })
  .nullable()
  .describe('Replaces the credentials that the URL had, or with null removes them. Write-only.');

export const endpointChanges = settings
  .extend({ urlCredentials: urlCredentials.optional() })
  .meta({ id: 'EndpointChanges' });
export type EndpointChanges = z.output<typeof endpointChanges>;

export const rotationInput = z
  .strictObject({
    overlap: duration
      .optional()
      .describe(
        "How long the current secret still signs, up to the contract's overlap. `0s` revokes all previous ones.",
      ),
    secret,
  })
  .meta({ id: 'RotationInput' });
export type RotationInput = z.output<typeof rotationInput>;

export const endpointSearch = pageQuery.extend({
  state: z
    .enum(['active', 'paused', 'failing', 'unhealthy'])
    .optional()
    .describe('`unhealthy` is paused or failing.'),
});
export type EndpointSearch = z.output<typeof endpointSearch>;

export const filterSample = z
  .strictObject({
    filter,
    type: asciiToken(255),
    tenant: z.union([ownerId, z.int()]).optional().describe("Default: the portal token's tenant, or `1`."),
    data: z.unknown().optional().describe("As upstream publishes it. Default: the catalog's example."),
  })
  .meta({ id: 'FilterSample' });
