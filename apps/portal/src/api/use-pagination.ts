import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';

export interface ListResponse<Item> {
  items: Item[];
  next: string | null;
}

/** A filtered page can be empty and still have a `next` cursor. One fetch skips at most this many. */
const MAX_EMPTY_PAGES = 10;

/** Cursor pagination. A change of `queryKey` resets it to the first page, the only one that is polled. */
export function usePagination<Item>(
  queryKey: readonly unknown[],
  fetchPage: (before: string | undefined) => Promise<ListResponse<Item>>,
  refetchIntervalMs: number | false = false,
) {
  const serializedKey = JSON.stringify(queryKey);
  const [cursorStack, setCursorStack] = useState({ serializedKey, cursors: [] as string[] });
  if (cursorStack.serializedKey !== serializedKey) setCursorStack({ serializedKey, cursors: [] });
  const cursors = cursorStack.serializedKey === serializedKey ? cursorStack.cursors : [];

  const query = useQuery({
    queryKey: [...queryKey, cursors.at(-1)],
    queryFn: async () => {
      let page = await fetchPage(cursors.at(-1));
      for (
        let skippedCount = 0;
        skippedCount < MAX_EMPTY_PAGES && page.items.length === 0 && page.next;
        skippedCount++
      ) {
        page = await fetchPage(page.next);
      }
      return page;
    },
    placeholderData: keepPreviousData,
    refetchInterval: cursors.length === 0 && refetchIntervalMs,
  });

  const next = query.data?.next;
  const createPageHandler = (targetCursors: string[]) => () => {
    if (!query.isPlaceholderData) setCursorStack({ serializedKey, cursors: targetCursors });
  };
  return {
    query,
    showNewer: cursors.length > 0 ? createPageHandler(cursors.slice(0, -1)) : undefined,
    showOlder: next ? createPageHandler([...cursors, next]) : undefined,
  };
}

export type Pagination<Item> = ReturnType<typeof usePagination<Item>>;
