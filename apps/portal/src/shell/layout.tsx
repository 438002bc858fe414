import { Container, Group, Text, ThemeIcon } from '@mantine/core';
import { IconWebhook } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, type Path } from './location.ts';
import { PreferenceControls } from './preferences.tsx';

export function BrandMark({ size }: { size: number }) {
  return (
    <ThemeIcon size={size} radius="md">
      <IconWebhook size={size * 0.64} />
    </ThemeIcon>
  );
}

interface LayoutProps {
  title: string;
  /** Rendered after `title`. Identifies the current contract or owner. */
  breadcrumb: ReactNode;
  controls?: ReactNode;
  /** Navigation labels, keyed by the path segment that follows `basePath`. */
  sections: Record<string, string>;
  basePath: Path;
  activeSection: string;
  children: ReactNode;
}

export function Layout({
  title,
  breadcrumb,
  controls,
  sections,
  basePath,
  activeSection,
  children,
}: LayoutProps) {
  const t = useMessages();
  return (
    <>
      <header className="app-header">
        <Container size={1180}>
          <Group justify="space-between" wrap="nowrap" gap="xs" h={56}>
            <Group gap={10} wrap="nowrap" miw={0}>
              <BrandMark size={28} />
              <Text fw={650} fz={15} truncate flex="none" maw="40vw" visibleFrom="xs">
                {title}
              </Text>
              <Text c="dimmed" aria-hidden visibleFrom="xs">
                /
              </Text>
              {breadcrumb}
            </Group>
            <Group gap="xs" wrap="nowrap">
              <PreferenceControls />
              {controls}
            </Group>
          </Group>
          <nav aria-label={t.shell.sections}>
            {Object.entries(sections).map(([section, label]) => (
              <a
                key={section}
                href={buildHref([...basePath, section])}
                aria-current={section === activeSection ? 'page' : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
        </Container>
      </header>
      <Container component="main" size={1180} pt="lg" pb={64}>
        {children}
      </Container>
    </>
  );
}
