import { ActionIcon, NativeSelect } from '@mantine/core';
import { IconLogout } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { useMessages } from '../i18n/locale.ts';
import { Layout } from '../shell/layout.tsx';
import { navigate, signOut, usePath } from '../shell/location.ts';
import { OwnerPages } from '../shell/owner-pages.tsx';
import { PreferencesProvider } from '../shell/preferences.tsx';
import { NotFound } from '../ui/page.tsx';
import { HealthPage } from './health-page.tsx';
import { OwnersPage } from './owners-page.tsx';
import { RejectedPage } from './rejected-page.tsx';

type Contract = Schemas['Contract'];

/** Routes `contract/section`, and an owner's pages under `contract/tenants/id` or `contract/apps/id`. */
export function OperatorPages({ contracts }: { contracts: Contract[] }) {
  const [name = contracts[0]!.name, section = 'health', ownerId] = usePath();
  const contract = contracts.find((candidate) => candidate.name === name);
  return (
    <PreferencesProvider color={contract?.portal.color}>
      {contract && ownerId !== undefined && (section === 'tenants' || section === 'apps') ? (
        <OperatorOwnerPages
          key={`${name}/${section}/${ownerId}`}
          contract={contract}
          section={section}
          id={ownerId}
        />
      ) : (
        <ContractPages
          contracts={contracts}
          contract={contract ?? contracts[0]!}
          section={contract ? section : ''}
        />
      )}
    </PreferencesProvider>
  );
}

function SignOutButton() {
  const label = useMessages().operator.signOut;
  return (
    <ActionIcon variant="default" size={30} aria-label={label} title={label} onClick={signOut}>
      <IconLogout size={16} />
    </ActionIcon>
  );
}

function OperatorOwnerPages({
  contract,
  section,
  id,
}: {
  contract: Contract;
  section: 'tenants' | 'apps';
  id: string;
}) {
  const api = useApi();
  const params = { path: { contract: contract.name, tenant: id, app: id } };
  const { data: name = null } = useQuery({
    queryKey: ['owner-name', section, params],
    queryFn: async () => {
      const owner = await (section === 'apps'
        ? unwrapResponse(api.GET('/v1/contracts/{contract}/apps/{app}', { params }))
        : unwrapResponse(api.GET('/v1/contracts/{contract}/tenants/{tenant}', { params })));
      return owner.name;
    },
  });
  const owner = { kind: section === 'apps' ? 'app' : 'tenant', id, name } as const;
  return (
    <OwnerPages
      scope={{ contract, owner, role: 'operator', basePath: [contract.name, section, id] }}
      controls={<SignOutButton />}
    />
  );
}

function ContractPages({
  contracts,
  contract,
  section,
}: {
  contracts: Contract[];
  contract: Contract;
  section: string;
}) {
  const t = useMessages();
  const { health, tenants, apps, rejected } = t.sections;
  const hasApps = ({ endpoints }: Contract) => endpoints.owners.includes('app');
  const pages: Record<string, ReactNode> = {
    health: <HealthPage key={contract.name} contract={contract.name} />,
    tenants: <OwnersPage key={`${contract.name}/tenants`} contract={contract} section="tenants" />,
    apps: hasApps(contract) && (
      <OwnersPage key={`${contract.name}/apps`} contract={contract} section="apps" />
    ),
    rejected: <RejectedPage key={contract.name} contract={contract.name} />,
  };
  const selectContract = (selected: Contract) =>
    navigate([selected.name, !section || (section === 'apps' && !hasApps(selected)) ? 'health' : section]);
  return (
    <Layout
      title="Aviso"
      breadcrumb={
        <NativeSelect
          size="xs"
          aria-label={t.operator.contract}
          data={contracts.map(({ name }) => name)}
          value={contract.name}
          onChange={(event) => selectContract(contracts[event.currentTarget.selectedIndex]!)}
        />
      }
      controls={<SignOutButton />}
      sections={{ health, tenants, ...(hasApps(contract) && { apps }), rejected }}
      basePath={[contract.name]}
      activeSection={section}
    >
      {(Object.hasOwn(pages, section) && pages[section]) || <NotFound />}
    </Layout>
  );
}
