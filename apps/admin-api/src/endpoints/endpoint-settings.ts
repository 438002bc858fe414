// Validates an endpoint's input, and splits it into columns and secrets.
import { type Contract, ENDPOINT_FEATURES } from '#lib/contract';
import type { Owner } from '#lib/database';
import type { EndpointSecrets } from '#lib/encryption';
import { createFilterEvaluator, FilterError } from '#lib/filter';
import {
  type CheckedUrl,
  checkExtraHeaders,
  checkTls,
  type GuardedHttpClient,
  TargetError,
} from '#lib/http-client';
import { checkImportedSecret, generateSecret, type SigningAlgorithm } from '#lib/signing';
import { Problem, throwIfInvalid } from '../http/problem.ts';
import { DEFAULT_CONCURRENCY, type EndpointChanges } from './endpoint-inputs.ts';

export const DEFAULTS = {
  description: null,
  eventTypes: null,
  maxConcurrency: DEFAULT_CONCURRENCY,
  rateLimit: null,
  ordered: false,
  filter: null,
  signing: 'hmac',
} as const;

const WRITE_ONLY_FIELDS = ['headers', 'auth', 'tls'] as const;

export interface ValidatedSettings {
  columns: Omit<EndpointChanges, (typeof WRITE_ONLY_FIELDS)[number] | 'urlCredentials'>;
  /** Undefined keeps a value, and null removes it. */
  credentials: { [Field in Exclude<keyof EndpointSecrets, 'signing'>]: EndpointSecrets[Field] | null };
}

/** Runs a library's validator, and converts its error to a validation error for `field`. */
export async function validateField<Result>(
  field: string,
  check: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof TargetError) throw Problem.forField(field, error.message, error.code);
    if (error instanceof FilterError) throw Problem.forField(field, error.message, 'invalid_filter');
    throw error;
  }
}

export function createNotOfferedProblem(contract: Contract, field: string): Problem {
  return Problem.forField(field, `the contract ${contract.name} does not support this field`, 'not_offered');
}

/** An unsupported field may still be set to its default, so that a client can always send every field. */
function checkFeatures(contract: Contract, input: EndpointChanges): void {
  for (const feature of ENDPOINT_FEATURES) {
    const isDefault =
      (input[feature] ?? null) === null || input[feature] === DEFAULTS[feature as keyof typeof DEFAULTS];
    if (!isDefault && !contract.endpoints.features.has(feature))
      throw createNotOfferedProblem(contract, feature);
  }
}

/** Runs the checks that need no stored state. They query DNS, so call this before locking any row. */
export async function validateSettings(
  httpClient: GuardedHttpClient,
  contract: Contract,
  owner: Owner,
  input: EndpointChanges,
): Promise<ValidatedSettings> {
  const { headers, auth, tls, urlCredentials, ...columns } = input;
  const { url, eventTypes, filter } = columns;
  checkFeatures(contract, input);
  if (eventTypes && owner.app !== null) {
    throw Problem.forField(
      'eventTypes',
      "is not allowed on an app's endpoint; set it in the app's draft and publish a version",
    );
  }
  if (eventTypes) throwIfInvalid('eventTypes', contract.catalog.validatePatterns(eventTypes));
  if (typeof filter === 'string') await validateField('filter', () => createFilterEvaluator(filter));
  if (tls) await validateField('tls', () => checkTls(tls));

  const checkUrl = (field: string, text: string): Promise<CheckedUrl> =>
    validateField(field, () => httpClient.checkUrl(text, contract.endpoints.forbiddenHosts));
  const target = url === undefined ? undefined : await checkUrl('url', url);
  if (auth && (await checkUrl('auth.tokenUrl', auth.tokenUrl)).basic) {
    throw Problem.forField(
      'auth.tokenUrl',
      'must not contain credentials; send them as clientId and clientSecret',
    );
  }
  return {
    columns: { ...columns, ...(target && { url: target.url }) },
    credentials: {
      basic: target?.basic ?? urlCredentials,
      headers: headers && Object.keys(headers).length === 0 ? null : headers,
      auth,
      tls: tls && !Object.values(tls).some(Boolean) ? null : tls,
    },
  };
}

/** Prevents a caller who can edit an endpoint from exfiltrating its credentials by changing the URL. */
export function dropCredentialsForNewOrigin(
  stored: EndpointSecrets,
  input: ValidatedSettings['credentials'],
): EndpointSecrets {
  const missing = WRITE_ONLY_FIELDS.filter((field) => stored[field] && input[field] === undefined);
  if (missing.length === 0) return { signing: stored.signing };
  const message = "must be sent again, or as null, when the URL's host changes";
  throw Problem.forFields(
    missing.map((field) => ({ field, message })),
    'credentials_required',
  );
}

export async function mergeCredentials(
  contract: Contract,
  stored: EndpointSecrets,
  input: ValidatedSettings['credentials'],
): Promise<EndpointSecrets> {
  const changes = Object.entries(input).filter(([, value]) => value !== undefined);
  const merged: EndpointSecrets = {
    ...stored,
    ...Object.fromEntries(changes.map(([field, value]) => [field, value ?? undefined])),
  };
  const { basic, auth, headers } = merged;
  if (basic && auth) throw Problem.forField('auth', "can't be used together with credentials in the URL");
  const reserved = [...contract.headerNames, ...(basic || auth ? ['authorization'] : [])];
  if (headers) await validateField('headers', () => checkExtraHeaders(headers, reserved));
  return merged;
}

export function createSigningSecret(
  { signature }: Contract,
  algorithm: SigningAlgorithm,
  imported?: string,
): string {
  if (imported === undefined) return generateSecret(signature, algorithm);
  // A pasted secret often ends in a line break, and no valid one has surrounding whitespace.
  const secret = imported.trim();
  throwIfInvalid('secret', checkImportedSecret(signature, secret, algorithm));
  return secret;
}
