import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { IconCalendar, IconSearch } from '@tabler/icons-react';
import { type ChangeEvent, useState } from 'react';
import { useEventTypes } from '../api/queries.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { type Status, STATUSES } from './outcome.tsx';
import { EMPTY_PERIOD, PeriodFields, toPeriodQuery } from './period.tsx';

export const EMPTY_FILTERS = { status: '', type: '', eventId: '', tenant: '', ...EMPTY_PERIOD };
type Filters = typeof EMPTY_FILTERS;

export function toFilterQuery(filters: Filters) {
  const trimToUndefined = (text: string) => text.trim() || undefined;
  return {
    status: trimToUndefined(filters.status) as Status | undefined,
    type: trimToUndefined(filters.type),
    eventId: trimToUndefined(filters.eventId),
    tenant: trimToUndefined(filters.tenant),
    ...toPeriodQuery(filters),
  };
}

export function LogFilters({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange: (filters: Filters) => void;
}) {
  const t = useMessages();
  const { contract, owner } = useScope();
  const types = useEventTypes().data?.map(({ type }) => type) ?? [];
  const [isPeriodVisible, setPeriodVisible] = useState(false);

  const getFieldProps = (name: keyof Filters, label: string) => ({
    size: 'xs',
    flex: '1 1 140px',
    maw: 220,
    'aria-label': label,
    value: filters[name],
    onChange: ({ currentTarget }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ ...filters, [name]: currentTarget.value }),
  });
  const statuses = STATUSES.map((value) => ({ value, label: t.statuses[value] }));
  return (
    <Group component="search" gap="xs" px="md" pb="sm" align="flex-end">
      <NativeSelect
        {...getFieldProps('status', t.common.status)}
        data={[{ value: '', label: t.deliveries.anyStatus }, ...statuses]}
      />
      {contract.catalog.open ? (
        <TextInput {...getFieldProps('type', t.common.eventType)} placeholder={t.common.eventType} />
      ) : (
        <NativeSelect
          {...getFieldProps('type', t.common.eventType)}
          data={[{ value: '', label: t.endpoints.allEvents }, ...types]}
        />
      )}
      {owner.kind === 'app' && (
        <TextInput {...getFieldProps('tenant', t.common.tenant)} placeholder={t.common.tenant} />
      )}
      <TextInput
        {...getFieldProps('eventId', t.deliveries.eventId)}
        placeholder={t.deliveries.eventId}
        leftSection={<IconSearch size={14} />}
      />
      {isPeriodVisible ? (
        <PeriodFields size="xs" period={filters} onChange={(period) => onChange({ ...filters, ...period })} />
      ) : (
        <Button
          size="xs"
          variant="default"
          fw={400}
          leftSection={<IconCalendar size={14} />}
          onClick={() => setPeriodVisible(true)}
        >
          {t.activity.period}
        </Button>
      )}
      {(isPeriodVisible || Object.values(filters).some(Boolean)) && (
        <Button
          size="xs"
          variant="subtle"
          onClick={() => {
            setPeriodVisible(false);
            onChange(EMPTY_FILTERS);
          }}
        >
          {t.deliveries.clear}
        </Button>
      )}
    </Group>
  );
}
