import type { Schemas } from '#lib/client';
import { REFETCH_INTERVAL_MS, useEndpoint } from '../api/queries.ts';
import { Activity } from '../deliveries/activity.tsx';
import { DeliveryDrawer } from '../deliveries/delivery-drawer.tsx';
import { DeliveryLog } from '../deliveries/delivery-log.tsx';
import { useMessages } from '../i18n/locale.ts';
import { navigate } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { Page } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';
import { EndpointActions } from './endpoint-actions.tsx';
import { EndpointDetails } from './endpoint-details.tsx';
import { EndpointTag } from './endpoint-row.tsx';
import { HealthNotice } from './health-notice.tsx';

export function EndpointPage({ id, deliveryId }: { id: string; deliveryId: string | undefined }) {
  const t = useMessages();
  const { buildPath, canModify } = useScope();
  const query = useEndpoint(id, REFETCH_INTERVAL_MS);

  const renderPage = (endpoint: Schemas['Endpoint']) => (
    <Page
      title={endpoint.url}
      tag={<EndpointTag endpoint={endpoint} />}
      intro={endpoint.description}
      back={{ to: buildPath('endpoints'), label: t.sections.endpoints }}
      actions={canModify(endpoint) && <EndpointActions endpoint={endpoint} />}
    >
      <HealthNotice endpoint={endpoint} />
      <div className="columns">
        <Activity endpointId={id} />
        <EndpointDetails endpoint={endpoint} />
      </div>
      <DeliveryLog endpoint={endpoint} />
      {deliveryId && (
        <DeliveryDrawer
          id={deliveryId}
          endpoint={endpoint}
          onClose={() => navigate(buildPath('endpoints', id))}
        />
      )}
    </Page>
  );
  return <QueryResult query={query}>{renderPage}</QueryResult>;
}
