import { SegmentedControl } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { SLOW_REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { usePagination } from '../api/use-pagination.ts';
import { EndpointLink, EndpointTag } from '../endpoints/endpoint-row.tsx';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { EmptyPlaceholder, Page, Panel } from '../ui/page.tsx';
import { PaginatedTable } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const STATES = ['unhealthy', 'failing', 'paused', 'active'] as const;
const PAGE_SIZE = 20;

function OwnedEndpoint({ endpoint: { id, url, contract, tenant, app } }: { endpoint: Schemas['Endpoint'] }) {
  const t = useMessages();
  const owner = app === null ? ['tenants', tenant!] : ['apps', app];
  return (
    <EndpointLink
      url={url}
      to={[contract, ...owner, 'endpoints', id]}
      note={`${app === null ? t.common.tenant : 'App'} ${owner[1]}`}
    />
  );
}

export function HealthPage({ contract }: { contract: string }) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const [state, setState] = useState<(typeof STATES)[number]>('unhealthy');
  const path = { contract };
  const endpoints = usePagination(
    ['endpoints', contract, state],
    (before) =>
      unwrapResponse(
        api.GET('/v1/contracts/{contract}/endpoints', {
          params: { path, query: { state, before, limit: PAGE_SIZE } },
        }),
      ),
    SLOW_REFETCH_INTERVAL_MS,
  );
  const backlogs = usePagination(
    ['backlogs', contract],
    (before) =>
      unwrapResponse(
        api.GET('/v1/contracts/{contract}/backlogs', {
          params: { path, query: { before, limit: PAGE_SIZE } },
        }),
      ),
    SLOW_REFETCH_INTERVAL_MS,
  );

  const stateSelector = (
    <SegmentedControl
      size="xs"
      aria-label={t.common.status}
      value={state}
      onChange={setState}
      data={STATES.map((value) => ({ value, label: t.operator.states[value] }))}
    />
  );
  return (
    <Page title={t.sections.health} intro={t.operator.healthIntro}>
      <Panel title={t.sections.endpoints} actions={stateSelector} noPadding>
        <PaginatedTable
          pagination={endpoints}
          getRowKey={({ id }) => id}
          empty={
            <EmptyPlaceholder
              icon={<IconCircleCheck />}
              title={state === 'unhealthy' ? t.operator.allHealthy : t.operator.noneInState}
            />
          }
          columns={[
            { label: 'URL', renderCell: (endpoint) => <OwnedEndpoint endpoint={endpoint} /> },
            {
              label: t.common.status,
              width: 170,
              renderCell: (endpoint) => <EndpointTag endpoint={endpoint} />,
            },
            {
              label: t.operator.consecutiveFailures,
              width: 170,
              hiddenOnMobile: true,
              renderCell: ({ consecutiveFailures }) => format.number(consecutiveFailures),
            },
            {
              label: t.deliveries.since,
              width: 170,
              hiddenOnMobile: true,
              renderCell: ({ pausedAt, failingSince, createdAt }) => (
                <Time value={pausedAt ?? failingSince ?? createdAt} />
              ),
            },
          ]}
        />
      </Panel>
      <Panel title={t.operator.backlogs} intro={t.operator.backlogsIntro} noPadding>
        <PaginatedTable
          pagination={backlogs}
          getRowKey={({ endpoint }) => endpoint.id}
          empty={<EmptyPlaceholder icon={<IconCircleCheck />} title={t.operator.noBacklogs} />}
          columns={[
            { label: 'URL', renderCell: ({ endpoint }) => <OwnedEndpoint endpoint={endpoint} /> },
            {
              label: t.common.status,
              width: 170,
              hiddenOnMobile: true,
              renderCell: ({ endpoint }) => <EndpointTag endpoint={endpoint} />,
            },
            { label: t.operator.queued, width: 170, renderCell: ({ queued }) => format.count(queued) },
            {
              label: t.operator.oldestDue,
              width: 170,
              hiddenOnMobile: true,
              renderCell: ({ oldestDueAt }) => <Time value={oldestDueAt} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
