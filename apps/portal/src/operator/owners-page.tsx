import { TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconSearch, IconUsers } from '@tabler/icons-react';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { usePagination } from '../api/use-pagination.ts';
import { useMessages } from '../i18n/locale.ts';
import { EmptyPlaceholder, Page, Panel } from '../ui/page.tsx';
import { PaginatedTable, RowLink } from '../ui/table.tsx';
import { Tag } from '../ui/tag.tsx';
import { Time } from '../ui/time.tsx';

type Owner = Schemas['Tenant'] | Schemas['App'];

export function OwnersPage({
  contract,
  section,
}: {
  contract: Schemas['Contract'];
  section: 'tenants' | 'apps';
}) {
  const t = useMessages();
  const api = useApi();
  const [searchInput, setSearchInput] = useState('');
  const search = useDebouncedValue(searchInput.trim(), 250)[0] || undefined;
  const pagination = usePagination<Owner>([section, contract.name, search], (before) => {
    const params = { path: { contract: contract.name }, query: { search, before } };
    return section === 'apps'
      ? unwrapResponse(api.GET('/v1/contracts/{contract}/apps', { params }))
      : unwrapResponse(api.GET('/v1/contracts/{contract}/tenants', { params }));
  });
  const ownsEndpoints = section === 'apps' || contract.endpoints.owners.includes('tenant');

  const renderName = (owner: Owner) =>
    ownsEndpoints ? (
      <RowLink to={[contract.name, section, owner.id]}>{owner.name || owner.id}</RowLink>
    ) : (
      owner.name || owner.id
    );
  const renderStatus = (owner: Owner) => {
    if ('version' in owner) return owner.version > 0 ? `v${owner.version}` : t.versions.draft;
    return owner.entitled ? (
      <Tag variant="success">{t.operator.entitled}</Tag>
    ) : (
      <Tag variant="neutral">{t.operator.notEntitled}</Tag>
    );
  };
  return (
    <Page
      title={t.sections[section]}
      intro={ownsEndpoints ? t.operator.ownersIntro : t.operator.appsOwnEndpoints}
      actions={
        <TextInput
          type="search"
          w={280}
          maxLength={255}
          aria-label={t.operator.search}
          placeholder={t.operator.search}
          leftSection={<IconSearch size={16} />}
          value={searchInput}
          onChange={(event) => setSearchInput(event.currentTarget.value)}
        />
      }
    >
      <Panel noPadding>
        <PaginatedTable
          pagination={pagination}
          getRowKey={({ id }) => id}
          empty={
            search ? (
              <EmptyPlaceholder icon={<IconSearch />} title={t.operator.noMatch} />
            ) : (
              <EmptyPlaceholder
                icon={<IconUsers />}
                title={t.operator.noOwners[section]}
                text={t.operator.noOwnersHint}
              />
            )
          }
          columns={[
            { label: t.operator.name, renderCell: renderName },
            { label: 'ID', hiddenOnMobile: true, renderCell: ({ id }) => <code>{id}</code> },
            {
              label: section === 'apps' ? t.versions.version : 'Webhooks',
              width: 170,
              renderCell: renderStatus,
            },
            {
              label: t.common.created,
              width: 170,
              hiddenOnMobile: true,
              renderCell: ({ createdAt }) => <Time value={createdAt} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
