import { Group, Radio, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { SecretDialog } from '../ui/copy.tsx';
import { ConfirmDialog, DialogButton } from '../ui/dialog.tsx';

type Props = { endpoint: Schemas['Endpoint'] };

/** Placeholder for a secret that can't be retrieved. */
export const SECRET_MASK = '••••••••••';

export function SigningSecret({ endpoint }: Props) {
  const t = useMessages();
  const format = useFormats();
  const { contract, canWrite } = useScope();
  return (
    <Stack gap={4}>
      <Group gap="4px 10px">
        {endpoint.signing === 'ed25519' ? (
          'Ed25519'
        ) : (
          <code>{contract.signature.secretPrefix + SECRET_MASK}</code>
        )}
        {canWrite && (
          <DialogButton
            size="compact-xs"
            renderDialog={(close) => <RotateSecretDialog endpoint={endpoint} onClose={close} />}
          >
            {t.secrets.rotate}
          </DialogButton>
        )}
      </Group>
      {endpoint.previousSecretsExpireAt.map((expiry, index) => (
        <Text key={index} size="xs" c="dimmed">
          {t.secrets.previousUntil(format.minute(expiry))}
        </Text>
      ))}
    </Stack>
  );
}

interface NewSecretDialogProps {
  title: string;
  response: Schemas['RotatedSecret'];
  onClose: () => void;
}

export function NewSecretDialog({ title, response, onClose }: NewSecretDialogProps) {
  const t = useMessages();
  const format = useFormats();
  const isPublic = response.publicKey !== null;
  const [expiry] = response.previousSecretsExpireAt;
  return (
    <SecretDialog
      title={title}
      label={isPublic ? t.secrets.publicKey : t.secrets.signing}
      secret={response.secret}
      isPublic={isPublic}
      note={expiry ? t.secrets.previousUntil(format.minute(expiry)) : t.secrets.purpose}
      onClose={onClose}
    />
  );
}

function RotateSecretDialog({ endpoint, onClose }: Props & { onClose: () => void }) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const { overlapMs } = useScope().contract.rotation;
  const [expiryMode, setExpiryMode] = useState(overlapMs > 0 ? 'later' : 'now');
  const [openedAt] = useState(Date.now);
  const rotate = useApiMutation(() =>
    unwrapResponse(
      api.POST('/v1/endpoints/{id}/rotate-secret', {
        ...createIdParams(endpoint.id),
        body: expiryMode === 'now' ? { overlap: '0s' } : {},
      }),
    ),
  );

  if (rotate.data)
    return <NewSecretDialog title={t.secrets.rotated} response={rotate.data} onClose={onClose} />;
  return (
    <ConfirmDialog
      title={t.secrets.rotateTitle}
      confirmLabel={t.secrets.rotate}
      danger={expiryMode === 'now'}
      mutation={rotate}
      onClose={onClose}
    >
      {overlapMs === 0 ? (
        <Text>{t.secrets.noOverlapWarning}</Text>
      ) : (
        <Radio.Group label={t.secrets.expiryLabel} value={expiryMode} onChange={setExpiryMode}>
          <Stack gap="sm" mt="xs">
            <Radio
              value="later"
              label={t.secrets.later(format.duration(overlapMs))}
              description={t.secrets.laterHint(format.minute(openedAt + overlapMs))}
            />
            <Radio value="now" label={t.secrets.now} description={t.secrets.nowHint} />
          </Stack>
        </Radio.Group>
      )}
    </ConfirmDialog>
  );
}
