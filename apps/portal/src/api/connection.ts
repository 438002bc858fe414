import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { type AvisoClient, createClient, type Schemas } from '#lib/client';
import { BASE_URL } from './base-url.ts';

type Problem = Schemas['Problem'];

export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: Problem['code'];
  readonly fields: NonNullable<Problem['errors']>;

  /** `problem` is missing when the error response comes from a proxy in front of the API. */
  constructor(
    readonly status: number,
    problem?: Partial<Problem>,
  ) {
    super(problem?.detail ?? `HTTP ${status}`);
    this.code = problem?.code ?? 'unavailable';
    this.fields = problem?.errors ?? [];
  }
}

export async function unwrapResponse<Data>(
  request: Promise<{ data?: Data; error?: Problem; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await request;
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Data;
}

const SESSION_ERROR_CODES = ['unauthorized', 'token_expired', 'not_entitled'] as const;
export const SESSION_QUERY_KEY = ['session'];

export function isSessionError(
  error: Error,
): error is ApiError & { code: (typeof SESSION_ERROR_CODES)[number] } {
  return error instanceof ApiError && SESSION_ERROR_CODES.some((code) => code === error.code);
}

export function createConnection(token: string): { api: AvisoClient; queryClient: QueryClient } {
  // Refetch the session to determine whether the credential itself was rejected.
  const onError = (error: Error) => {
    const session = queryClient.getQueryCache().find({ queryKey: SESSION_QUERY_KEY });
    if (isSessionError(error) && session?.state.status === 'success') session.fetch().catch(() => {});
  };
  const queryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      queries: {
        networkMode: 'always',
        retry: (failureCount, error) =>
          failureCount < 1 && !(error instanceof ApiError && error.status < 500),
      },
      // `gcTime: 0` evicts a response that contains a secret as soon as its dialog unmounts.
      mutations: { networkMode: 'always', gcTime: 0 },
    },
  });
  // Header values can't contain arbitrary characters. A key outside printable ASCII is invalid anyway.
  const key = token.replaceAll(/[^ -~]/g, '?');
  return { api: createClient({ url: BASE_URL, key }), queryClient };
}

export const ApiContext = createContext<AvisoClient>(null!);
export const useApi = (): AvisoClient => use(ApiContext);
