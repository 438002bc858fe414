import { use } from 'react';
import type { Schemas } from '#lib/client';
import { type Locale, LocaleContext } from './locale.ts';

export const DAY_MS = 86_400_000;

const DAY_OPTIONS = { month: 'short', day: 'numeric' } as const;
const MINUTE_OPTIONS = { hour: 'numeric', minute: '2-digit' } as const;

function splitDuration(totalMs: number) {
  const countUnits = (unitMs: number, modulus = Infinity) => Math.floor(totalMs / unitMs) % modulus;
  return {
    days: countUnits(DAY_MS),
    hours: countUnits(3_600_000, 24),
    minutes: countUnits(60_000, 60),
    seconds: countUnits(1000, 60),
    milliseconds: countUnits(1, 1000),
  };
}

function createFormats(locale: Locale) {
  // The browser's region determines conventions such as the 12-hour clock.
  const regionalLocale = navigator.languages.find((tag) => tag.startsWith(`${locale}-`)) ?? locale;
  const createDateFormatter = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(regionalLocale, options);
    return (timestamp: string | number) => format.format(new Date(timestamp));
  };
  const createDurationFormatter = (style: 'long' | 'short') => (milliseconds: number) =>
    new Intl.DurationFormat(regionalLocale, { style }).format(splitDuration(milliseconds));
  const numberFormat = new Intl.NumberFormat(regionalLocale);
  const formatNumber = (value: number) => numberFormat.format(value);
  return {
    day: createDateFormatter(DAY_OPTIONS),
    hour: createDateFormatter(MINUTE_OPTIONS),
    minute: createDateFormatter({ ...DAY_OPTIONS, ...MINUTE_OPTIONS }),
    second: createDateFormatter({ ...DAY_OPTIONS, ...MINUTE_OPTIONS, second: '2-digit' }),
    full: createDateFormatter({ dateStyle: 'long', timeStyle: 'long' }),
    duration: createDurationFormatter('long'),
    shortDuration: createDurationFormatter('short'),
    number: formatNumber,
    milliseconds: (value: number) => `${formatNumber(value)} ms`,
    count: ({ count, capped }: Schemas['CappedCount']) => formatNumber(count) + (capped ? '+' : ''),
  };
}

export type Formats = ReturnType<typeof createFormats>;

const formatsByLocale: Partial<Record<Locale, Formats>> = {};
const getFormats = (locale: Locale) => (formatsByLocale[locale] ??= createFormats(locale));

export const useFormats = (): Formats => getFormats(use(LocaleContext));
