// RFC 3339, and the offsets that Java (+0200) and PostgreSQL (+02) print.
const DATE_TIME =
  /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?:Z|([+-])(\d\d)(?::?(\d\d))?)$/i;
const MINUTE_MS = 60_000;
// Date.UTC interprets the years 0 to 99 as 1900 to 1999. The calendar repeats every 400 years.
const CYCLE_YEARS = 400;
const CYCLE_MS = 146_097 * 86_400_000;
const MIN_TIME = Date.parse('0000-01-01T00:00:00.000Z');
const MAX_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** Whether the instant is within the range of RFC 3339, whose years have four digits. */
export const isRfc3339Range = (time: number): boolean => time >= MIN_TIME && time <= MAX_TIME;

/** Returns epoch milliseconds, or null. Date.parse would accept 30 February and assume a missing time zone. */
export function parseTime(text: string): number | null {
  const groups = DATE_TIME.exec(text);
  if (groups === null) return null;
  const year = Number(groups[1]) + CYCLE_YEARS;
  const month = Number(groups[2]);
  const day = Number(groups[3]);
  const hour = Number(groups[4]);
  const minute = Number(groups[5]);
  const second = Number(groups[6]);
  const millisecond = groups[7] === undefined ? 0 : Number(groups[7].slice(0, 3).padEnd(3, '0'));
  const offsetHours = Number(groups[9] ?? 0);
  const offsetMinutes = Number(groups[10] ?? 0);

  if (month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 60) return null;
  if (day > 28 && Date.UTC(year, month - 1, day) >= Date.UTC(year, month, 1)) return null;
  if (offsetHours > 23 || offsetMinutes > 59) return null;

  const offset = (groups[8] === '-' ? -1 : 1) * (offsetHours * 60 + offsetMinutes) * MINUTE_MS;
  const time = Date.UTC(year, month - 1, day, hour, minute, second, millisecond) - CYCLE_MS - offset;
  return isRfc3339Range(time) ? time : null;
}
