// Queries shared by several pages.
import { useQuery } from '@tanstack/react-query';
import { useScope } from '../shell/scope.ts';
import { unwrapResponse, useApi } from './connection.ts';

export const REFETCH_INTERVAL_MS = 3000;
export const SLOW_REFETCH_INTERVAL_MS = 15_000;

export const createIdParams = (id: string) => ({ params: { path: { id } } });

export function useEndpointsRoute() {
  return useScope().owner.kind === 'app'
    ? ('/v1/contracts/{contract}/apps/{app}/endpoints' as const)
    : ('/v1/contracts/{contract}/tenants/{tenant}/endpoints' as const);
}

/** Fetches every page of the owner's endpoints. The contract's `maxTotal` bounds their count. */
export function useEndpoints() {
  const api = useApi();
  const { params } = useScope();
  const route = useEndpointsRoute();
  const fetchPage = (before?: string) =>
    unwrapResponse(api.GET(route, { params: { ...params, query: { limit: 1000, before } } }));
  return useQuery({
    queryKey: [route, params],
    queryFn: async () => {
      const pages = [await fetchPage()];
      for (let next; (next = pages.at(-1)!.next);) pages.push(await fetchPage(next));
      return pages.flatMap(({ items }) => items);
    },
    refetchInterval: SLOW_REFETCH_INTERVAL_MS,
  });
}

export function useEndpoint(id: string, refetchIntervalMs: number | false) {
  const api = useApi();
  return useQuery({
    queryKey: ['endpoint', id],
    queryFn: () => unwrapResponse(api.GET('/v1/endpoints/{id}', createIdParams(id))),
    refetchInterval: ({ state }) => state.data !== undefined && refetchIntervalMs,
  });
}

export function useEventTypes() {
  const api = useApi();
  const { contract, params } = useScope();
  return useQuery({
    queryKey: ['event-types', contract.name],
    queryFn: async () =>
      (await unwrapResponse(api.GET('/v1/contracts/{contract}/event-types', { params }))).items,
    staleTime: 'static',
  });
}
