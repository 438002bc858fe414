import { z } from 'zod';
import type { TenantEntity } from '#lib/database';
import { formatTime, ownerName, time } from '../http/fields.ts';

export const tenantInput = z
  .strictObject({
    name: ownerName,
    entitled: z
      .boolean()
      .optional()
      .describe('Whether its plan includes webhooks. A new tenant is entitled.'),
  })
  .meta({ id: 'TenantInput' });
export type TenantInput = z.output<typeof tenantInput>;

export const tenantSchema = z
  .object({
    id: z.string(),
    contract: z.string(),
    name: z.string().nullable(),
    entitled: z.boolean(),
    createdAt: time,
  })
  .meta({ id: 'Tenant' });

export function toTenantResponse(tenant: TenantEntity): z.output<typeof tenantSchema> {
  const { id, contract, name, entitled, createdAt } = tenant;
  return { id, contract, name, entitled, createdAt: formatTime(createdAt) };
}
