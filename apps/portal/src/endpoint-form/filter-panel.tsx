import { Autocomplete, Button, Fieldset, Group, Stack, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { useEventTypes } from '../api/queries.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { Callout } from '../ui/callout.tsx';
import { Panel } from '../ui/page.tsx';
import { ErrorCallout, QueryResult } from '../ui/errors.tsx';
import type { FormValues } from './form-values.ts';

const CODE_INPUT_PROPS = { classNames: { input: 'mono' }, spellCheck: false, autoCapitalize: 'off' };

export function FilterPanel({ form }: { form: UseFormReturnType<FormValues> }) {
  const t = useMessages();
  const catalog = useEventTypes();
  const filter = form.values.filter.trim();
  if (!useScope().hasFeature('filter')) return null;
  return (
    <Panel title={t.form.filter} intro={t.filter.intro}>
      <Textarea
        {...CODE_INPUT_PROPS}
        label={t.filter.condition}
        description={t.filter.hint}
        placeholder='data.branch == "north"'
        rows={2}
        resize="vertical"
        {...form.getInputProps('filter')}
      />
      {filter && (
        <QueryResult query={catalog}>
          {(types) => <FilterEvaluator filter={filter} types={types} />}
        </QueryResult>
      )}
    </Panel>
  );
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const getSampleData = (entry: Schemas['EventType'] | undefined) =>
  JSON.stringify(entry ? (entry.example ?? {}) : { branch: 'north' }, null, 2);

function FilterEvaluator({ filter, types }: { filter: string; types: Schemas['EventType'][] }) {
  const t = useMessages();
  const api = useApi();
  const { owner, params } = useScope();
  const publishableTypes = types.filter(({ announcement }) => !announcement);
  const [type, setType] = useState(publishableTypes[0]?.type ?? 'order.created');
  const [tenant, setTenant] = useState(owner.kind === 'tenant' ? owner.id : '1');
  const [data, setData] = useState(getSampleData(publishableTypes[0]));

  // `data` is sent verbatim, because parsing it would round large integers.
  const requestBody = `${JSON.stringify({ filter, type: type.trim(), tenant: tenant.trim() }).slice(0, -1)},"data":${data}}`;
  const evaluation = useMutation({
    mutationFn: (text: string) =>
      unwrapResponse(
        api.POST('/v1/contracts/{contract}/filters/try', {
          params,
          body: { filter, type },
          bodySerializer: () => text,
        }),
      ),
  });
  const isCurrent = evaluation.variables === requestBody;
  const isValid = isJson(data);

  const selectType = (selectedType: string) => {
    setType(selectedType);
    const entry = publishableTypes.find((candidate) => candidate.type === selectedType);
    if (entry) setData(getSampleData(entry));
  };
  return (
    <Fieldset legend={t.filter.sample}>
      <Stack gap="sm">
        <Group grow align="flex-start">
          <Autocomplete
            label={t.common.eventType}
            data={publishableTypes.map((entry) => entry.type)}
            filter={({ options }) => options}
            value={type}
            onChange={selectType}
          />
          {owner.kind === 'app' && (
            <TextInput
              label={t.common.tenant}
              value={tenant}
              onChange={(event) => setTenant(event.currentTarget.value)}
            />
          )}
        </Group>
        <Textarea
          {...CODE_INPUT_PROPS}
          label={t.filter.data}
          rows={5}
          resize="vertical"
          value={data}
          error={!isValid && t.problems.invalid_json}
          onChange={(event) => setData(event.currentTarget.value)}
        />
        <Button
          variant="default"
          w="fit-content"
          disabled={!isValid}
          onClick={() => evaluation.mutate(requestBody)}
        >
          {t.filter.evaluate}
        </Button>
        {isCurrent && <ErrorCallout error={evaluation.error} />}
        {isCurrent && evaluation.data && (
          <Callout
            variant={evaluation.data.matches ? 'success' : 'warning'}
            ariaRole="status"
            title={evaluation.data.matches ? t.filter.matches : t.filter.noMatch}
          >
            {evaluation.data.error && `${t.filter.failed}: ${evaluation.data.error}`}
          </Callout>
        )}
      </Stack>
    </Fieldset>
  );
}
