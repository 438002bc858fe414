import { Button, Text } from '@mantine/core';
import { IconPlus, IconWebhook } from '@tabler/icons-react';
import { useEndpoints } from '../api/queries.ts';
import { useMessages } from '../i18n/locale.ts';
import { buildHref } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { EmptyPlaceholder, Page, Panel } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';
import { DataTable } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { Subscriptions } from './endpoint-details.tsx';
import { EndpointLink, EndpointTag } from './endpoint-row.tsx';

export function EndpointsPage() {
  const t = useMessages();
  const { contract, canWrite, buildPath } = useScope();
  const query = useEndpoints();
  const { maxActive, maxTotal } = contract.endpoints;
  const totalCount = query.data?.length ?? 0;
  const activeCount = query.data?.filter(({ status }) => status === 'active').length ?? 0;
  const hasCapacity = activeCount < maxActive && totalCount < maxTotal;

  const addButton = canWrite && hasCapacity && (
    <Button
      component="a"
      href={buildHref(buildPath('endpoints', 'new'))}
      leftSection={<IconPlus size={16} />}
    >
      {t.endpoints.add}
    </Button>
  );
  return (
    <Page title={t.sections.endpoints} intro={t.endpoints.intro} actions={totalCount > 0 && addButton}>
      <Panel noPadding>
        <QueryResult query={query} padding="md">
          {(endpoints) =>
            endpoints.length === 0 ? (
              <EmptyPlaceholder
                icon={<IconWebhook />}
                title={t.endpoints.none}
                text={canWrite ? t.endpoints.noneHint : undefined}
                action={addButton}
              />
            ) : (
              <DataTable
                items={endpoints}
                getRowKey={({ id }) => id}
                columns={[
                  {
                    label: 'URL',
                    renderCell: ({ id, url, description }) => (
                      <EndpointLink url={url} to={buildPath('endpoints', id)} note={description} />
                    ),
                  },
                  {
                    label: t.common.status,
                    width: 160,
                    renderCell: (endpoint) => <EndpointTag endpoint={endpoint} />,
                  },
                  {
                    label: t.sections.events,
                    width: '34%',
                    hiddenOnMobile: true,
                    renderCell: (endpoint) => <Subscriptions endpoint={endpoint} max={2} />,
                  },
                  {
                    label: t.common.created,
                    width: 150,
                    hiddenOnMobile: true,
                    renderCell: ({ createdAt }) => <Time value={createdAt} />,
                  },
                ]}
              />
            )
          }
        </QueryResult>
      </Panel>
      {totalCount > 0 && maxTotal > 1 && (
        <Text size="sm" c="dimmed" mt={-8}>
          {t.endpoints.usage(activeCount, maxActive)} {canWrite && !hasCapacity && t.problems.endpoint_limit}
        </Text>
      )}
    </Page>
  );
}
