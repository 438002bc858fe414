import { z } from 'zod';
import { LOCALES } from '#lib/contract';
import { DAY_MS } from '#lib/database';
import { portalRole } from '../contracts/contract-schemas.ts';
import { duration, time } from '../http/fields.ts';

export const portalLinkInput = z
  .strictObject({
    role: portalRole,
    locale: z.enum(LOCALES).optional().describe("Default: the contract's."),
    expiresIn: duration
      .refine((milliseconds) => milliseconds >= 1000 && milliseconds <= 30 * DAY_MS, 'must be 1s to 30d')
      .optional()
      .describe("The link's lifetime, from `1s` to `30d`. Default: `8h`."),
  })
  .meta({ id: 'PortalLinkInput' });
export type PortalLinkInput = z.output<typeof portalLinkInput>;

export const portalLinkSchema = z
  .object({ url: z.string(), token: z.string(), expiresAt: time })
  .meta({ id: 'PortalLink' });

export const sessionSchema = z
  .discriminatedUnion('role', [
    z.object({ role: z.literal('operator') }).meta({ id: 'OperatorSession' }),
    z
      .object({
        role: portalRole,
        contract: z.string(),
        tenant: z.string().nullable(),
        app: z.string().nullable(),
        name: z.string().nullable().describe("The tenant's or app's name."),
        locale: z.enum(LOCALES),
        expiresAt: time,
      })
      .meta({ id: 'PortalSession' }),
  ])
  .meta({ id: 'Session' });
