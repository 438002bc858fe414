import { Checkbox, Group, NumberInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { Panel } from '../ui/page.tsx';
import { DEFAULT_CONCURRENCY, type FormValues } from './form-values.ts';

export function LimitsPanel({ form }: { form: UseFormReturnType<FormValues> }) {
  const t = useMessages();
  const { hasFeature } = useScope();
  const hasLimits = hasFeature('maxConcurrency') || hasFeature('rateLimit');
  if (!hasLimits && !hasFeature('ordered')) return null;
  const numberInputProps = { flex: '1 1 220px', hideControls: true, allowNegative: false };
  return (
    <Panel title={t.form.limits} intro={t.form.limitsHint}>
      {hasLimits && (
        <Group align="flex-start">
          {hasFeature('maxConcurrency') && (
            <NumberInput
              {...numberInputProps}
              label={t.form.maxConcurrency}
              placeholder={String(DEFAULT_CONCURRENCY)}
              allowDecimal={false}
              {...form.getInputProps('maxConcurrency')}
            />
          )}
          {hasFeature('rateLimit') && (
            <NumberInput
              {...numberInputProps}
              label={t.form.rateLimit}
              placeholder={t.form.noLimit}
              {...form.getInputProps('rateLimit')}
            />
          )}
        </Group>
      )}
      {hasFeature('ordered') && (
        <Checkbox
          label={t.form.ordered}
          description={t.form.orderedHint}
          {...form.getInputProps('ordered', { type: 'checkbox' })}
        />
      )}
    </Panel>
  );
}
