import { Anchor, Button, DataList, EmptyState, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconChevronLeft, IconMapOff } from '@tabler/icons-react';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, type Path } from '../shell/location.ts';

interface PageProps {
  title: string;
  tag?: ReactNode;
  intro?: ReactNode;
  back?: { to: Path; label: string };
  actions?: ReactNode;
  maxWidth?: number;
  children: ReactNode;
}

export function Page({ title, tag, intro, back, actions, maxWidth, children }: PageProps) {
  useDocumentTitle(title);
  const headingRef = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    window.scrollTo(0, 0);
    // Navigation may have unmounted the focused link. A new iframe must not take focus from its parent.
    const isFocusOnBody = document.activeElement === document.body && document.hasFocus();
    if (isFocusOnBody && navigator.userActivation.hasBeenActive)
      headingRef.current?.focus({ preventScroll: true });
  }, []);

  return (
    <Stack gap="lg" maw={maxWidth}>
      <div>
        {back && (
          <Anchor href={buildHref(back.to)} className="back-link">
            <IconChevronLeft size={14} aria-hidden />
            <span>{back.label}</span>
          </Anchor>
        )}
        <Group justify="space-between" align="flex-start" gap="sm">
          <Stack gap={2} flex="1 1 320px" miw={0}>
            <Group gap="4px 10px">
              <Title ref={headingRef} order={1} tabIndex={-1}>
                {title}
              </Title>
              {tag}
            </Group>
            {intro && (
              <Text c="dimmed" maw={720}>
                {intro}
              </Text>
            )}
          </Stack>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      </div>
      {children}
    </Stack>
  );
}

interface PanelProps {
  title?: string;
  intro?: string;
  actions?: ReactNode;
  /** For content that extends to the panel's edges, such as a table. */
  noPadding?: boolean;
  children: ReactNode;
}

export function Panel({ title, intro, actions, noPadding, children }: PanelProps) {
  const id = useId();
  return (
    <Paper component="section" className="panel" aria-labelledby={title && id} radius="md">
      {title && (
        <Group justify="space-between" gap="xs" px="md" py="sm" mih={54}>
          <Stack gap={2} flex={intro ? '1 1 280px' : undefined}>
            <Title order={2} id={id}>
              {title}
            </Title>
            {intro && (
              <Text c="dimmed" size="sm">
                {intro}
              </Text>
            )}
          </Stack>
          {actions && <Group gap="sm">{actions}</Group>}
        </Group>
      )}
      {noPadding ? (
        children
      ) : (
        <Stack flex={1} p="md" pt={title ? 0 : 'md'}>
          {children}
        </Stack>
      )}
    </Paper>
  );
}

/** Label and value pairs. A pair whose value is null, false or undefined is omitted. */
export function DescriptionList({
  items,
  labelWidth = 130,
}: {
  items: [string, ReactNode][];
  labelWidth?: number;
}) {
  return (
    <DataList className="description-list" size="sm" gap={10} labelWidth={labelWidth}>
      {items
        .filter(([, value]) => (value ?? false) !== false)
        .map(([label, value]) => (
          <DataList.Item key={label}>
            <DataList.ItemLabel w={labelWidth}>{label}</DataList.ItemLabel>
            <DataList.ItemValue>{value}</DataList.ItemValue>
          </DataList.Item>
        ))}
    </DataList>
  );
}

export function EmptyPlaceholder(props: {
  icon: ReactNode;
  title: string;
  text?: string;
  action?: ReactNode;
}) {
  return (
    <EmptyState
      size="sm"
      py={40}
      px="md"
      withIndicatorBackground
      icon={props.icon}
      title={props.title}
      description={props.text}
    >
      {props.action && <EmptyState.Actions mt="xs">{props.action}</EmptyState.Actions>}
    </EmptyState>
  );
}

export function NotFound() {
  const t = useMessages();
  const homeButton = (
    <Button component="a" href={buildHref([])} variant="default">
      {t.shell.home}
    </Button>
  );
  return (
    <Page title={t.shell.notFound}>
      <Panel noPadding>
        <EmptyPlaceholder icon={<IconMapOff />} title={t.problems.not_found} action={homeButton} />
      </Panel>
    </Page>
  );
}
