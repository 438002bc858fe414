import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { CredentialsPage } from '../apps/credentials-page.tsx';
import { VersionsPage } from '../apps/versions-page.tsx';
import { CatalogPage } from '../catalog/catalog-page.tsx';
import { VerificationPage } from '../catalog/verification-page.tsx';
import { EditEndpointPage, NewEndpointPage } from '../endpoint-form/form-pages.tsx';
import { EndpointPage } from '../endpoints/endpoint-page.tsx';
import { EndpointsPage } from '../endpoints/endpoints-page.tsx';
import { useMessages } from '../i18n/locale.ts';
import { NotFound } from '../ui/page.tsx';
import { Tag } from '../ui/tag.tsx';
import { Layout } from './layout.tsx';
import { buildHref, type Path, usePath } from './location.ts';
import { type Scope, ScopeContext } from './scope.ts';

function renderRoute([section, id, subresource, subresourceId]: Path, { owner, role }: Scope): ReactNode {
  const canWrite = role !== 'viewer';
  switch (section) {
    case 'endpoints':
      if (id === undefined) return <EndpointsPage />;
      if (id === 'new') return canWrite ? <NewEndpointPage /> : <NotFound />;
      if (subresource === 'edit') return <EditEndpointPage key={id} id={id} />;
      return (
        <EndpointPage
          key={id}
          id={id}
          deliveryId={subresource === 'deliveries' ? subresourceId : undefined}
        />
      );
    case 'events':
      return <CatalogPage type={id} />;
    case 'signatures':
      return <VerificationPage />;
    case 'versions':
      return owner.kind === 'app' ? <VersionsPage /> : <NotFound />;
    case 'credentials':
      return owner.kind === 'app' ? <CredentialsPage /> : <NotFound />;
    default:
      return <NotFound />;
  }
}

/** The pages of one tenant or app. */
export function OwnerPages({ scope, controls }: { scope: Scope; controls?: ReactNode }) {
  const t = useMessages();
  const { contract, owner, role, basePath } = scope;
  const [section = 'endpoints', ...rest] = usePath().slice(basePath.length);
  const { endpoints, versions, credentials, events, signatures } = t.sections;
  return (
    <ScopeContext value={scope}>
      <Layout
        title={role === 'operator' ? 'Aviso' : contract.portal.title}
        breadcrumb={
          <>
            {role === 'operator' && (
              <>
                <Anchor href={buildHref(basePath.slice(0, -1))} truncate>
                  {contract.name}
                </Anchor>
                <Text c="dimmed" aria-hidden>
                  /
                </Text>
              </>
            )}
            <Text fw={500} truncate>
              {owner.name || owner.id}
            </Text>
            {role === 'viewer' && <Tag variant="neutral">{t.shell.readOnly}</Tag>}
          </>
        }
        controls={controls}
        sections={{ endpoints, ...(owner.kind === 'app' && { versions, credentials }), events, signatures }}
        basePath={basePath}
        activeSection={section}
      >
        {renderRoute([section, ...rest], scope)}
      </Layout>
    </ScopeContext>
  );
}
