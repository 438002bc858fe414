/** The status of a completed delivery. Any other delivery is in the queue. */
export type FinalStatus = 'delivered' | 'rejected' | 'dead' | 'discarded';

export type DiscardReason =
  | 'endpoint_paused'
  | 'held_too_long'
  | 'not_entitled'
  | 'not_installed'
  | 'scope_revoked';

export interface Attempt {
  startedAt: number;
  durationMs: number;
  status: number | null;
  /** The start of the response body. */
  excerpt: string;
  error: { code: string; message: string } | null;
}

type AttemptTuple = [
  startedAt: number,
  durationMs: number,
  status: number | null,
  excerpt: string,
  error?: Attempt['error'],
];

/** One line of the column `attempts`. JSON escapes the NUL that a response may contain and `text` cannot. */
export function formatAttempt({ startedAt, durationMs, status, excerpt, error }: Attempt): string {
  const tuple: AttemptTuple = [startedAt, Math.round(durationMs), status, excerpt];
  if (error) tuple.push({ code: error.code, message: error.message });
  return `${JSON.stringify(tuple)}\n`;
}

/** Oldest first. */
export function parseAttempts(column: string): Attempt[] {
  return column
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [startedAt, durationMs, status, excerpt, error = null] = JSON.parse(line) as AttemptTuple;
      return { startedAt, durationMs, status, excerpt, error };
    });
}
