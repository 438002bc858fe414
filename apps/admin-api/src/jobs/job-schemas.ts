import { z } from 'zod';
import type { Job } from '#lib/database';
import type { Caller } from '../auth/access.ts';

const INTERNAL_ERROR = "A step of the job failed. The cause is in the server's log, under the job's id.";

export const jobSchema = z
  .object({
    id: z.string(),
    status: z.enum(['running', 'completed', 'failed']),
    processedCount: z.int().describe('The items that the job has handled so far.'),
    skippedCount: z.int().describe('The deliveries left unchanged because their authorization is revoked.'),
    error: z
      .string()
      .nullable()
      .describe('Why the job failed. On a running job, why its current step is being retried.'),
  })
  .meta({ id: 'Job' });

export const dryRun = z.boolean().optional().describe('Only counts the selection, and changes nothing.');

export const dryRunSchema = z
  .object({
    count: z.int().describe('The items that the call would act on.'),
    capped: z.boolean().describe('Whether counting stopped early, so that `count` is a lower bound.'),
  })
  .meta({ id: 'DryRun' });

/** A stored error can name hosts and tables, so only the operator gets its text. */
export function toJobResponse(job: Job, { role }: Caller): z.output<typeof jobSchema> {
  const { id, status, processedCount, skippedCount, error } = job;
  return {
    id,
    status,
    processedCount,
    skippedCount,
    error: error && role !== 'operator' ? INTERNAL_ERROR : error,
  };
}
