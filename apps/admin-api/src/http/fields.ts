// Field schemas that several routes share.
import { z } from 'zod';
import { type Contract, parseDuration } from '#lib/contract';
import { EventRejection, MAX_TENANT_LENGTH, MAX_TYPE_LENGTH } from '#lib/envelope';
import { Problem } from './problem.ts';

/** PostgreSQL's text type cannot store NUL or an unpaired surrogate. */
function storableText(maxLength: number, allowed: RegExp, error: string) {
  return z
    .string()
    .max(maxLength)
    .regex(allowed, error)
    .refine((text) => text.isWellFormed(), 'must not contain unpaired surrogates');
}

/* oxlint-disable no-control-regex */
export const singleLineText = (maxLength: number) =>
  storableText(maxLength, /^[^\x00-\x1f\x7f]*$/, 'must not contain line breaks or other control characters');
export const multilineText = (maxLength: number) =>
  storableText(maxLength, /^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$/, 'must not contain control characters');
/* oxlint-enable no-control-regex */

export const asciiToken = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .regex(/^[!-~]+$/, 'must be visible ASCII characters, without spaces');

const uniqueArray = (item: z.ZodString, maxLength: number) =>
  z
    .array(item)
    .max(maxLength)
    .overwrite((items) => [...new Set(items)]);

export const eventTypes = uniqueArray(asciiToken(MAX_TYPE_LENGTH), 1000).describe(
  'Event types. `a.*` matches those that start with `a.`, and `*` matches all.',
);
export const scopes = uniqueArray(asciiToken(255), 500);
export const ownerId = singleLineText(MAX_TENANT_LENGTH).min(1);
export const ownerName = singleLineText(255).nullable().optional();

export const duration = z
  .string()
  .meta({ examples: ['1h'] })
  .transform((text, context) => {
    const milliseconds = parseDuration(text);
    if (milliseconds === null)
      context.addIssue('must be a duration with a unit, such as 0s, 10m, 1h30m or 7d');
    return milliseconds ?? z.NEVER;
  });

export const timeInput = z.iso
  .datetime({ offset: true, error: 'must be an RFC 3339 time, such as 2026-09-03T18:04:12Z' })
  .transform((text) => Date.parse(text));

export const time = z.string().meta({ format: 'date-time' });

export function formatTime(value: Date | number): string;
export function formatTime(value: Date | number | null): string | null;
export function formatTime(value: Date | number | null): string | null {
  return value === null ? null : new Date(value).toISOString();
}

/** Returns the canonical form of a tenant id, or throws a validation error for `field`. */
export function normalizeTenantField(contract: Contract, field: string, tenant: string | number): string {
  try {
    return contract.normalizeTenant(String(tenant));
  } catch (error) {
    throw error instanceof EventRejection
      ? Problem.forField(field, error.message.replace(/^tenant /, ''))
      : error;
  }
}
