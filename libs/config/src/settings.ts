import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { parseBrokerAddress } from './broker-address.ts';
import { SetupError } from './setup-error.ts';

const stringSchema = z.string({ error: 'is required' });
const listSchema = stringSchema.transform((value) =>
  value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
);
const keysSchema = listSchema.pipe(
  z.array(z.string().min(32, 'each key must have at least 32 characters')).min(1),
);
const createIntegerSchema = (min: number, max: number) => {
  const error = `must be an integer from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};
const fileContentSchema = stringSchema.transform((path, context) => {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    context.addIssue({
      code: 'custom',
      message: `cannot read the file: ${(error as Error).message}`,
    });
    return z.NEVER;
  }
});
const cidrSchema = z.union([z.cidrv4(), z.cidrv6()], { error: 'must be CIDR ranges, such as 10.1.0.0/16' });
const httpUrlSchema = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });
const originSchema = httpUrlSchema.transform((url) => new URL(url).origin);
const baseUrlSchema = httpUrlSchema.transform((url) => {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
});

/** Every setting, with its description for docs/settings.md. */
export const settingsSchema = z.object({
  DATABASE_URL: stringSchema
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .describe('PostgreSQL 15 or later, reached directly or through a pooler in session mode.'),
  DATABASE_TLS: z.stringbool().prefault('false').describe('Connects over TLS and verifies the server.'),
  DATABASE_CA_FILE: fileContentSchema
    .optional()
    .describe('A PEM file with the CA of the database. Enables TLS.'),
  KAFKA_BROKERS: listSchema
    .pipe(z.array(z.string().refine(parseBrokerAddress, 'must be host:port pairs')).min(1))
    .describe('Bootstrap brokers as `host:port` or `[IPv6]:port`, separated by commas.'),
  KAFKA_REPLICATION_FACTOR: createIntegerSchema(1, 32_767)
    .optional()
    .describe(
      'The replication factor of the topics that Aviso creates. Unset: 3, or the broker count if that is lower.',
    ),
  KAFKA_TLS: z.stringbool().prefault('false').describe('Connects over TLS and verifies the brokers.'),
  KAFKA_CA_FILE: fileContentSchema.optional().describe('A PEM file with the CA of the brokers. Enables TLS.'),
  KAFKA_CERT_FILE: fileContentSchema.optional().describe('A PEM client certificate. Enables TLS.'),
  KAFKA_KEY_FILE: fileContentSchema.optional().describe('The PEM key of the client certificate.'),
  KAFKA_SASL_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer', 'aws-iam']))
    .optional()
    .describe('`plain`, `scram-sha-256`, `scram-sha-512`, `oauthbearer` or `aws-iam` (which enables TLS).'),
  KAFKA_SASL_USERNAME: stringSchema.optional().describe('The SASL user, for `plain` and `scram-*`.'),
  KAFKA_SASL_PASSWORD: stringSchema.optional().describe('The SASL password, for `plain` and `scram-*`.'),
  KAFKA_OAUTH_TOKEN_URL: httpUrlSchema
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not contain a user name or password')
    .optional()
    .describe('For `oauthbearer`: the token endpoint of the OAuth 2.0 client credentials grant.'),
  KAFKA_OAUTH_CLIENT_ID: stringSchema.optional().describe('For `oauthbearer`: the client id.'),
  KAFKA_OAUTH_CLIENT_SECRET: stringSchema.optional().describe('For `oauthbearer`: the client secret.'),
  KAFKA_OAUTH_SCOPE: stringSchema
    .optional()
    .describe('For `oauthbearer`: the scopes to request, separated by spaces.'),
  KAFKA_OAUTH_EXTENSIONS: listSchema
    .pipe(z.array(z.string().regex(/^(?!auth=)[A-Za-z]+=[ -~]+$/, 'must be name=value pairs')))
    .optional()
    .describe('For `oauthbearer`: SASL extensions as `name=value`, separated by commas.'),
  KAFKA_AWS_REGION: stringSchema
    .optional()
    .describe(
      "For `aws-iam`: the region of the MSK cluster. Credentials come from the AWS SDK's default chain.",
    ),
  AVISO_ADMIN_KEY: keysSchema
    .default([])
    .describe(
      '**Required by admin-api.** Keys with full access to the API: at least 32 characters each, separated by commas, in any order.',
    ),
  AVISO_ENCRYPTION_KEY: keysSchema
    .default([])
    .describe(
      '**Required by dispatcher, health-monitor and admin-api.** Keys for secrets at rest, in the same format. The first encrypts, and all of them decrypt.',
    ),
  AVISO_PUBLISH_KEY: keysSchema
    .optional()
    .describe('Read by admin-api. Keys that may only publish events, in the same format.'),
  AVISO_CONTRACTS: listSchema
    .pipe(z.array(z.string()).min(1))
    .prefault('standard,bdcai,botzetta')
    .describe('Built-in contract names and paths of contract files, separated by commas.'),
  AVISO_START_FROM: z
    .enum(['end', 'start'])
    .prefault('end')
    .describe(
      'The initial position in a topic that already exists when a contract first names it: `end` or `start`.',
    ),
  AVISO_TOPIC_PREFIX: stringSchema
    .regex(/^[\w.-]{1,200}$/, 'must be 1 to 200 letters, digits, dots, dashes or underscores')
    .prefault('aviso')
    .describe("The prefix of Aviso's own topics and consumer groups."),
  AVISO_EGRESS_ALLOW: listSchema
    .pipe(z.array(cidrSchema))
    .prefault('')
    .describe('Non-public CIDR ranges that endpoints may be in, separated by commas. They also allow http.'),
  AVISO_EGRESS_PROXY: httpUrlSchema
    .optional()
    .describe('An HTTP proxy that every outgoing request is tunnelled through, for fixed source addresses.'),
  AVISO_MAX_SOCKETS: createIntegerSchema(16, 60_000)
    .prefault('3600')
    .describe('The maximum number of open connections to endpoints, per process.'),
  AVISO_BODY_MEMORY_MB: createIntegerSchema(16, 65_536)
    .prefault('128')
    .describe('The memory limit, per dispatcher, for bodies that are cached, prefetched or in flight.'),
  AVISO_HOST: stringSchema
    .prefault('127.0.0.1')
    .describe('The address that the API and the metrics port listen on.'),
  AVISO_PORT: createIntegerSchema(0, 65_535).prefault('8080').describe('The port of the API and the portal.'),
  AVISO_METRICS_PORT: createIntegerSchema(0, 65_535)
    .prefault('9464')
    .describe('The port of `/metrics`, `/healthz` and `/readyz`.'),
  AVISO_PUBLIC_URL: baseUrlSchema
    .optional()
    .describe(
      "The URL under which customers reach Aviso, for portal links. It may have a path, which the proxy strips. Default: the request's origin.",
    ),
  AVISO_PORTAL_ORIGINS: listSchema
    .pipe(z.array(originSchema))
    .prefault('')
    .describe('Origins that may embed the portal in an iframe, separated by commas.'),
  AVISO_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .prefault('info')
    .describe('`debug`, `info`, `warn`, `error` or `silent`.'),
  OTEL_EXPORTER_OTLP_ENDPOINT: httpUrlSchema
    .optional()
    .describe('An OTLP/HTTP collector, such as `http://collector:4318`. Enables tracing.'),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: httpUrlSchema
    .optional()
    .describe("The collector's full URL for traces. It also enables tracing, and takes precedence."),
  OTEL_TRACES_SAMPLER: stringSchema
    .optional()
    .describe(
      'An OpenTelemetry sampler. Default: `parentbased_traceidratio`. The SDK reads the [other `OTEL_*` variables](monitoring.md#traces).',
    ),
  OTEL_TRACES_SAMPLER_ARG: z.coerce
    .number({ error: 'must be a number from 0 to 1' })
    .min(0)
    .max(1)
    .prefault('1')
    .describe('The fraction of attempts to trace, from 0 to 1, for events without a `traceparent`.'),
});

export type Settings = z.output<typeof settingsSchema>;
const SERVICE_KEYS = ['AVISO_ADMIN_KEY', 'AVISO_ENCRYPTION_KEY'] as const;
/** A setting that only some services require. */
export type ServiceKey = (typeof SERVICE_KEYS)[number];
export type Environment = Partial<Record<string, string>>;

const PASSWORD_SETTINGS: (keyof Settings)[] = ['KAFKA_SASL_USERNAME', 'KAFKA_SASL_PASSWORD'];
const TOKEN_SETTINGS = new Map<string | undefined, (keyof Settings)[]>([
  ['oauthbearer', ['KAFKA_OAUTH_TOKEN_URL', 'KAFKA_OAUTH_CLIENT_ID', 'KAFKA_OAUTH_CLIENT_SECRET']],
  ['aws-iam', ['KAFKA_AWS_REGION']],
]);

/** KAFKA_SASL_MECHANISM with the settings that its value requires. */
function getSaslSettingNames({
  KAFKA_SASL_MECHANISM,
  KAFKA_OAUTH_TOKEN_URL,
}: Environment): (keyof Settings)[] {
  const mechanism = KAFKA_SASL_MECHANISM?.toLowerCase() ?? (KAFKA_OAUTH_TOKEN_URL && 'oauthbearer');
  return ['KAFKA_SASL_MECHANISM', ...(TOKEN_SETTINGS.get(mechanism) ?? PASSWORD_SETTINGS)];
}

const DEPENDENT_SETTINGS: (keyof Settings)[][] = [['KAFKA_CERT_FILE', 'KAFKA_KEY_FILE']];

/** Validates all settings and reports every error at once. A blank value counts as unset. */
export function readSettings(
  environment: Environment = process.env,
  requiredKeys: readonly ServiceKey[] = SERVICE_KEYS,
): Settings {
  const input: Environment = {};
  for (const name of Object.keys(settingsSchema.shape)) input[name] = environment[name]?.trim() || undefined;

  const result = settingsSchema.safeParse(input);
  const errors = (result.error?.issues ?? []).map(({ path, message }) => `${String(path[0])}: ${message}`);
  errors.push(...requiredKeys.filter((name) => !input[name]).map((name) => `${name}: is required`));
  for (const group of [getSaslSettingNames(input), ...DEPENDENT_SETTINGS]) {
    const present = group.find((name) => input[name]);
    const missing = present ? group.filter((name) => !input[name]) : [];
    errors.push(...missing.map((name) => `${name}: is required with ${present}`));
  }
  if (result.success && errors.length === 0) return result.data;
  throw new SetupError([...new Set(errors)].join('\n'));
}
