import { Button, Drawer, Group, Modal, Stack } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import type { ApiMutation } from '../api/use-api-mutation.ts';
import { useMessages } from '../i18n/locale.ts';
import { ErrorCallout } from './errors.tsx';

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Disables the close button, Escape and outside clicks, for content that can't be retrieved again. */
  preventDismiss?: boolean;
  /** Renders a full-height side drawer instead of a modal. */
  drawer?: boolean;
  children: ReactNode;
}

/** Open while mounted, so its state resets on each opening. Unmounting restores focus to the trigger. */
export function Dialog({ title, onClose, preventDismiss, drawer, children }: DialogProps) {
  const t = useMessages();
  useEffect(() => {
    const triggerElement = document.activeElement as HTMLElement | null;
    return () => triggerElement?.focus({ preventScroll: true });
  }, []);

  const sharedProps = {
    opened: true,
    title,
    onClose,
    returnFocus: false,
    withCloseButton: !preventDismiss,
    closeOnEscape: !preventDismiss,
    closeOnClickOutside: !preventDismiss,
    closeButtonProps: { 'aria-label': t.common.close },
    overlayProps: { backgroundOpacity: 0.4 },
    classNames: { title: 'dialog-title' },
    padding: 'lg',
    children: <Stack>{children}</Stack>,
  };
  return drawer ? (
    <Drawer {...sharedProps} position="right" size={620} />
  ) : (
    <Modal {...sharedProps} size={560} radius="lg" />
  );
}

interface ConfirmDialogProps {
  title: string;
  confirmLabel: string;
  danger?: boolean;
  disabled?: boolean;
  mutation: ApiMutation;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmDialog({
  title,
  confirmLabel,
  danger,
  disabled,
  mutation,
  onClose,
  children,
}: ConfirmDialogProps) {
  const t = useMessages();
  return (
    // Closing while the request is pending would discard its response, which may contain a new secret.
    <Dialog title={title} onClose={() => mutation.isPending || onClose()}>
      {children}
      <ErrorCallout error={mutation.error} />
      <Group justify="flex-end" gap="xs" mt="xs">
        <Button variant="default" onClick={onClose} disabled={mutation.isPending}>
          {t.common.cancel}
        </Button>
        <Button
          color={danger ? 'danger' : undefined}
          disabled={disabled}
          loading={mutation.isPending}
          onClick={() => mutation.mutate()}
        >
          {confirmLabel}
        </Button>
      </Group>
    </Dialog>
  );
}

/** A button, and the dialog that it opens. */
export function DialogButton({
  renderDialog,
  ...buttonProps
}: Button.Props & { 'aria-label'?: string; renderDialog: (close: () => void) => ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" {...buttonProps} onClick={() => setOpen(true)} />
      {isOpen && renderDialog(() => setOpen(false))}
    </>
  );
}
