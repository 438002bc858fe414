import { z } from 'zod';
import type { AppEntity } from '#lib/database';
import { formatTime, ownerId, ownerName, singleLineText, time } from '../http/fields.ts';
import { draftSchema, subscriptionFields, toDraftResponse } from '../versions/version-schemas.ts';

const clientSecret = singleLineText(512).min(8);

export const appInput = z
  .strictObject({
    name: ownerName,
    sandboxTenant: z
      .union([ownerId, z.int()], { error: 'must be the id of a tenant' })
      .optional()
      .describe('The tenant of test events. Required for a new app.'),
    clientId: z
      .string()
      .max(255)
      .regex(/^[!-9;-~]+$/, 'must be visible ASCII characters, without spaces or colons')
      .optional()
      .describe('Imports an existing client id.'),
    clientSecret: clientSecret.optional().describe('Imports an existing client secret.'),
  })
  .meta({ id: 'AppInput' });
export type AppInput = z.output<typeof appInput>;

export const appSchema = z
  .object({
    id: z.string(),
    contract: z.string(),
    name: z.string().nullable(),
    sandboxTenant: z.string(),
    clientId: z.string(),
    version: z
      .int()
      .describe('The published version, whose `eventTypes` and `scopes` these are. 0 before the first.'),
    ...subscriptionFields,
    draft: draftSchema,
    createdAt: time,
  })
  .meta({ id: 'App' });

export const savedAppSchema = appSchema
  .extend({ clientSecret: z.string().optional().describe('Only in the response that creates the app.') })
  .meta({ id: 'SavedApp' });

export const credentialsSchema = z.object({ clientId: z.string() }).meta({ id: 'AppCredentials' });
export const clientSecretSchema = z.object({ clientSecret: z.string() }).meta({ id: 'ClientSecret' });

export function toAppResponse(app: AppEntity): z.output<typeof appSchema> {
  const { id, contract, name, sandboxTenant, clientId, version, eventTypes, scopes } = app;
  const published = { version, eventTypes, scopes };
  const createdAt = formatTime(app.createdAt);
  return {
    id,
    contract,
    name,
    sandboxTenant,
    clientId,
    ...published,
    draft: toDraftResponse(app),
    createdAt,
  };
}
