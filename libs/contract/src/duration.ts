const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const TERM = /(\d+(?:\.\d+)?) ?(ms|[smhd])/g;

export const DURATION = /^(?:\d{1,9}(?:\.\d{1,9})? ?(?:ms|[smhd]) ?){1,5}$/;

/** Returns the milliseconds of a duration such as `500ms`, `10s` or `1h30m`, or null if `text` is invalid. */
export function parseDuration(text: string): number | null {
  if (!DURATION.test(text)) return null;
  const terms = [...text.matchAll(TERM)].map(([, amount, unit]) => Number(amount) * UNIT_MS[unit!]!);
  return Math.round(terms.reduce((sum, term) => sum + term));
}
