/** Calls `callback` for each index below `count`, in order, with at most `concurrency` calls pending. */
export async function runConcurrently(
  count: number,
  concurrency: number,
  callback: (index: number) => Promise<unknown>,
): Promise<void> {
  let nextIndex = 0;
  await Promise.all(
    Array.from({ length: Math.min(count, concurrency) }, async () => {
      while (nextIndex < count) await callback(nextIndex++);
    }),
  );
}
