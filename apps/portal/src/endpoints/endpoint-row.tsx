// Table cells for an endpoint, shared by the owner's and the operator's pages.
import { Text } from '@mantine/core';
import type { Schemas } from '#lib/client';
import { useMessages } from '../i18n/locale.ts';
import type { Path } from '../shell/location.ts';
import { RowLink } from '../ui/table.tsx';
import { Tag } from '../ui/tag.tsx';

type Endpoint = Schemas['Endpoint'];

const VARIANTS = {
  active: 'success',
  failing: 'warning',
  manual: 'neutral',
  failures: 'error',
  gone: 'error',
  suspended: 'error',
} as const;

export function getEndpointState({ pausedReason, failingSince }: Endpoint) {
  const state = pausedReason ?? (failingSince === null ? 'active' : 'failing');
  return { state, variant: VARIANTS[state] } as const;
}

export function EndpointTag({ endpoint }: { endpoint: Endpoint }) {
  const { state, variant } = getEndpointState(endpoint);
  return <Tag variant={variant}>{useMessages().endpoints.states[state]}</Tag>;
}

export function EndpointLink({ url, to, note }: { url: string; to: Path; note: string | null }) {
  return (
    <>
      <RowLink to={to}>{url}</RowLink>
      {note && (
        <Text size="xs" c="dimmed" lineClamp={1}>
          {note}
        </Text>
      )}
    </>
  );
}
