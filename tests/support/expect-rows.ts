import { expect } from '@jest/globals';
import type { Stack } from './stack.ts';
import { waitUntil } from './wait-until.ts';

/** Waits until `fromClause` returns `count` rows. */
export function expectRows(stack: Stack, count: number, fromClause: string, values?: unknown[]) {
  return waitUntil(async () =>
    expect(await stack.runSql(`SELECT count(*) FROM ${fromClause}`, values)).toEqual([{ count }]),
  );
}
