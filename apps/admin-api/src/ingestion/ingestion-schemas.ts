import { z } from 'zod';
import { MAX_UNKNOWN_TENANTS } from '#lib/database';
import { time } from '../http/fields.ts';

const outcomeCounts = z
  .object({
    accepted: z.int().describe('Stored, with at least one delivery.'),
    repeated: z.int().describe('Duplicates of a stored event.'),
    unmatched: z.int().describe('The tenant exists, and is not entitled or has no matching endpoint.'),
    unknown_tenant: z.int().describe('The tenant does not exist, or the record predates its erasure.'),
    suppressed: z.int().describe('Dropped by the contract.'),
    ignored: z.int().describe('Tombstones.'),
    rejected: z.int().describe('Added to the rejected records.'),
    expired: z.int().describe('Offsets that Kafka deleted before they were read.'),
  })
  .meta({ id: 'OutcomeCounts' });

export const topicIngestionSchema = z
  .object({
    topic: z.string(),
    status: z
      .enum(['ok', 'missing', 'unauthorized', 'unknown'])
      .describe('`unknown` if Kafka does not respond.'),
    exists: z.boolean().nullable().describe('Null if `status` is `unknown` or `unauthorized`.'),
    lag: z.int().nullable().describe('Offsets not yet stored, or null if that cannot be determined.'),
    counts: outcomeCounts.describe('Records read from the topic so far, by outcome.'),
  })
  .meta({ id: 'TopicIngestion' });

export const ingestionSchema = z
  .object({
    topics: z.array(topicIngestionSchema),
    unknownTenants: z
      .array(z.object({ tenant: z.string(), lastSeenAt: time }))
      .describe(
        `Up to ${MAX_UNKNOWN_TENANTS} ids from the last 7 days that name no tenant, most recent first.`,
      ),
  })
  .meta({ id: 'Ingestion' });
