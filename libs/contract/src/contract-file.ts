// The format of a contract file. The published JSON Schema is generated from it.
import { z } from 'zod';
import { checkEventType, MAX_EVENT_BYTES } from '#lib/envelope';
import { SIGNATURE_DEFAULTS } from '#lib/signing';
import { DURATION, parseDuration } from './duration.ts';

export const ENDPOINT_FEATURES = [
  'maxConcurrency',
  'rateLimit',
  'ordered',
  'filter',
  'headers',
  'auth',
  'tls',
  'signing',
] as const;
export type EndpointFeature = (typeof ENDPOINT_FEATURES)[number];
export const LOCALES = ['en', 'es', 'pt-BR'] as const;

function duration(min: string, max: string) {
  const error = 'must be a duration with a unit, such as 500ms, 10s, 5m, 1h30m or 7d';
  const isInRange = (text: string) =>
    parseDuration(text)! >= parseDuration(min)! && parseDuration(text)! <= parseDuration(max)!;
  return z
    .string({ error })
    .regex(DURATION, error)
    .refine(isInRange, `must be ${min} to ${max}`)
    .transform((text) => parseDuration(text)!);
}

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().default(null);
const matchingString = (pattern: RegExp, expected: string) =>
  z.string().regex(pattern, `must be ${expected}`);

/** A mapping in which null removes an inherited entry. */
function removableEntries<Value extends z.ZodType>(key: z.ZodString, value: Value) {
  return z
    .record(key, value.nullable())
    .transform((record) =>
      Object.entries(record).filter(
        (entry): entry is [string, NonNullable<z.output<Value>>] => entry[1] !== null,
      ),
    )
    .prefault({});
}

const eventType = z.string().superRefine((type, context) => {
  const validationError = checkEventType(type);
  if (validationError !== null) context.addIssue(validationError);
});
const headerName = matchingString(/^[\w!#$%&'*+.^`|~-]+$/, 'a valid HTTP header name');
const headerText = matchingString(/^[ -~]*$/, 'printable ASCII on one line');
const idFormat = matchingString(/^[\w.-]*\$\{(?:uuid|hex)\}$/, '${uuid} or ${hex}, after an optional prefix');
const statuses = z.array(
  z.union([z.int().min(300).max(599), z.enum(['3xx', '4xx', '5xx'])], {
    error: 'must be a status from 300 to 599, or 3xx, 4xx or 5xx',
  }),
);
const hostName = matchingString(
  /^(?:\*\.)?[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?$/u,
  'a host name such as example.com',
)
  .refine((host) => URL.canParse(`https://${host}`), 'must be a valid host name')
  .transform((host) => new URL(`https://${host.replace(/^\*\.|\.$/g, '')}`).hostname);

const event = z.strictObject({
  description: z.string().default('').describe("The description, in the contract's locale."),
  scope: optional(matchingString(/^[!-~]+$/, 'visible ASCII')).describe(
    'The scope that an app requires to receive this type.',
  ),
  schema: optional(z.record(z.string(), z.unknown())).describe(
    'The JSON Schema of data. A $ref may name a file, relative to this one.',
  ),
  example: z.unknown().optional().describe('A sample of data.'),
  resource: optional(z.string()).describe('The value of ${resourceType}.'),
  context: z.array(z.string().min(1)).default([]).describe('The fields of data that form ${context}.'),
  suppressWhen: optional(z.string().min(1)).describe(
    'A required boolean of data; true suppresses the event.',
  ),
});

const signature = z.strictObject({
  header: headerName.describe('The header that contains the signatures.'),
  content: z
    .string()
    .describe('The template of the signed content: ${body}, with any text, ${eventId} and ${timestamp}.'),
  value: headerText
    .default(SIGNATURE_DEFAULTS.value)
    .describe("The header's value; it may contain ${timestamp}."),
  prefix: headerText.default(SIGNATURE_DEFAULTS.prefix).describe('The prefix of each HMAC signature.'),
  ed25519Prefix: optional(headerText).describe('The prefix of each Ed25519 signature.'),
  ed25519DigestPrefix: headerText
    .nullish()
    .describe(
      'Prefix of each Ed25519 signature of the SHA-256 of <endpoint id>.<content>. Default: "v2a," in the Standard Webhooks format, else none.',
    ),
  separator: matchingString(/^[ ,;|]+$/, 'made of spaces, commas, semicolons or bars')
    .default(SIGNATURE_DEFAULTS.separator)
    .describe('The separator between signatures.'),
  hash: z
    .enum(['sha1', 'sha256', 'sha512'])
    .default(SIGNATURE_DEFAULTS.hash)
    .describe("The HMAC's hash function."),
  encoding: z
    .enum(['hex', 'base64'])
    .default(SIGNATURE_DEFAULTS.encoding)
    .describe('The encoding of a signature.'),
  secretPrefix: matchingString(/^(?!wh[sp]k_)[\w-]*$/, 'letters, digits, _ or -, and neither whsk_ nor whpk_')
    .default(SIGNATURE_DEFAULTS.secretPrefix)
    .describe('The prefix of every secret.'),
  key: z
    .enum(['text', 'base64'])
    .default(SIGNATURE_DEFAULTS.key)
    .describe('The HMAC key: the whole secret, or the base64 after its prefix.'),
});

const retry = z.strictObject({
  statuses: statuses.default(['3xx', '4xx', '5xx']).describe('The response statuses that are retried.'),
  delays: z.array(duration('0s', '30d')).max(100).default([]).describe('The delay before each retry.'),
  jitter: z
    .number()
    .min(0)
    .max(1)
    .default(0)
    .describe('The fraction by which a delay varies in either direction.'),
  honorRetryAfter: z.boolean().default(false).describe('Whether Retry-After lengthens a delay.'),
});

const health = z.strictObject({
  maxConsecutiveFailures: optional(z.int32().min(1)).describe(
    'The count of consecutive failed deliveries that pauses an endpoint.',
  ),
  maxFailingFor: optional(duration('1ms', '365d')).describe(
    'The duration of failures without a 2xx that pauses an endpoint.',
  ),
  goneStatuses: statuses.default([]).describe('The response statuses that pause an endpoint immediately.'),
  whilePaused: z
    .enum(['hold', 'discard'])
    .default('hold')
    .describe("Whether a paused endpoint's new deliveries are held or discarded."),
  holdFor: duration('1ms', '365d').prefault('7d').describe('The maximum time that a delivery is held.'),
  resendDeadWithin: optional(duration('1ms', '365d')).describe(
    'A resume resends the deliveries that became dead within this duration.',
  ),
});

const endpoints = z.strictObject({
  owners: z
    .array(z.enum(['tenant', 'app']))
    .min(1)
    .default(['tenant'])
    .describe('The kinds of owner that can have endpoints.'),
  maxActive: z.int32().min(1).default(50).describe('Active endpoints per owner.'),
  maxTotal: optional(z.int32().min(1)).describe('Endpoints per owner, paused ones included.'),
  forbiddenHosts: z.array(hostName).default([]).describe('Hosts that are rejected, with their subdomains.'),
  features: z
    .array(z.enum(ENDPOINT_FEATURES))
    .default([])
    .describe('The optional endpoint fields that are enabled.'),
});

const apps = z.strictObject({
  api: z.boolean().default(false).describe('Whether /plataforma/v1 serves these apps.'),
  scopesField: z.string().min(1).default('scopes').describe("The field that lists an announcement's scopes."),
  announcements: z
    .strictObject({
      installed: optional(eventType),
      scopesChanged: optional(eventType),
      uninstalled: optional(eventType),
    })
    .prefault({})
    .describe('The event types that Aviso emits when an installation changes.'),
});

const portal = z.strictObject({
  title: optional(z.string().min(1)).describe("The product's name. Default: the contract's name."),
  color: matchingString(/^#[\da-fA-F]{6}$/, "a quoted colour such as '#4263eb'")
    .default('#4263eb')
    .describe('The accent colour.'),
  locale: z.enum(LOCALES).default('en').describe('The default language.'),
  roles: z
    .array(z.enum(['admin', 'viewer']))
    .min(1)
    .default(['admin', 'viewer'])
    .describe('The roles that a portal link may have.'),
});

const test = z.strictObject({
  type: eventType.default('webhook.test').describe("The test event's type."),
  resource: z.string().default('test').describe("The test event's ${resourceType}."),
  data: z.record(z.string(), z.unknown()).default({}).describe("The test event's data."),
});

const catalog = z.strictObject({
  open: optional(z.boolean()).describe(
    'Whether unlisted types are accepted. Default: only if none is listed.',
  ),
  events: removableEntries(eventType, event).describe('The event types.'),
});

export const contractFile = z.strictObject({
  name: matchingString(
    /^[a-z][a-z\d_-]{0,39}$/,
    'up to 40 lower-case letters, digits, - or _, starting with a letter',
  ),
  extends: z.string().optional().describe('The built-in contract that this one inherits from.'),
  topics: z
    .array(matchingString(/^(?!\.\.?$)[\w.-]{1,249}$/, 'a Kafka topic name: letters, digits, ., _ or -'))
    .optional()
    .describe('The Kafka topics to read. Default: <name>.events.'),
  tenantIds: z.enum(['text', 'integer']).default('text').describe('Integer ids are sent as JSON numbers.'),
  ids: z
    .strictObject({ event: idFormat.default('${uuid}'), delivery: idFormat.default('dlv_${hex}') })
    .prefault({})
    .describe('The formats of event and delivery ids.'),
  body: z
    .union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())])
    .describe('The JSON body, with placeholders such as ${data}.'),
  maxBodyBytes: z
    .int()
    .min(1)
    .max(MAX_EVENT_BYTES)
    .default(524_288)
    .describe('The maximum size of a rendered body.'),
  headers: removableEntries(headerName, headerText).describe(
    'Request headers, with placeholders such as ${type}.',
  ),
  signature,
  rotation: z
    .strictObject({
      overlap: duration('0s', '365d').prefault('0s').describe('How long a replaced secret still signs.'),
    })
    .prefault({}),
  timeout: duration('10ms', '2m').prefault('15s').describe('The timeout of a whole attempt.'),
  retry: retry.prefault({}),
  health: health.prefault({}),
  log: z
    .strictObject({
      retention: duration('1s', '3650d')
        .prefault('30d')
        .describe('The retention period of the delivery log.'),
    })
    .prefault({}),
  endpoints: endpoints.prefault({}),
  apps: apps.prefault({}),
  portal: portal.prefault({}),
  test: test.prefault({}),
  catalog: catalog.prefault({}),
});

export type ContractFile = z.output<typeof contractFile>;
export type EventDefinition = z.output<typeof event>;

/** The JSON Schema of a file as it is written: with `extends`, every key but `name` is optional. */
export function contractJsonSchema(): Record<string, unknown> {
  const inputSchema = contractFile
    .partial({ body: true })
    .extend({ signature: signature.partial().optional() });
  return {
    ...z.toJSONSchema(inputSchema, { io: 'input', target: 'draft-7' }),
    title: 'Aviso contract',
    if: { required: ['extends'] },
    else: {
      required: ['body', 'signature'],
      properties: { signature: { type: 'object', required: ['header', 'content'] } },
    },
  };
}
