import { z } from 'zod';
import { REJECTION_CODES, type RejectionCode } from '#lib/envelope';

const REJECTION_STATUS = {
  ...(Object.fromEntries(REJECTION_CODES.map((code) => [code, 422])) as Record<RejectionCode, number>),
  invalid_encoding: 400,
  invalid_json: 400,
  conflict: 409,
  event_too_large: 413,
  too_many_events: 413,
  body_too_large: 413,
};

/** Every `code` that the API returns, with its status. Clients depend on both. */
const STATUS = {
  ...REJECTION_STATUS,
  bad_request: 400,
  unauthorized: 401,
  token_expired: 401,
  forbidden: 403,
  not_entitled: 403,
  endpoint_suspended: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  authorization_revoked: 409,
  endpoint_limit: 409,
  client_id_taken: 409,
  installation_id_taken: 409,
  request_too_large: 413,
  not_offered: 422,
  invalid_url: 422,
  https_required: 422,
  forbidden_host: 422,
  blocked_address: 422,
  invalid_headers: 422,
  invalid_tls: 422,
  invalid_filter: 422,
  credentials_required: 422,
  rate_limited: 429,
  internal_error: 500,
  unavailable: 503,
};

export type ProblemCode = keyof typeof STATUS;

const fieldError = z.object({ field: z.string(), message: z.string() });
export type FieldError = z.output<typeof fieldError>;

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(STATUS) as ProblemCode[]),
    detail: z.string(),
    errors: z
      .array(fieldError)
      .optional()
      .describe('The invalid fields, if the error concerns specific ones.'),
  })
  .meta({ id: 'Problem' });

/** An error response in the RFC 9457 format. Its message is returned to the caller as `detail`. */
export class Problem extends Error {
  override readonly name = 'Problem';
  readonly status: number;

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly extras: { errors?: FieldError[]; headers?: Record<string, string> } = {},
  ) {
    super(detail);
    this.status = STATUS[code];
  }

  static forFields(errors: FieldError[], code: ProblemCode = 'invalid_field'): Problem {
    return new Problem(code, errors.map(({ field, message }) => `${field}: ${message}`).join('; '), {
      errors,
    });
  }

  static forField(field: string, message: string, code?: ProblemCode): Problem {
    return Problem.forFields([{ field, message }], code);
  }

  static notFound(resource: string): Problem {
    return new Problem('not_found', `The ${resource} was not found.`);
  }

  static retryLater(code: 'rate_limited' | 'unavailable', detail: string, waitMs: number): Problem {
    return new Problem(code, detail, { headers: { 'retry-after': String(Math.ceil(waitMs / 1000)) } });
  }
}

/** Throws a validation error for `field`, unless the validator's `message` is null. */
export function throwIfInvalid(field: string, message: string | null): void {
  if (message !== null) throw Problem.forField(field, message);
}
