import { z } from 'zod';
import { MAX_ID_LENGTH, MAX_PUBLISH_EVENTS, MAX_SOURCE_LENGTH, MAX_TYPE_LENGTH } from '#lib/envelope';
import { singleLineText, ownerId, time, asciiToken } from '../http/fields.ts';

// These two only document the route: libs/envelope reads the bytes, so that those of `data` are preserved.
const event = z
  .object({
    id: z
      .union([singleLineText(MAX_ID_LENGTH).min(1), z.int()])
      .nullish()
      .describe(
        'With the contract, tenant, type and source, it identifies the event. Default: a random one.',
      ),
    type: asciiToken(MAX_TYPE_LENGTH),
    tenant: z.union([ownerId, z.int()]),
    time: time.nullish().describe('When the event occurred. Default: now.'),
    source: singleLineText(MAX_SOURCE_LENGTH).nullish(),
    specversion: z.literal('1.0').nullish(),
    traceparent: z.unknown().optional().describe('Default: the request header of that name.'),
    data: z.unknown().nonoptional(),
  })
  .meta({ id: 'Event', examples: [{ type: 'order.created', tenant: '88', data: { id: 1 } }] });

export const publishBody = z.union([event, z.array(event).max(MAX_PUBLISH_EVENTS)]);

export const published = z
  .object({
    ids: z
      .array(z.string().nullable())
      .describe('The id that receivers see for each event, or null for one that the contract suppresses.'),
    endpointCounts: z
      .array(z.int())
      .describe('How many endpoints match each event. For a duplicate, those that match it at this time.'),
    outcomes: z
      .array(z.enum(['accepted', 'repeated', 'unmatched', 'unknown_tenant', 'suppressed']))
      .describe("Each event's outcome. Only an `accepted` one is queued by this call."),
  })
  .meta({ id: 'Published' });
