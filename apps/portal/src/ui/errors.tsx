import { Button, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../api/connection.ts';
import type { Messages } from '../i18n/en.ts';
import { findTranslation, useMessages } from '../i18n/locale.ts';
import { Callout } from './callout.tsx';

/** Generic error codes, whose translation is followed by the API's `detail`. */
const CODES_WITH_DETAIL = new Set([
  'invalid_field',
  'invalid_filter',
  'invalid_headers',
  'invalid_tls',
  'invalid_data',
]);

export function describeError(t: Messages, error: Error, detail = error.message): string {
  if (!(error instanceof ApiError)) return t.common.offline;
  const translated = findTranslation(t.problems, error.code);
  if (translated === undefined) return detail;
  return CODES_WITH_DETAIL.has(error.code) ? `${translated}: ${detail}` : translated;
}

export function ErrorCallout({ error, action }: { error: Error | null; action?: ReactNode }) {
  const t = useMessages();
  if (!error) return null;
  return (
    <Callout variant="error" ariaRole="alert" action={action}>
      {describeError(t, error)}
    </Callout>
  );
}

interface QueryResultProps<Data> {
  query: UseQueryResult<Data>;
  /** Padding for the skeleton and the error, inside a panel with `noPadding`. */
  padding?: 'md';
  children: (data: Data) => ReactNode;
}

/** Renders a query's skeleton, error or data. After a 5xx or network error, stale data stays visible. */
export function QueryResult<Data>({
  query: { data, error, refetch },
  padding,
  children,
}: QueryResultProps<Data>) {
  const t = useMessages();
  const isClientError = error instanceof ApiError && error.status < 500;
  const retryButton = (
    <Button variant="default" size="xs" onClick={() => void refetch()}>
      {t.common.retry}
    </Button>
  );
  return (
    <>
      {error && (
        <Stack p={padding} pb="md">
          <ErrorCallout error={error} action={!isClientError && retryButton} />
        </Stack>
      )}
      {data !== undefined && !isClientError && children(data)}
      {data === undefined && !error && (
        <Stack component="output" aria-label={t.common.loading} aria-busy p={padding} gap="sm">
          {['45%', '90%', '70%'].map((width) => (
            <Skeleton key={width} h={16} w={width} />
          ))}
        </Stack>
      )}
    </>
  );
}
