import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams, useEndpoint, useEndpointsRoute } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { NewSecretDialog } from '../endpoints/signing-secret.tsx';
import { useMessages } from '../i18n/locale.ts';
import { navigate } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { NotFound, Page } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';
import { EndpointForm } from './endpoint-form.tsx';
import { type FormValues, toRequestBody, toPatchBody } from './form-values.ts';

const FORM_WIDTH = 760;

export function NewEndpointPage() {
  const t = useMessages();
  const api = useApi();
  const { params, buildPath } = useScope();
  const route = useEndpointsRoute();
  const create = useApiMutation((values: FormValues) =>
    unwrapResponse(api.POST(route, { params, body: toRequestBody(values) })),
  );
  const created = create.data;
  const backPath = buildPath('endpoints');
  return (
    <Page title={t.endpoints.add} back={{ to: backPath, label: t.sections.endpoints }} maxWidth={FORM_WIDTH}>
      <EndpointForm submitLabel={t.form.create} cancelPath={backPath} mutation={create} />
      {created && (
        <NewSecretDialog
          title={t.form.created}
          response={created}
          onClose={() => navigate(buildPath('endpoints', created.id))}
        />
      )}
    </Page>
  );
}

export function EditEndpointPage({ id }: { id: string }) {
  const { canModify } = useScope();
  const query = useEndpoint(id, false);
  // The form reads its initial values once, so wait for a refetch instead of using cached data.
  const freshQuery = (query.isFetchedAfterMount ? query : { ...query, data: undefined }) as typeof query;
  return (
    <QueryResult query={freshQuery}>
      {(endpoint) => (canModify(endpoint) ? <EndpointEditor endpoint={endpoint} /> : <NotFound />)}
    </QueryResult>
  );
}

function EndpointEditor(props: { endpoint: Schemas['Endpoint'] }) {
  const t = useMessages();
  const api = useApi();
  const [endpoint] = useState(props.endpoint);
  const backPath = useScope().buildPath('endpoints', endpoint.id);
  const update = useApiMutation(
    (values: FormValues) =>
      unwrapResponse(
        api.PATCH('/v1/endpoints/{id}', {
          ...createIdParams(endpoint.id),
          body: toPatchBody(values, endpoint),
        }),
      ),
    { successMessage: t.form.saved, onSuccess: ({ secret }) => secret === undefined && navigate(backPath) },
  );
  const updated = update.data;
  return (
    <Page title={t.form.editTitle} back={{ to: backPath, label: endpoint.url }} maxWidth={FORM_WIDTH}>
      <EndpointForm endpoint={endpoint} submitLabel={t.form.save} cancelPath={backPath} mutation={update} />
      {updated?.secret && (
        <NewSecretDialog
          title={t.secrets.rotated}
          response={{ ...updated, secret: updated.secret }}
          onClose={() => navigate(backPath)}
        />
      )}
    </Page>
  );
}
