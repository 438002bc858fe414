import { Button, Group, Text } from '@mantine/core';
import { IconCircleCheck, IconRefresh } from '@tabler/icons-react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { usePagination } from '../api/use-pagination.ts';
import { findTranslation, useMessages } from '../i18n/locale.ts';
import { EmptyPlaceholder, Page, Panel } from '../ui/page.tsx';
import { ErrorCallout } from '../ui/errors.tsx';
import { PaginatedTable } from '../ui/table.tsx';
import { Tag } from '../ui/tag.tsx';
import { Time } from '../ui/time.tsx';

const formatPosition = ({ topic, partition, offset, lastOffset }: Schemas['RejectedEvent']) =>
  `${topic} / ${partition} / ${lastOffset > offset ? `${offset}–${lastOffset}` : offset}`;

export function RejectedPage({ contract }: { contract: string }) {
  const t = useMessages();
  const api = useApi();
  const path = { contract };
  const pagination = usePagination(
    ['rejected', contract],
    (before) =>
      unwrapResponse(
        api.GET('/v1/contracts/{contract}/rejected-events', { params: { path, query: { before } } }),
      ),
    REFETCH_INTERVAL_MS,
  );
  const retry = useApiMutation(
    () => unwrapResponse(api.POST('/v1/contracts/{contract}/rejected-events/retry', { params: { path } })),
    { successMessage: t.rejected.retrying },
  );

  const renderCause = ({ code, reason, retryRequested }: Schemas['RejectedEvent']) => (
    <>
      <Group gap="xs" fw={500}>
        {findTranslation(t.rejected.codes, code) ?? code}{' '}
        {retryRequested && <Tag variant="info">{t.rejected.queued}</Tag>}
      </Group>
      <Text size="xs" c="dimmed" lang="en">
        {reason}
      </Text>
    </>
  );
  return (
    <Page
      title={t.sections.rejected}
      intro={t.rejected.intro}
      actions={
        Boolean(pagination.query.data?.items.length) && (
          <Button variant="default" leftSection={<IconRefresh size={16} />} onClick={() => retry.mutate()}>
            {t.rejected.retry}
          </Button>
        )
      }
    >
      <ErrorCallout error={retry.error} />
      <Panel noPadding>
        <PaginatedTable
          pagination={pagination}
          getRowKey={formatPosition}
          empty={<EmptyPlaceholder icon={<IconCircleCheck />} title={t.rejected.none} />}
          columns={[
            { label: t.rejected.cause, renderCell: renderCause },
            { label: t.rejected.position, renderCell: (record) => <code>{formatPosition(record)}</code> },
            {
              label: t.rejected.rejectedAt,
              width: 180,
              hiddenOnMobile: true,
              renderCell: ({ rejectedAt }) => <Time value={rejectedAt} precision="second" />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
