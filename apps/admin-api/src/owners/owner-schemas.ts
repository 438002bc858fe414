import type { z } from 'zod';
import { singleLineText } from '../http/fields.ts';
import { pageQuery } from '../http/pagination.ts';

export const ownerSearch = pageQuery.extend({
  search: singleLineText(255)
    .optional()
    .describe('A substring of the id or name. Case and accents are ignored.'),
});
export type OwnerSearch = z.output<typeof ownerSearch>;
