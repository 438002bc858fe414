import { Checkbox, Group, Text } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { DAY_MS } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { Callout } from '../ui/callout.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';
import { PeriodFields, toPeriodQuery, toLocalMinute } from './period.tsx';

const TERMINAL_STATUSES = ['rejected', 'dead', 'discarded', 'delivered'] as const;

export function ReplayDialog({ endpoint, onClose }: { endpoint: Schemas['Endpoint']; onClose: () => void }) {
  const t = useMessages();
  const api = useApi();
  const [period, setPeriod] = useState(() => ({ since: toLocalMinute(Date.now() - DAY_MS), until: '' }));
  const [statuses, setStatuses] = useState<(typeof TERMINAL_STATUSES)[number][]>([
    'rejected',
    'dead',
    'discarded',
  ]);
  const { since, until } = toPeriodQuery(period);
  const isInvalidRange = Boolean(since && until && until < since);
  const replay = useApiMutation(
    () =>
      unwrapResponse(
        api.POST('/v1/endpoints/{id}/replay', {
          ...createIdParams(endpoint.id),
          body: { since: since!, until, statuses },
        }),
      ),
    { successMessage: t.replay.success, onSuccess: onClose },
  );
  return (
    <ConfirmDialog
      title={t.replay.open}
      confirmLabel={t.replay.confirm}
      disabled={!since || isInvalidRange || statuses.length === 0}
      mutation={replay}
      onClose={onClose}
    >
      <Text>{t.replay.intro}</Text>
      <div>
        <Group gap="sm">
          <PeriodFields period={period} onChange={setPeriod} />
        </Group>
        <Text size="xs" mt={6} c={isInvalidRange ? 'var(--mantine-color-error)' : 'dimmed'}>
          {isInvalidRange ? t.replay.invalidRange : t.replay.untilHint}
        </Text>
      </div>
      <Checkbox.Group label={t.replay.statuses} value={statuses} onChange={setStatuses}>
        <Group mt={6} gap="8px 20px">
          {TERMINAL_STATUSES.map((status) => (
            <Checkbox key={status} value={status} label={t.statuses[status]} />
          ))}
        </Group>
      </Checkbox.Group>
      {endpoint.status === 'paused' && <Callout variant="info">{t.replay.whilePaused}</Callout>}
    </ConfirmDialog>
  );
}
