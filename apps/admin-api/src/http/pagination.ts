import { z } from 'zod';
import type { KeyRange } from '#lib/database';

export const limit = z.coerce
  .number()
  .int()
  .min(1)
  .max(1000)
  .default(50)
  .describe('The maximum number of items in a page.');

export const pageQuery = z.strictObject({
  limit,
  before: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the `next` of an earlier page')
    .transform(Number)
    .optional()
    .describe('The `next` of the previous page.'),
});
export type PageQuery = z.output<typeof pageQuery>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function createPageSchema<Item extends z.ZodType>(item: Item) {
  return z
    .object({ items: z.array(item), next: z.string().nullable().describe('Null on the last page.') })
    .meta({ id: `${item.meta()?.id}Page` });
}

/** Requests one row more than the limit, which shows whether a next page exists. */
export function toKeyRange({ limit, before }: PageQuery): KeyRange {
  return { limit: limit + 1, before };
}

/** `rows` must have been read with `toKeyRange(query)`. */
export function toPage<Row, Item>(
  rows: Row[],
  query: PageQuery,
  getKey: (row: Row) => number,
  toItem: (row: Row) => Item,
): Page<Item> {
  const pageRows = rows.slice(0, query.limit);
  return {
    items: pageRows.map(toItem),
    next: rows.length > pageRows.length ? String(getKey(pageRows.at(-1)!)) : null,
  };
}
