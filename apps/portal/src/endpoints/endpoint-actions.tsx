import { Button, Text } from '@mantine/core';
import { IconBan, IconPencil, IconPlayerPause, IconPlayerPlay, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, navigate } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { ConfirmDialog, DialogButton } from '../ui/dialog.tsx';
import { ResumePreview, usePausePolicyMessage } from './health-notice.tsx';
import { TestButton } from './test-event.tsx';

type Props = { endpoint: Schemas['Endpoint'] };
type DialogProps = Props & { onClose: () => void };

export function EndpointActions({ endpoint }: Props) {
  const t = useMessages();
  const { role, buildPath } = useScope();
  const isPaused = endpoint.status === 'paused';
  const toggleAction = isPaused ? 'resume' : 'pause';
  return (
    <>
      <TestButton endpointId={endpoint.id} />
      <Button
        component="a"
        href={buildHref(buildPath('endpoints', endpoint.id, 'edit'))}
        variant="default"
        leftSection={<IconPencil size={16} />}
      >
        {t.endpoints.edit}
      </Button>
      <DialogButton
        variant={isPaused ? 'filled' : 'default'}
        leftSection={isPaused ? <IconPlayerPlay size={16} /> : <IconPlayerPause size={16} />}
        renderDialog={(close) => <StatusDialog endpoint={endpoint} action={toggleAction} onClose={close} />}
      >
        {t.endpointActions[toggleAction].label}
      </DialogButton>
      {role === 'operator' && endpoint.pausedReason !== 'suspended' && (
        <DialogButton
          leftSection={<IconBan size={16} />}
          renderDialog={(close) => <StatusDialog endpoint={endpoint} action="suspend" onClose={close} />}
        >
          {t.endpointActions.suspend.label}
        </DialogButton>
      )}
      <DialogButton
        px={10}
        aria-label={t.endpointActions.delete.label}
        renderDialog={(close) => <DeleteDialog endpoint={endpoint} onClose={close} />}
      >
        <IconTrash size={16} />
      </DialogButton>
    </>
  );
}

function StatusDialog({
  endpoint,
  onClose,
  ...props
}: DialogProps & { action: 'pause' | 'resume' | 'suspend' }) {
  const api = useApi();
  // Fixed on mount, so that an automatic pause doesn't turn an open pause dialog into a resume dialog.
  const [action] = useState(props.action);
  const { label, title, text, success } = useMessages().endpointActions[action];
  const pausePolicyMessage = usePausePolicyMessage();
  const mutation = useApiMutation(
    () => unwrapResponse(api.POST(`/v1/endpoints/{id}/${action}`, createIdParams(endpoint.id))),
    {
      successMessage: success,
      onSuccess: onClose,
    },
  );
  return (
    <ConfirmDialog
      title={title}
      confirmLabel={label}
      danger={action === 'suspend'}
      mutation={mutation}
      onClose={onClose}
    >
      <Text>
        {text} {action !== 'resume' && pausePolicyMessage}
      </Text>
      {action === 'resume' && <ResumePreview endpoint={endpoint} />}
    </ConfirmDialog>
  );
}

function DeleteDialog({ endpoint, onClose }: DialogProps) {
  const api = useApi();
  const { buildPath } = useScope();
  const { label, title, text, success } = useMessages().endpointActions.delete;
  const mutation = useApiMutation(
    () => unwrapResponse(api.DELETE('/v1/endpoints/{id}', createIdParams(endpoint.id))),
    {
      successMessage: success,
      onSuccess: () => navigate(buildPath('endpoints')),
    },
  );
  return (
    <ConfirmDialog title={title} confirmLabel={label} danger mutation={mutation} onClose={onClose}>
      <code>{endpoint.url}</code>
      <Text>{text}</Text>
    </ConfirmDialog>
  );
}
