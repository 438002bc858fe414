import { Button, Checkbox, Divider, Group, Text, Title } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { useEventTypes } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { EventPicker } from '../catalog/event-picker.tsx';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { Callout } from '../ui/callout.tsx';
import { ConfirmDialog, DialogButton } from '../ui/dialog.tsx';
import { DescriptionList, Panel } from '../ui/page.tsx';
import { ErrorCallout } from '../ui/errors.tsx';
import { CodeList, Tag } from '../ui/tag.tsx';

type Draft = Schemas['Draft'];

const EMPTY_DRAFT: Draft = { eventTypes: [], scopes: [] };

const excludeNames = (names: string[], excludedNames: string[]) =>
  names.filter((name) => !excludedNames.includes(name));
const toNameSet = ({ eventTypes, scopes }: Draft) =>
  new Set([...eventTypes, ...scopes.map((scope) => ` ${scope}`)]);
const hasDifferences = (left: Draft, right: Draft) =>
  toNameSet(left).symmetricDifference(toNameSet(right)).size > 0;

function useSaveDraft() {
  const api = useApi();
  const { params } = useScope();
  return (body: Draft) =>
    unwrapResponse(api.PUT('/v1/contracts/{contract}/apps/{app}/draft', { params, body }));
}

export function DraftPanel({
  saved,
  published,
}: {
  saved: Draft;
  published: Schemas['AppVersion'] | undefined;
}) {
  const t = useMessages();
  const { contract, canWrite } = useScope();
  const entries = useEventTypes().data ?? [];
  const [edited, setEdited] = useState<Draft | null>(null);
  const draft = edited ?? saved;
  const saveDraft = useSaveDraft();
  const save = useApiMutation(() => saveDraft(draft), { successMessage: t.versions.saved });

  const isUnsaved = hasDifferences(draft, saved);
  const isUnpublished = hasDifferences(draft, published ?? EMPTY_DRAFT);
  const getRequiredScopes = (types: string[]) => [
    ...new Set(entries.flatMap(({ type, scope }) => (scope && types.includes(type) ? scope : []))),
  ];
  const missingScopes = excludeNames(getRequiredScopes(draft.eventTypes), draft.scopes);
  const scopes = [...new Set([...contract.catalog.scopes, ...saved.scopes])];
  const announcements = entries.flatMap(({ type, announcement }) => (announcement ? type : []));

  // Selecting an event type also selects the scope that it requires.
  const selectEventTypes = (eventTypes: string[]) =>
    setEdited({
      eventTypes,
      scopes: [
        ...new Set([...draft.scopes, ...getRequiredScopes(excludeNames(eventTypes, draft.eventTypes))]),
      ],
    });

  const statusTag = (isUnsaved || isUnpublished) && (
    <Tag variant="warning">{isUnsaved ? t.versions.unsaved : t.versions.unpublished}</Tag>
  );
  if (!canWrite) {
    return (
      <Panel title={t.versions.draft} actions={statusTag}>
        <DescriptionList
          items={[
            [t.sections.events, <CodeList key="events" names={draft.eventTypes} />],
            [t.versions.scopes, <CodeList key="scopes" names={draft.scopes} />],
          ]}
        />
      </Panel>
    );
  }
  return (
    <Panel title={t.versions.draft} actions={statusTag}>
      <Title order={3}>{t.sections.events}</Title>
      <EventPicker value={draft.eventTypes} onChange={selectEventTypes} />
      {announcements.length > 0 && (
        <Text size="sm" c="dimmed">
          {t.catalog.alwaysSent}: <CodeList names={announcements} />
        </Text>
      )}
      {scopes.length > 0 && (
        <>
          <Divider color="var(--border)" />
          <Title order={3}>{t.versions.scopes}</Title>
          <Checkbox.Group
            aria-label={t.versions.scopes}
            value={draft.scopes}
            onChange={(selectedScopes) => setEdited({ ...draft, scopes: selectedScopes })}
          >
            <Group gap="8px 24px">
              {scopes.map((scope) => (
                <Checkbox key={scope} value={scope} label={<code>{scope}</code>} />
              ))}
            </Group>
          </Checkbox.Group>
        </>
      )}
      {missingScopes.length > 0 && (
        <Callout variant="warning">{t.versions.missingScopes(missingScopes.join(', '))}</Callout>
      )}
      <ErrorCallout error={save.error} />
      <Divider color="var(--border)" />
      <Group gap="xs">
        <DialogButton
          variant="filled"
          disabled={!isUnpublished}
          renderDialog={(close) => (
            <PublishDialog draft={draft} published={published ?? EMPTY_DRAFT} onClose={close} />
          )}
        >
          {t.versions.publish}
        </DialogButton>
        <Button
          variant="default"
          disabled={!isUnsaved}
          loading={save.isPending}
          onClick={() => save.mutate()}
        >
          {t.versions.save}
        </Button>
      </Group>
    </Panel>
  );
}

function PublishDialog({
  draft,
  published,
  onClose,
}: {
  draft: Draft;
  published: Draft;
  onClose: () => void;
}) {
  const t = useMessages().versions;
  const api = useApi();
  const { params } = useScope();
  const saveDraft = useSaveDraft();
  const publish = useApiMutation(
    async () => {
      await saveDraft(draft);
      await unwrapResponse(api.POST('/v1/contracts/{contract}/apps/{app}/versions', { params }));
    },
    { successMessage: t.published, onSuccess: onClose },
  );
  const renderNames = (names: string[]) => names.length > 0 && <CodeList names={names} />;
  const addedScopes = excludeNames(draft.scopes, published.scopes);
  return (
    <ConfirmDialog title={t.publishTitle} confirmLabel={t.publish} mutation={publish} onClose={onClose}>
      <DescriptionList
        labelWidth={140}
        items={[
          [t.addedEvents, renderNames(excludeNames(draft.eventTypes, published.eventTypes))],
          [t.removedEvents, renderNames(excludeNames(published.eventTypes, draft.eventTypes))],
          [t.addedScopes, renderNames(addedScopes)],
          [t.removedScopes, renderNames(excludeNames(published.scopes, draft.scopes))],
        ]}
      />
      {addedScopes.length > 0 && <Callout variant="info">{t.needsConsent}</Callout>}
    </ConfirmDialog>
  );
}
