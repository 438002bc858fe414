import { Anchor } from '@mantine/core';
import type { Schemas } from '#lib/client';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { buildHref } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { Copyable } from '../ui/copy.tsx';
import { DescriptionList, Panel } from '../ui/page.tsx';
import { CodeList } from '../ui/tag.tsx';
import { Time } from '../ui/time.tsx';
import { SigningSecret } from './signing-secret.tsx';

type Props = { endpoint: Schemas['Endpoint'] };

export function Subscriptions({ endpoint: { app, eventTypes }, max }: Props & { max?: number }) {
  const t = useMessages();
  if (app !== null) return t.endpoints.versionEvents;
  return eventTypes === null ? t.endpoints.allEvents : <CodeList names={eventTypes} max={max} />;
}

export function EndpointDetails({ endpoint }: Props) {
  const t = useMessages();
  const format = useFormats();
  const { hasFeature, buildPath } = useScope();
  const { id, app, publicKey, rateLimit, filter, headerNames } = endpoint;
  const credentials = [
    endpoint.hasUrlCredentials && t.form.urlCredentials,
    endpoint.authType && t.form.auth,
    endpoint.hasClientCertificate && t.form.cert,
    endpoint.hasPrivateCa && t.form.ca,
  ].filter(Boolean);
  const events = <Subscriptions endpoint={endpoint} max={12} />;

  return (
    <Panel title={t.endpoints.details}>
      <DescriptionList
        labelWidth={116}
        items={[
          ['ID', <Copyable key="id" value={id} name="ID" />],
          [
            t.sections.events,
            app === null ? (
              events
            ) : (
              <Anchor inherit href={buildHref(buildPath('versions'))}>
                {events}
              </Anchor>
            ),
          ],
          [t.form.filter, filter && <code>{filter}</code>],
          [t.secrets.signing, <SigningSecret key="secret" endpoint={endpoint} />],
          [t.secrets.publicKey, publicKey && <Copyable value={publicKey} name={t.secrets.publicKey} />],
          [
            t.endpoints.concurrency,
            hasFeature('maxConcurrency') &&
              !endpoint.ordered &&
              t.endpoints.concurrencyLimit(endpoint.maxConcurrency),
          ],
          [t.endpoints.order, endpoint.ordered && t.endpoints.inOrder],
          [t.endpoints.rateLimit, rateLimit !== null && t.endpoints.perSecond(format.number(rateLimit))],
          [t.form.headers, headerNames.length > 0 && <CodeList names={headerNames} />],
          [t.form.security, credentials.length > 0 && credentials.join(', ')],
          [t.common.created, <Time key="created" value={endpoint.createdAt} />],
        ]}
      />
    </Panel>
  );
}
