import { TextInput } from '@mantine/core';
import { useMessages } from '../i18n/locale.ts';

/** `datetime-local` values: local time with minute precision. An empty string means unbounded. */
export const EMPTY_PERIOD = { since: '', until: '' };
type Period = typeof EMPTY_PERIOD;

export function toLocalMinute(timestamp: number): string {
  return new Date(timestamp - new Date(timestamp).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** `until` includes its entire minute. */
export function toPeriodQuery({ since, until }: Period) {
  const toIso = (local: string, offsetMs: number) =>
    local ? new Date(Date.parse(local) + offsetMs).toISOString() : undefined;
  return { since: toIso(since, 0), until: toIso(until, 59_999) };
}

export function PeriodFields({
  period,
  onChange,
  size,
}: {
  period: Period;
  onChange: (period: Period) => void;
  size?: 'xs';
}) {
  const t = useMessages();
  return (['since', 'until'] as const).map((bound) => (
    <TextInput
      key={bound}
      type="datetime-local"
      // Without `max`, the input accepts six-digit years.
      max="9999-01-01T00:00"
      size={size}
      flex="1 1 180px"
      label={t.deliveries[bound]}
      value={period[bound]}
      onChange={({ currentTarget }) => onChange({ ...period, [bound]: currentTarget.value })}
    />
  ));
}
