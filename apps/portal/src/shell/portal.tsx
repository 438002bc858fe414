import { Center, Loader } from '@mantine/core';
import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  ApiContext,
  createConnection,
  isSessionError,
  SESSION_QUERY_KEY,
  unwrapResponse,
  useApi,
} from '../api/connection.ts';
import { useMessages } from '../i18n/locale.ts';
import { OperatorPages } from '../operator/operator-pages.tsx';
import { SessionErrorPage, SignInPage } from './sign-in-page.tsx';
import { useSession } from './location.ts';
import { OwnerPages } from './owner-pages.tsx';
import { PreferencesProvider } from './preferences.tsx';

/** The root component. Renders the sign-in page, an owner's pages or the operator's, by credential. */
export function Portal() {
  const { token } = useSession();
  if (token !== null) return <ConnectionProvider key={token} token={token} />;
  return (
    <PreferencesProvider>
      <SignInPage />
    </PreferencesProvider>
  );
}

/** Each token has its own query cache, so cached data never leaks from one owner to another. */
function ConnectionProvider({ token }: { token: string }) {
  const [{ api, queryClient }] = useState(() => createConnection(token));
  return (
    <QueryClientProvider client={queryClient}>
      <ApiContext value={api}>
        <SessionPages />
      </ApiContext>
    </QueryClientProvider>
  );
}

function SessionPages() {
  const api = useApi();
  const { data, error, refetch } = useQuery({
    queryKey: SESSION_QUERY_KEY,
    queryFn: async () => {
      const [session, { items }] = await Promise.all([
        unwrapResponse(api.GET('/v1/session')),
        unwrapResponse(api.GET('/v1/contracts')),
      ]);
      return { session, contracts: items };
    },
    staleTime: 'static',
  });

  if (error && (!data || isSessionError(error))) {
    return (
      <PreferencesProvider locale={data && 'locale' in data.session ? data.session.locale : undefined}>
        <SessionErrorPage error={error} onRetry={() => void refetch()} />
      </PreferencesProvider>
    );
  }
  if (!data) {
    return (
      <PreferencesProvider>
        <LoadingPage />
      </PreferencesProvider>
    );
  }

  const { session, contracts } = data;
  if (session.role === 'operator') return <OperatorPages contracts={contracts} />;
  const contract = contracts.find(({ name }) => name === session.contract)!;
  const kind = session.app === null ? 'tenant' : 'app';
  const owner = { kind, id: session.app ?? session.tenant!, name: session.name } as const;
  return (
    <PreferencesProvider locale={session.locale} color={contract.portal.color}>
      <OwnerPages scope={{ contract, owner, role: session.role, basePath: [] }} />
    </PreferencesProvider>
  );
}

function LoadingPage() {
  return (
    <Center component="output" h="100dvh" aria-label={useMessages().common.loading}>
      <Loader color="gray" size="sm" />
    </Center>
  );
}
