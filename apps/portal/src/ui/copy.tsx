import { ActionIcon, Button, Group, Text, TextInput } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useEffect } from 'react';
import { showNotification } from '../api/use-api-mutation.ts';
import { useMessages } from '../i18n/locale.ts';
import { Callout } from './callout.tsx';
import { Dialog } from './dialog.tsx';

/** Browsers deny clipboard access over plain HTTP, and in an iframe without `allow="clipboard-write"`. */
function useCopy(value: string) {
  const { copy, copyDenied, copied } = useMessages().common;
  const clipboard = useClipboard();
  useEffect(() => {
    if (clipboard.error) showNotification(copyDenied);
  }, [clipboard.error, copyDenied]);
  return {
    label: clipboard.copied ? copied : copy,
    icon: clipboard.copied ? <IconCheck size={15} /> : <IconCopy size={15} />,
    onClick: () => clipboard.copy(value),
  };
}

export function CopyIcon({ value, name }: { value: string; name: string }) {
  const { label, icon, onClick } = useCopy(value);
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={24}
      aria-label={`${label}: ${name}`}
      title={label}
      onClick={onClick}
    >
      {icon}
    </ActionIcon>
  );
}

export function Copyable({ value, name }: { value: string; name: string }) {
  return (
    <span className="copyable">
      <code>{value}</code>
      <CopyIcon value={value} name={name} />
    </span>
  );
}

interface SecretDialogProps {
  title: string;
  label: string;
  secret: string;
  /** `secret` is a public key, which can be retrieved again, so the dialog is dismissible. */
  isPublic?: boolean;
  note?: string;
  onClose: () => void;
}

export function SecretDialog({ title, label, secret, isPublic, note, onClose }: SecretDialogProps) {
  const t = useMessages();
  const copy = useCopy(secret);
  return (
    <Dialog title={title} onClose={onClose} preventDismiss={!isPublic}>
      {!isPublic && <Callout variant="warning">{t.secrets.shownOnce}</Callout>}
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <TextInput
          label={label}
          value={secret}
          readOnly
          flex={1}
          classNames={{ input: 'mono' }}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Button variant="default" leftSection={copy.icon} onClick={copy.onClick} data-autofocus>
          {copy.label}
        </Button>
      </Group>
      {note && <Text c="dimmed">{note}</Text>}
      <Group justify="flex-end">
        <Button onClick={onClose}>{t.common.done}</Button>
      </Group>
    </Dialog>
  );
}
