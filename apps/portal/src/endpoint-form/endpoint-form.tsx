import { Button, Checkbox, Group, Input, Radio, Stack, TextInput, Textarea } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Schemas } from '#lib/client';
import { ApiError } from '../api/connection.ts';
import { EventPicker } from '../catalog/event-picker.tsx';
import { useMessages } from '../i18n/locale.ts';
import { buildHref, type Path } from '../shell/location.ts';
import { useScope } from '../shell/scope.ts';
import { Panel } from '../ui/page.tsx';
import { describeError, ErrorCallout } from '../ui/errors.tsx';
import { FilterPanel } from './filter-panel.tsx';
import { validateForm, type FormValues, getInitialValues, getStoredSecretFields } from './form-values.ts';
import { LimitsPanel } from './limits-panel.tsx';
import { SecurityPanel } from './security-panel.tsx';

interface EndpointFormProps {
  endpoint?: Schemas['Endpoint'];
  submitLabel: string;
  cancelPath: Path;
  mutation: {
    isPending: boolean;
    mutate: (values: FormValues, options: { onError: (error: Error) => void }) => void;
  };
}

const BASIC_FIELDS = new Set(['url', 'description', 'eventTypes']);

export function EndpointForm({ endpoint, submitLabel, cancelPath, mutation }: EndpointFormProps) {
  const t = useMessages();
  const { contract, owner } = useScope();
  const stored = getStoredSecretFields(endpoint);
  const form = useForm<FormValues>({ initialValues: getInitialValues(endpoint) });
  const formRef = useRef<HTMLFormElement>(null);
  const [isAdvancedVisible, setAdvancedVisible] = useState(endpoint !== undefined);
  const [submitError, setSubmitError] = useState<Error | null>(null);

  /** Displays `fieldErrors` and focuses the first invalid field. Returns false if none is rendered. */
  const showFieldErrors = (fieldErrors: Record<string, string>): boolean => {
    flushSync(() => {
      form.setErrors(fieldErrors);
      if (Object.keys(fieldErrors).some((field) => !BASIC_FIELDS.has(field))) setAdvancedVisible(true);
    });
    const firstInvalidField = formRef.current?.querySelector<HTMLElement>(
      '[aria-invalid=true], [data-field-error]',
    );
    firstInvalidField?.focus();
    return Boolean(firstInvalidField);
  };
  const onError = (error: Error) => {
    const fields = error instanceof ApiError ? error.fields : [];
    const fieldErrors = fields.map(({ field, message }) => [
      field.replace(/^(eventTypes|headers)\W.*/, '$1'),
      describeError(t, error, message),
    ]);
    if (!showFieldErrors(Object.fromEntries(fieldErrors))) setSubmitError(error);
  };

  return (
    <form
      ref={formRef}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        setSubmitError(null);
        if (!showFieldErrors(validateForm(t, form.getValues(), stored)))
          mutation.mutate(form.getValues(), { onError });
      }}
    >
      <Stack gap="lg">
        <Panel title={t.form.destination}>
          <TextInput
            label={t.form.url}
            description={t.form.urlHint}
            placeholder="https://example.com/webhooks"
            type="url"
            autoComplete="off"
            {...form.getInputProps('url')}
          />
          {endpoint?.hasUrlCredentials && (
            <Checkbox
              label={t.form.removeUrlCredentials}
              {...form.getInputProps('dropUrlCredentials', { type: 'checkbox' })}
            />
          )}
          <Textarea
            label={t.form.description}
            placeholder={t.common.optional}
            maxLength={1000}
            rows={2}
            {...form.getInputProps('description')}
          />
        </Panel>
        {owner.kind === 'tenant' && <EventsPanel form={form} />}
        {contract.endpoints.features.length > 0 && (
          <Button
            variant="subtle"
            w="fit-content"
            px="xs"
            my={-6}
            aria-expanded={isAdvancedVisible}
            leftSection={isAdvancedVisible ? <IconChevronDown size={16} /> : <IconChevronRight size={16} />}
            onClick={() => setAdvancedVisible(!isAdvancedVisible)}
          >
            {t.form.advanced}
          </Button>
        )}
        {isAdvancedVisible && (
          <>
            <FilterPanel form={form} />
            <LimitsPanel form={form} />
            <SecurityPanel form={form} endpoint={endpoint} />
          </>
        )}
        <ErrorCallout error={submitError} />
        <Group gap="xs">
          <Button type="submit" loading={mutation.isPending}>
            {submitLabel}
          </Button>
          <Button component="a" href={buildHref(cancelPath)} variant="default">
            {t.common.cancel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function EventsPanel({ form }: { form: UseFormReturnType<FormValues> }) {
  const t = useMessages();
  const { events, eventTypes } = form.values;
  return (
    <Panel title={t.sections.events}>
      <Radio.Group aria-label={t.sections.events} {...form.getInputProps('events')}>
        <Stack gap="sm">
          <Radio value="all" label={t.endpoints.allEvents} description={t.form.allEventsHint} />
          <Radio value="selected" label={t.form.selectedEvents} />
        </Stack>
      </Radio.Group>
      {events === 'selected' && (
        <Stack pl={{ sm: 32 }} gap="xs">
          <EventPicker value={eventTypes} onChange={(types) => form.setFieldValue('eventTypes', types)} />
          {form.errors.eventTypes && (
            <Input.Error role="alert" tabIndex={-1} data-field-error>
              {form.errors.eventTypes}
            </Input.Error>
          )}
        </Stack>
      )}
    </Panel>
  );
}
