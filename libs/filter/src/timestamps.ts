import { parseTime } from '#lib/envelope';
import { Duration, EvaluationError, isInt64, Timestamp } from './values.ts';

const NANOSECONDS_PER_MILLISECOND = 1_000_000n;
const NANOSECONDS_PER_SECOND = 1_000_000_000n;
/** CEL's timestamps cover the years 1 to 9999. */
const MIN_NANOSECONDS = -62_135_596_800n * NANOSECONDS_PER_SECOND;
const MAX_NANOSECONDS = 253_402_300_800n * NANOSECONDS_PER_SECOND - 1n;
const SUBMILLISECOND_DIGITS = /\.\d{3}(\d{1,6})/;

const INVALID_TIMESTAMP = new EvaluationError(
  'timestamp() requires an RFC 3339 date and time with an offset',
);
const TIMESTAMP_OUT_OF_RANGE = new EvaluationError('timestamp out of range');
const DURATION_OUT_OF_RANGE = new EvaluationError('duration out of range');

export function createTimestamp(nanoseconds: bigint): Timestamp | EvaluationError {
  const isInRange = nanoseconds >= MIN_NANOSECONDS && nanoseconds <= MAX_NANOSECONDS;
  return isInRange ? new Timestamp(nanoseconds) : TIMESTAMP_OUT_OF_RANGE;
}

export function createDuration(nanoseconds: bigint): Duration | EvaluationError {
  return isInt64(nanoseconds) ? new Duration(nanoseconds) : DURATION_OUT_OF_RANGE;
}

export function parseTimestamp(text: string): Timestamp | EvaluationError {
  const milliseconds = parseTime(text);
  if (milliseconds === null) return INVALID_TIMESTAMP;
  const remainder = Number(SUBMILLISECOND_DIGITS.exec(text)?.[1]!.padEnd(6, '0') ?? 0);
  return createTimestamp(BigInt(milliseconds) * NANOSECONDS_PER_MILLISECOND + BigInt(remainder));
}

export const fromEpochSeconds = (seconds: bigint) => createTimestamp(seconds * NANOSECONDS_PER_SECOND);

export function toEpochSeconds({ nanoseconds }: Timestamp): bigint {
  const seconds = nanoseconds / NANOSECONDS_PER_SECOND;
  return seconds * NANOSECONDS_PER_SECOND > nanoseconds ? seconds - 1n : seconds;
}

export function formatTimestamp(timestamp: Timestamp): string {
  const seconds = toEpochSeconds(timestamp);
  const digits = String(timestamp.nanoseconds - seconds * NANOSECONDS_PER_SECOND).padStart(9, '0');
  const dateTime = new Date(Number(seconds) * 1000).toISOString().slice(0, 19);
  return `${dateTime}${`.${digits}`.replace(/\.?0*$/, '')}Z`;
}
