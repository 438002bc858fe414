import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams, SLOW_REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { describeOutcome } from '../deliveries/outcome.tsx';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { Callout } from '../ui/callout.tsx';
import { getEndpointState } from './endpoint-row.tsx';

type Props = { endpoint: Schemas['Endpoint'] };

/** Describes the contract's `health.whilePaused` policy for new events. */
export function usePausePolicyMessage(): string {
  const t = useMessages();
  const format = useFormats();
  const { whilePaused, holdForMs } = useScope().contract.health;
  return whilePaused === 'hold' ? t.health.eventsHeld(format.duration(holdForMs)) : t.health.eventsDiscarded;
}

export function ResumePreview({ endpoint: { id } }: Props) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const { data } = useQuery({
    queryKey: ['summary', id, 'pending-counts'],
    queryFn: () => unwrapResponse(api.GET('/v1/endpoints/{id}/owed', createIdParams(id))),
    refetchInterval: SLOW_REFETCH_INTERVAL_MS,
  });
  if (!data) return null;
  const parts = [
    data.queued.count > 0 && t.health.heldCount(format.count(data.queued)),
    data.dead.count > 0 && t.health.deadCount(format.count(data.dead)),
  ].filter((part) => part !== false);
  return <Text fw={550}>{parts.length > 0 ? t.health.resumeSends(parts) : t.health.resumeSendsNothing}</Text>;
}

function useLatestError({ id, failingSince }: Schemas['Endpoint']) {
  const api = useApi();
  const { data } = useQuery({
    queryKey: ['summary', id, 'latest-error'],
    queryFn: () =>
      unwrapResponse(
        api.GET('/v1/endpoints/{id}/deliveries', { params: { path: { id }, query: { limit: 50 } } }),
      ),
    enabled: failingSince !== null,
    refetchInterval: SLOW_REFETCH_INTERVAL_MS,
  });
  return failingSince === null ? undefined : data?.items.find(({ errorCode }) => errorCode !== null);
}

/** Shows the cause, start time and consequence of a failing or paused state. */
export function HealthNotice({ endpoint }: Props) {
  const t = useMessages();
  const format = useFormats();
  const { maxFailingForMs, maxConsecutiveFailures } = useScope().contract.health;
  const pausePolicyMessage = usePausePolicyMessage();
  const latestFailure = useLatestError(endpoint);
  const { state, variant } = getEndpointState(endpoint);
  if (state === 'active') return null;

  const { pausedAt, failingSince, consecutiveFailures } = endpoint;
  const causes = [
    state !== 'failing' && state !== 'failures' && t.health.reasons[state],
    state === 'failures' && failingSince && t.health.noSuccessSince(format.minute(failingSince)),
    consecutiveFailures > 0 && t.health.consecutiveFailures(consecutiveFailures),
    latestFailure && t.health.latestError(describeOutcome(t, latestFailure)),
  ].filter(Boolean);

  if (state !== 'failing') {
    return (
      <Callout variant={variant} title={t.health.since[state](format.minute(pausedAt!))}>
        <Text>{[...causes, pausePolicyMessage].join(' ')}</Text>
        <ResumePreview endpoint={endpoint} />
      </Callout>
    );
  }
  const limits = [
    maxFailingForMs !== null && t.health.atTime(format.minute(Date.parse(failingSince!) + maxFailingForMs)),
    maxConsecutiveFailures !== null && t.health.atCount(maxConsecutiveFailures),
  ].filter((limit) => limit !== false);
  return (
    <Callout variant={variant} title={t.health.since.failing(format.minute(failingSince!))}>
      <Text>{[...causes, limits.length > 0 ? t.health.willPause(limits) : ''].join(' ')}</Text>
    </Callout>
  );
}
