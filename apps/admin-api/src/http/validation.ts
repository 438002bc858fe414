import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { z } from 'zod';
import { type FieldError, Problem } from './problem.ts';

const MAX_ERRORS = 20;
const MAX_FIELD_NAME_LENGTH = 200;

const utf8 = new TextDecoder('utf-8', { fatal: true });

function toFieldErrors(issue: z.core.$ZodIssue, source: string): FieldError[] {
  const formatPath = (path: PropertyKey[]) =>
    path.join('.').slice(0, MAX_FIELD_NAME_LENGTH).toWellFormed() || source;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      field: formatPath([...issue.path, key]),
      message: 'is not a known field',
    }));
  }
  return [{ field: formatPath(issue.path), message: issue.message }];
}

export function parseJson(body: Buffer | undefined): unknown {
  try {
    return body?.length ? JSON.parse(utf8.decode(body)) : undefined;
  } catch {
    // The parser's message quotes the text, which may contain a secret.
    throw new Problem('invalid_json', 'The body is not valid UTF-8 JSON.');
  }
}

/** A missing body counts as `{}`. */
export function validate<Output>(schema: z.ZodType<Output>, value: unknown = {}, source = 'body'): Output {
  const result = schema.safeParse(value, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  throw Problem.forFields(
    result.error.issues.flatMap((issue) => toFieldErrors(issue, source)).slice(0, MAX_ERRORS),
  );
}

/** An empty parameter counts as omitted. */
export function validateQuery<Output>(schema: z.ZodType<Output>, query: unknown): Output {
  const parameters = Object.entries(query as object).filter(([, text]) => text !== '');
  return validate(schema, Object.fromEntries(parameters), 'query');
}

export function checkPeriod({
  since = -Infinity,
  until = Infinity,
}: {
  since?: number;
  until?: number;
}): void {
  if (until < since) throw Problem.forField('until', 'must not be before since');
}

/** Validates each body and query against its schema. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { schema, type }: ArgumentMetadata): unknown {
    if (!schema) return value;
    return (type === 'query' ? validateQuery : validate)(schema as z.ZodType, value);
  }
}
