import { Group } from '@mantine/core';
import { IconVersions } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { usePagination } from '../api/use-pagination.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { EmptyPlaceholder, Page, Panel } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';
import { PaginatedTable } from '../ui/table.tsx';
import { CodeList, Tag } from '../ui/tag.tsx';
import { Time } from '../ui/time.tsx';
import { DraftPanel } from './draft-panel.tsx';

export function VersionsPage() {
  const t = useMessages();
  const api = useApi();
  const { params } = useScope();
  const fetchVersions = (query: { limit: number; before?: string }) =>
    unwrapResponse(api.GET('/v1/contracts/{contract}/apps/{app}/versions', { params: { ...params, query } }));
  const pagination = usePagination(['versions', params], (before) => fetchVersions({ limit: 10, before }));
  const draftQuery = useQuery({
    queryKey: ['draft', params],
    queryFn: async () => {
      const [draft, { items }] = await Promise.all([
        unwrapResponse(api.GET('/v1/contracts/{contract}/apps/{app}/draft', { params })),
        fetchVersions({ limit: 1 }),
      ]);
      return { draft, published: items[0] };
    },
  });

  return (
    <Page title={t.sections.versions} intro={t.versions.intro}>
      <QueryResult query={draftQuery}>
        {({ draft, published }) => <DraftPanel saved={draft} published={published} />}
      </QueryResult>
      <Panel title={t.versions.history} noPadding>
        <PaginatedTable
          pagination={pagination}
          getRowKey={({ version }) => version}
          empty={
            <EmptyPlaceholder icon={<IconVersions />} title={t.versions.none} text={t.versions.noneHint} />
          }
          columns={[
            {
              label: t.versions.version,
              width: 130,
              renderCell: ({ version }) => (
                <Group gap="xs">
                  v{version}{' '}
                  {version === draftQuery.data?.published?.version && (
                    <Tag variant="success">{t.versions.current}</Tag>
                  )}
                </Group>
              ),
            },
            { label: t.sections.events, renderCell: ({ eventTypes }) => <CodeList names={eventTypes} /> },
            {
              label: t.versions.scopes,
              hiddenOnMobile: true,
              renderCell: ({ scopes }) => <CodeList names={scopes} />,
            },
            {
              label: t.versions.publishedAt,
              width: 150,
              hiddenOnMobile: true,
              renderCell: ({ publishedAt }) => <Time value={publishedAt} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
