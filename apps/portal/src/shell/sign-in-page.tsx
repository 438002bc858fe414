// Pages rendered without a valid credential.
import { Button, EmptyState, Group, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconClockX, IconLock, IconPlugX } from '@tabler/icons-react';
import { QueryClient, useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApiError, createConnection, isSessionError, unwrapResponse } from '../api/connection.ts';
import { useMessages } from '../i18n/locale.ts';
import { describeError } from '../ui/errors.tsx';
import { BrandMark } from './layout.tsx';
import { signIn, signOut } from './location.ts';
import { PreferenceControls } from './preferences.tsx';

/** An embedded portal is used by a customer, so it never shows the operator's sign-in form. */
const isEmbedded = window.self !== window.top;

function SignInLayout({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(title);
  return (
    <div className="sign-in-layout">
      <Group component="header" justify="flex-end" gap="xs" p="md">
        <PreferenceControls />
      </Group>
      <Paper component="main" withBorder radius="lg" p="xl">
        {children}
      </Paper>
    </div>
  );
}

function MessagePage(props: { icon: ReactNode; title: string; text: string; children?: ReactNode }) {
  return (
    <SignInLayout title={props.title}>
      <EmptyState
        icon={props.icon}
        withIndicatorBackground
        title={
          <Title order={1} size="h2">
            {props.title}
          </Title>
        }
        description={props.text}
      >
        {props.children && <EmptyState.Actions>{props.children}</EmptyState.Actions>}
      </EmptyState>
    </SignInLayout>
  );
}

export function SessionErrorPage({ error, onRetry }: { error: Error; onRetry: () => void }) {
  const t = useMessages();
  if (!isSessionError(error)) {
    return (
      <MessagePage icon={<IconPlugX />} title={t.common.loadFailed} text={describeError(t, error)}>
        <Button variant="default" onClick={onRetry}>
          {t.common.retry}
        </Button>
      </MessagePage>
    );
  }
  const { code } = error;
  return (
    <MessagePage icon={code === 'token_expired' ? <IconClockX /> : <IconLock />} {...t.signIn.errors[code]}>
      {!isEmbedded && code === 'unauthorized' && (
        <Button variant="default" onClick={signOut}>
          {t.signIn.asOperator}
        </Button>
      )}
    </MessagePage>
  );
}

export function SignInPage() {
  const t = useMessages();
  const [key, setKey] = useState('');
  const [queryClient] = useState(() => new QueryClient());
  const keyValidation = useMutation(
    {
      mutationFn: (token: string) => unwrapResponse(createConnection(token).api.GET('/v1/session')),
      onSuccess: (_, token) => signIn(token),
    },
    queryClient,
  );
  if (isEmbedded) return <MessagePage icon={<IconLock />} {...t.signIn.errors.unauthorized} />;

  const { error } = keyValidation;
  const isInvalidKey = error instanceof ApiError && error.status < 500;
  return (
    <SignInLayout title={t.signIn.title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          keyValidation.mutate(key.trim());
        }}
      >
        <Stack>
          <BrandMark size={36} />
          <div>
            <Title order={1}>{t.signIn.title}</Title>
            <Text c="dimmed" mt={4}>
              {t.signIn.intro}
            </Text>
          </div>
          <PasswordInput
            label={t.signIn.adminKey}
            value={key}
            onChange={(event) => setKey(event.currentTarget.value)}
            error={error && (isInvalidKey ? t.signIn.invalidKey : describeError(t, error))}
            errorProps={{ role: 'alert' }}
            autoComplete="current-password"
          />
          <Button type="submit" loading={keyValidation.isPending}>
            {t.signIn.submit}
          </Button>
        </Stack>
      </form>
    </SignInLayout>
  );
}
