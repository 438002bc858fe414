import { z } from 'zod';
import type { InstallationEntity } from '#lib/database';
import { formatTime, scopes, time } from '../http/fields.ts';

/** Far enough below 2^53 that the ids generated after it are safe integers. */
const MAX_INSTALLATION_ID = 1e15;

export const installationInput = z
  .strictObject({
    scopes: scopes.describe('The scopes that the tenant consented to.'),
    id: z.int().min(1).max(MAX_INSTALLATION_ID).optional().describe("Imports an existing installation's id."),
    announce: z.boolean().optional().describe('If false, the app is not notified of this change.'),
  })
  .meta({ id: 'InstallationInput' });
export type InstallationInput = z.output<typeof installationInput>;

export const installationSchema = z
  .object({
    id: z.int(),
    app: z.string(),
    tenant: z.string(),
    scopes: z.array(z.string()).describe('The scopes that the tenant consented to.'),
    effectiveScopes: z
      .array(z.string())
      .describe('The subset of `scopes` that the published version requests.'),
    createdAt: time,
  })
  .meta({ id: 'Installation' });

export function toInstallationResponse(
  installation: InstallationEntity,
): z.output<typeof installationSchema> {
  const { id, app, tenant, scopes, effectiveScopes, createdAt } = installation;
  return { id, app, tenant, scopes, effectiveScopes, createdAt: formatTime(createdAt) };
}
