import type { ContractFile } from './contract-file.ts';

export interface AttemptResponse {
  /** Null after a timeout or a network error. */
  status: number | null;
  retryAfter: string | null;
}

interface FailureDetails {
  /** The status is in `health.goneStatuses`, so the endpoint must be paused. */
  gone: boolean;
  /** The endpoint is throttled until this time, by a Retry-After that the contract honors. */
  throttledUntil: number | null;
}

export type RetryDecision =
  | { outcome: 'delivered' }
  | ({ outcome: 'rejected' | 'dead' } & FailureDetails)
  | ({ outcome: 'retry'; retryAt: number } & FailureDetails);

const DELIVERED: RetryDecision = { outcome: 'delivered' };
const THROTTLING_STATUSES = new Set([429, 503]);
// HTTP's three date formats all start with the weekday. Date.parse alone would find a date in "-1".
const HTTP_DATE = /^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? .*\d\d:\d\d:\d\d/;

function includesStatus(statuses: readonly (number | string)[], status: number): boolean {
  return statuses.includes(status) || statuses.includes(`${Math.floor(status / 100)}xx`);
}

/** Returns the delay of a Retry-After header in milliseconds, or 0 if it is malformed or in the past. */
function parseRetryAfter(header: string, now: number): number {
  const text = header.trim();
  if (/^\d+(?:\.\d+)?$/.test(text)) return Math.ceil(Number(text) * 1000);
  if (!HTTP_DATE.test(text)) return 0;
  // The asctime format has no time zone, and means GMT.
  const retryAfterMs = Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text) - now;
  return retryAfterMs > 0 ? retryAfterMs : 0;
}

export function classifyResponse(
  { retry, health }: ContractFile,
  response: AttemptResponse,
  attemptCount: number,
  now: number,
): RetryDecision {
  const { status, retryAfter } = response;
  if (status !== null && status >= 200 && status < 300) return DELIVERED;

  const retryAfterMs =
    retry.honorRetryAfter && retryAfter !== null
      ? Math.min(parseRetryAfter(retryAfter, now), Math.max(0, ...retry.delays))
      : 0;
  // A status that HTTP does not define as a final response counts as a network error.
  const isFinalStatus = status !== null && status >= 300 && status < 600;
  const gone = isFinalStatus && includesStatus(health.goneStatuses, status);
  const throttledUntil =
    isFinalStatus && retryAfterMs > 0 && THROTTLING_STATUSES.has(status) ? now + retryAfterMs : null;
  if (isFinalStatus && !includesStatus(retry.statuses, status))
    return { outcome: 'rejected', gone, throttledUntil: throttledUntil };

  const delayMs = retry.delays[attemptCount - 1];
  if (delayMs === undefined) return { outcome: 'dead', gone, throttledUntil: throttledUntil };
  const jitteredDelayMs = Math.round(delayMs * (1 + retry.jitter * (2 * Math.random() - 1)));
  return {
    outcome: 'retry',
    retryAt: now + Math.max(jitteredDelayMs, retryAfterMs),
    gone,
    throttledUntil: throttledUntil,
  };
}
