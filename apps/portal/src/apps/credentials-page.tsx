import { Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { BASE_URL } from '../api/base-url.ts';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { useEndpoints } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { SECRET_MASK, SigningSecret } from '../endpoints/signing-secret.tsx';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { Copyable, SecretDialog } from '../ui/copy.tsx';
import { ConfirmDialog, DialogButton } from '../ui/dialog.tsx';
import { DescriptionList, Page, Panel } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';

export function CredentialsPage() {
  const t = useMessages();
  const api = useApi();
  const { contract, canWrite, params } = useScope();
  const endpoints = useEndpoints();
  const credentials = useQuery({
    queryKey: ['credentials', params],
    queryFn: () => unwrapResponse(api.GET('/v1/contracts/{contract}/apps/{app}/credentials', { params })),
  });
  const labels = t.form.oauth;

  const clientSecret = (
    <Group gap="4px 10px">
      <code>{SECRET_MASK}</code>
      {canWrite && (
        <DialogButton
          size="compact-xs"
          renderDialog={(close) => <RotateClientSecretDialog onClose={close} />}
        >
          {t.credentials.replace}
        </DialogButton>
      )}
    </Group>
  );
  return (
    <Page title={t.sections.credentials} intro={t.credentials.intro} maxWidth={760}>
      <Panel title={t.credentials.client} intro={t.credentials.clientHint}>
        <QueryResult query={credentials}>
          {({ clientId }) => (
            <DescriptionList
              items={[
                [labels.clientId, <Copyable key="id" value={clientId} name={labels.clientId} />],
                [labels.clientSecret, clientSecret],
              ]}
            />
          )}
        </QueryResult>
        {contract.appApi && (
          <CodeBlock
            label={t.credentials.example}
            code={`curl -u "$CLIENT_ID:$CLIENT_SECRET" ${BASE_URL}/plataforma/v1/webhook`}
          />
        )}
      </Panel>
      <Panel title={t.credentials.webhook} intro={t.secrets.purpose}>
        <QueryResult query={endpoints}>
          {(items) =>
            items.length === 0 ? (
              <Text c="dimmed">{t.credentials.noEndpoint}</Text>
            ) : (
              items.map((endpoint) => (
                <DescriptionList
                  key={endpoint.id}
                  items={[
                    ['URL', endpoint.url],
                    [t.secrets.signing, <SigningSecret key="secret" endpoint={endpoint} />],
                  ]}
                />
              ))
            )
          }
        </QueryResult>
      </Panel>
    </Page>
  );
}

function RotateClientSecretDialog({ onClose }: { onClose: () => void }) {
  const t = useMessages();
  const api = useApi();
  const { params } = useScope();
  const rotation = useApiMutation(() =>
    unwrapResponse(api.POST('/v1/contracts/{contract}/apps/{app}/rotate-client-secret', { params })),
  );
  if (rotation.data) {
    return (
      <SecretDialog
        title={t.secrets.rotated}
        label={t.form.oauth.clientSecret}
        secret={rotation.data.clientSecret}
        onClose={onClose}
      />
    );
  }
  return (
    <ConfirmDialog
      title={t.credentials.replaceTitle}
      confirmLabel={t.credentials.replace}
      danger
      mutation={rotation}
      onClose={onClose}
    >
      <Text>{t.credentials.replaceHint}</Text>
    </ConfirmDialog>
  );
}
