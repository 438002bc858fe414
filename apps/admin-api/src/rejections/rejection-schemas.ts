import { z } from 'zod';
import { MAX_ID_LENGTH, MAX_TYPE_LENGTH } from '#lib/envelope';
import { timeInput, singleLineText, ownerId, time, asciiToken } from '../http/fields.ts';
import { pageQuery } from '../http/pagination.ts';
import { dryRun, jobSchema } from '../jobs/job-schemas.ts';

const topic = asciiToken(249);
const attribute = z.string().nullable().describe('Null if the record has no readable one.');

const filterFields = {
  type: asciiToken(MAX_TYPE_LENGTH).optional(),
  tenant: ownerId.optional(),
  id: singleLineText(MAX_ID_LENGTH).min(1).optional().describe("Upstream's id of the event."),
  code: asciiToken(100).optional(),
  topic: topic.optional(),
  since: timeInput.optional().describe('The earliest `rejectedAt`.'),
  until: timeInput.optional().describe('The latest `rejectedAt`.'),
};

export const rejectionQuery = pageQuery.extend(filterFields);
export type RejectionQuery = z.output<typeof rejectionQuery>;

export const rejectionSelection = z
  .strictObject({
    records: z
      .array(z.strictObject({ topic, partition: z.int32().min(0), offset: z.int().min(0) }))
      .min(1)
      .max(1000)
      .optional()
      .describe('Positions, as listed.'),
    ...filterFields,
    dryRun,
  })
  .meta({ id: 'RejectionSelection', description: 'Selects the records that satisfy every specified field.' });
export type RejectionSelectionInput = z.output<typeof rejectionSelection>;

export const rejectedEvent = z
  .object({
    topic: z.string(),
    partition: z.int(),
    offset: z.int(),
    lastOffset: z
      .int()
      .describe('Above `offset` where the item represents a range, such as an unreadable batch.'),
    type: attribute,
    tenant: attribute,
    id: attribute,
    code: z.string(),
    reason: z.string(),
    rejectedAt: time,
    retryRequested: z.boolean(),
  })
  .meta({ id: 'RejectedEvent' });

export const retryRequested = jobSchema
  .extend({ count: z.int().describe('How many listed items will be read again.') })
  .meta({ id: 'RetryRequested' });

export const dismissalRequested = jobSchema
  .extend({ count: z.int().describe('How many listed items are dismissed.') })
  .meta({ id: 'DismissalRequested' });
