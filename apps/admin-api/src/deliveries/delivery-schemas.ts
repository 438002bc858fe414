import { z } from 'zod';
import { MAX_TYPE_LENGTH } from '#lib/envelope';
import { cappedCount } from '../endpoints/endpoint-responses.ts';
import { timeInput, ownerId, time, asciiToken } from '../http/fields.ts';
import { limit } from '../http/pagination.ts';
import { dryRun } from '../jobs/job-schemas.ts';

const terminalStatus = z.enum(['delivered', 'rejected', 'dead', 'discarded']);
const deliveryStatus = z.enum(['pending', 'held', ...terminalStatus.options]);
export type DeliveryStatus = z.output<typeof deliveryStatus>;

const since = timeInput.describe('The earliest time of creation.');
const until = timeInput.optional().describe('The latest time of creation.');

export const deliveryQuery = z.strictObject({
  status: deliveryStatus.optional(),
  type: asciiToken(MAX_TYPE_LENGTH).optional(),
  tenant: ownerId.optional(),
  eventId: z.string().optional().describe("The event's id, as receivers see it."),
  since: since.optional(),
  until,
  limit,
  before: z.string().optional().describe('The `next` of the previous page.'),
});
export type DeliveryQuery = z.output<typeof deliveryQuery>;

export const replayInput = z
  .strictObject({
    since,
    until,
    statuses: z.array(terminalStatus).min(1).max(10).optional().describe('Default: all but `delivered`.'),
    dryRun,
  })
  .meta({ id: 'ReplayInput' });
export type ReplayInput = z.output<typeof replayInput>;

export const activityQuery = z.strictObject({
  period: z.enum(['1h', '24h', '7d', '30d']).default('24h').describe('In buckets of 1m, 30m, 3h and 1d.'),
});
export type ActivityQuery = z.output<typeof activityQuery>;

const outcome = {
  httpStatus: z.int().nullable(),
  error: z.string().nullable().describe('Null after a 2xx.'),
  errorCode: z
    .string()
    .nullable()
    .describe('`http_status`, or why there was no response, such as `timeout`.'),
};

export const deliverySchema = z
  .object({
    id: z.string(),
    endpointId: z.string(),
    eventId: z.string(),
    type: z.string(),
    tenant: z.string(),
    status: deliveryStatus,
    reason: z
      .enum(['endpoint_paused', 'held_too_long', 'not_entitled', 'not_installed', 'scope_revoked'])
      .nullable()
      .describe('Why it was discarded.'),
    attemptCount: z.int(),
    ...outcome,
    createdAt: time,
    nextAttemptAt: time.nullable(),
    endedAt: time.nullable(),
  })
  .meta({ id: 'Delivery' });
export type DeliveryResponse = z.output<typeof deliverySchema>;

const attemptSchema = z
  .object({
    number: z.int(),
    startedAt: time,
    durationMs: z.int(),
    ...outcome,
    response: z.string().describe("The start of the response's body."),
  })
  .meta({ id: 'Attempt' });

export const deliveryDetails = deliverySchema
  .extend({
    body: z.string().describe('The exact text that is sent.'),
    attempts: z.array(attemptSchema).describe('Oldest first.'),
  })
  .meta({ id: 'DeliveryDetails' });

export const activitySchema = z
  .object({
    bucketMs: z.int(),
    buckets: z
      .array(
        z.object({
          start: time,
          delivered: z.int(),
          failed: z.int().describe('Rejected or dead.'),
          discarded: z.int(),
          pending: z.int().describe('Pending or held.'),
        }),
      )
      .describe('Deliveries by their time of creation, oldest first.'),
    countedFrom: time
      .nullable()
      .describe('Set when there were too many to count: the counts of earlier buckets are incomplete.'),
  })
  .meta({ id: 'Activity' });

export const outstandingSchema = z
  .object({
    queued: cappedCount.describe('Pending deliveries, or held ones while the endpoint is paused.'),
    dead: cappedCount.describe('Dead deliveries that a resume would send again.'),
  })
  .meta({ id: 'Owed' });
