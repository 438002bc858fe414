import { useFormats } from '../i18n/format.ts';

export function Time({ value, precision = 'minute' }: { value: string; precision?: 'minute' | 'second' }) {
  const format = useFormats();
  return (
    <time dateTime={value} title={format.full(value)}>
      {format[precision](value)}
    </time>
  );
}
