import { z } from 'zod';
import type { AppEntity, AppVersionEntity } from '#lib/database';
import { eventTypes, formatTime, scopes, time } from '../http/fields.ts';

export const draftInput = z.strictObject({ eventTypes, scopes }).meta({ id: 'DraftInput' });
export type DraftInput = z.output<typeof draftInput>;

export const subscriptionFields = { eventTypes: z.array(z.string()), scopes: z.array(z.string()) };

export const draftSchema = z.object(subscriptionFields).meta({ id: 'Draft' });

export const versionSchema = z
  .object({ version: z.int(), ...subscriptionFields, publishedAt: time })
  .meta({ id: 'AppVersion' });

export function toDraftResponse(app: AppEntity): z.output<typeof draftSchema> {
  return { eventTypes: app.draftEventTypes, scopes: app.draftScopes };
}

export function toVersionResponse(published: AppVersionEntity): z.output<typeof versionSchema> {
  const { version, eventTypes, scopes, publishedAt } = published;
  return { version, eventTypes, scopes, publishedAt: formatTime(publishedAt) };
}
