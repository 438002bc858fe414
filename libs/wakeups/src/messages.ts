import { z } from 'zod';

const wakeupMessageSchema = z.object({
  /** On a delay topic: when the record is forwarded. */
  holdUntil: z.number().default(0),
  /** Endpoints, each with the earliest due time of the deliveries to fetch. */
  work: z.array(z.tuple([z.int().positive(), z.int()])),
});
const healthMessageSchema = z.object({ endpoints: z.array(z.int().positive()) });

export type WakeupMessage = z.input<typeof wakeupMessageSchema>;
export type HealthMessage = z.input<typeof healthMessageSchema>;

/** Returns `fallback` for an invalid record: a message is only a hint, and must not block its partition. */
function parseMessage<Schema extends z.ZodType>(
  schema: Schema,
  value: Buffer | null,
  fallback: z.output<Schema>,
) {
  try {
    return schema.parse(JSON.parse(String(value)));
  } catch {
    return fallback;
  }
}

export function readWakeupMessage(value: Buffer | null): z.output<typeof wakeupMessageSchema> {
  return parseMessage(wakeupMessageSchema, value, { holdUntil: 0, work: [] });
}

export function readHealthMessage(value: Buffer | null): HealthMessage {
  return parseMessage(healthMessageSchema, value, { endpoints: [] });
}
