import { NativeSelect, NavLink, Paper, Text } from '@mantine/core';
import { IconAsterisk } from '@tabler/icons-react';
import type { Schemas } from '#lib/client';
import { useEventTypes } from '../api/queries.ts';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, navigate } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { BodyBlock, CodeBlock } from '../ui/code-block.tsx';
import { EmptyPlaceholder, DescriptionList, Page, Panel } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';
import { CodeList, Tag } from '../ui/tag.tsx';

export function CatalogPage({ type }: { type: string | undefined }) {
  const t = useMessages();
  return (
    <Page title={t.sections.events} intro={t.catalog.intro}>
      <QueryResult query={useEventTypes()}>
        {(entries) => {
          const selected = entries.find((entry) => entry.type === type) ?? entries[0];
          if (selected) return <Catalog entries={entries} selected={selected} />;
          return (
            <Panel noPadding>
              <EmptyPlaceholder icon={<IconAsterisk />} title={t.catalog.none} text={t.catalog.noneHint} />
            </Panel>
          );
        }}
      </QueryResult>
    </Page>
  );
}

function Catalog({ entries, selected }: { entries: Schemas['EventType'][]; selected: Schemas['EventType'] }) {
  const t = useMessages();
  const { contract, buildPath } = useScope();
  const types = entries.map(({ type }) => type);
  return (
    <div className="columns" data-aside="start">
      <NativeSelect
        hiddenFrom="md"
        aria-label={t.common.eventType}
        data={types}
        value={selected.type}
        onChange={(event) => navigate(buildPath('events', event.currentTarget.value))}
      />
      <Paper
        component="nav"
        aria-label={t.catalog.patterns}
        className="panel"
        radius="md"
        p={6}
        visibleFrom="md"
      >
        {types.map((type) => (
          <NavLink
            key={type}
            href={buildHref(buildPath('events', type))}
            label={<code>{type}</code>}
            aria-current={type === selected.type ? 'page' : undefined}
            py={5}
            bdrs={6}
          />
        ))}
      </Paper>
      <Panel
        title={selected.type}
        actions={selected.announcement && <Tag variant="info">{t.catalog.alwaysSent}</Tag>}
      >
        {selected.description && <Text lang={contract.portal.locale}>{selected.description}</Text>}
        {selected.scope && (
          <DescriptionList items={[[t.catalog.scope, <CodeList key="scope" names={[selected.scope]} />]]} />
        )}
        <BodyBlock label={t.catalog.example} body={selected.exampleBody} defaultIndented />
        {selected.schema?.properties !== undefined && (
          <CodeBlock
            label={t.catalog.schema}
            language="json"
            code={JSON.stringify(selected.schema, null, 2)}
            maxHeight={320}
          />
        )}
      </Panel>
    </div>
  );
}
