import { Switch, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconHistory, IconInbox, IconSearch } from '@tabler/icons-react';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { usePagination } from '../api/use-pagination.ts';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { EmptyPlaceholder, Panel } from '../ui/page.tsx';
import { PaginatedTable, RowLink } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { LogFilters, EMPTY_FILTERS, toFilterQuery } from './log-filters.tsx';
import { describeOutcome, StatusTag } from './outcome.tsx';
import { ReplayDialog } from './replay-dialog.tsx';

export function DeliveryLog({ endpoint }: { endpoint: Schemas['Endpoint'] }) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const { contract, canModify, buildPath } = useScope();
  const { id } = endpoint;
  const [isLive, setLive] = useState(true);
  const [filters, setFilters] = useState(EMPTY_FILTERS);
  const query = toFilterQuery(useDebouncedValue(filters, 250)[0]);
  const pagination = usePagination(
    ['deliveries', id, query],
    (before) =>
      unwrapResponse(
        api.GET('/v1/endpoints/{id}/deliveries', { params: { path: { id }, query: { ...query, before } } }),
      ),
    isLive && REFETCH_INTERVAL_MS,
  );

  // Refetch the summary queries when the rows change, so that the counts match the log.
  const queryClient = useQueryClient();
  const currentPage = pagination.query.data;
  useEffect(() => {
    if (currentPage) void queryClient.invalidateQueries({ queryKey: ['summary', id] });
  }, [queryClient, id, currentPage]);

  const describeResult = (delivery: Schemas['Delivery']) =>
    delivery.reason ? t.discardReasons[delivery.reason] : describeOutcome(t, delivery);
  const actions = (
    <>
      <Switch
        size="xs"
        label={t.deliveries.live}
        checked={isLive}
        onChange={(event) => setLive(event.currentTarget.checked)}
      />
      {canModify(endpoint) && (
        <DialogButton
          size="xs"
          leftSection={<IconHistory size={14} />}
          renderDialog={(close) => <ReplayDialog endpoint={endpoint} onClose={close} />}
        >
          {t.replay.open}
        </DialogButton>
      )}
    </>
  );
  return (
    <Panel title={t.deliveries.title} actions={actions} noPadding>
      <LogFilters filters={filters} onChange={setFilters} />
      <PaginatedTable
        pagination={pagination}
        getRowKey={(delivery) => delivery.id}
        empty={
          Object.values(query).some(Boolean) ? (
            <EmptyPlaceholder icon={<IconSearch />} title={t.deliveries.noMatch} />
          ) : (
            <EmptyPlaceholder
              icon={<IconInbox />}
              title={t.deliveries.none}
              text={t.deliveries.noneHint(format.duration(contract.log.retentionMs))}
            />
          )
        }
        columns={[
          { label: t.common.status, width: 120, renderCell: ({ status }) => <StatusTag status={status} /> },
          {
            label: t.deliveries.event,
            renderCell: (delivery) => (
              <>
                <RowLink to={buildPath('endpoints', id, 'deliveries', delivery.id)}>
                  <code>{delivery.type}</code>
                </RowLink>
                <Text size="xs" c="dimmed" hiddenFrom="sm">
                  {describeResult(delivery)} · {format.second(delivery.createdAt)}
                </Text>
              </>
            ),
          },
          endpoint.app !== null && {
            label: t.common.tenant,
            hiddenOnMobile: true,
            renderCell: ({ tenant }) => tenant,
          },
          { label: t.deliveries.result, hiddenOnMobile: true, renderCell: describeResult },
          {
            label: t.deliveries.attempts,
            width: 90,
            hiddenOnMobile: true,
            renderCell: ({ attemptCount }) => attemptCount,
          },
          {
            label: t.deliveries.nextAttempt,
            width: 180,
            hiddenOnMobile: true,
            renderCell: ({ nextAttemptAt }) =>
              nextAttemptAt && <Time value={nextAttemptAt} precision="second" />,
          },
          {
            label: t.deliveries.created,
            width: 180,
            hiddenOnMobile: true,
            renderCell: ({ createdAt }) => <Time value={createdAt} precision="second" />,
          },
        ]}
      />
    </Panel>
  );
}
