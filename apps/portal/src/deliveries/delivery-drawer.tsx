import { Button, Group, Stack, Text, Timeline, Title } from '@mantine/core';
import { IconCheck, IconRefresh, IconX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { Schemas } from '#lib/client';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { createIdParams, REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { useApiMutation } from '../api/use-api-mutation.ts';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { useScope } from '../shell/scope.ts';
import { BodyBlock, CodeBlock } from '../ui/code-block.tsx';
import { Copyable } from '../ui/copy.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { DescriptionList } from '../ui/page.tsx';
import { ErrorCallout, QueryResult } from '../ui/errors.tsx';
import { Time } from '../ui/time.tsx';
import { Outcome, StatusTag } from './outcome.tsx';

interface DeliveryDrawerProps {
  id: string;
  endpoint: Schemas['Endpoint'];
  onClose: () => void;
}

export function DeliveryDrawer({ id, endpoint, onClose }: DeliveryDrawerProps) {
  const t = useMessages();
  const api = useApi();
  const { canModify } = useScope();
  const query = useQuery({
    queryKey: ['delivery', id],
    queryFn: () => unwrapResponse(api.GET('/v1/deliveries/{id}', createIdParams(id))),
    refetchInterval: ({ state }) => state.data?.endedAt === null && REFETCH_INTERVAL_MS,
  });
  const resend = useApiMutation(
    () => unwrapResponse(api.POST('/v1/deliveries/{id}/resend', createIdParams(id))),
    {
      successMessage: t.deliveries.resent,
    },
  );

  const renderDetails = (delivery: Schemas['DeliveryDetails']) => (
    <>
      <Group justify="space-between" gap="xs">
        <Group gap="xs" miw={0}>
          <Text ff="monospace" fw={600} miw={0}>
            {delivery.type}
          </Text>
          <StatusTag status={delivery.status} />
        </Group>
        {canModify(endpoint) && (
          <Button
            variant="default"
            size="xs"
            leftSection={<IconRefresh size={14} />}
            onClick={() => resend.isPending || resend.mutate()}
          >
            {t.deliveries.resend}
          </Button>
        )}
      </Group>
      <ErrorCallout error={resend.error} />
      <Text c="dimmed">
        {delivery.reason ? `${t.discardReasons[delivery.reason]}.` : t.statusHints[delivery.status]}
      </Text>
      <DescriptionList
        items={[
          [
            t.deliveries.eventId,
            <Copyable key="event" value={delivery.eventId} name={t.deliveries.eventId} />,
          ],
          [t.deliveries.id, <Copyable key="id" value={delivery.id} name={t.deliveries.id} />],
          [t.common.tenant, endpoint.app !== null && delivery.tenant],
          [t.deliveries.created, <Time key="created" value={delivery.createdAt} precision="second" />],
          [
            t.deliveries.nextAttempt,
            delivery.nextAttemptAt && <Time value={delivery.nextAttemptAt} precision="second" />,
          ],
        ]}
      />
      <BodyBlock label={t.deliveries.body} body={delivery.body} />
      <Title order={3} mt="xs">
        {t.deliveries.attempts}
      </Title>
      <AttemptTimeline attempts={delivery.attempts} />
    </>
  );
  return (
    <Dialog drawer title={t.deliveries.drawerTitle} onClose={onClose}>
      <QueryResult query={query}>{renderDetails}</QueryResult>
    </Dialog>
  );
}

function AttemptTimeline({ attempts }: { attempts: Schemas['Attempt'][] }) {
  const t = useMessages();
  const format = useFormats();
  if (attempts.length === 0) return <Text c="dimmed">{t.deliveries.noAttempts}</Text>;
  return (
    <Timeline bulletSize={22} lineWidth={1} classNames={{ itemBullet: 'attempt-bullet' }}>
      {attempts.toReversed().map((attempt, index) => (
        <Timeline.Item
          key={attempts.length - index}
          data-color-variant={attempt.error === null ? 'success' : 'error'}
          bullet={attempt.error === null ? <IconCheck size={13} /> : <IconX size={13} />}
        >
          <Stack gap={6}>
            <div>
              <Text fw={550}>
                <Outcome outcome={attempt} detailed />
              </Text>
              <Text size="xs" c="dimmed">
                {t.deliveries.attempt(attempt.number)} · <Time value={attempt.startedAt} precision="second" />{' '}
                · {format.milliseconds(attempt.durationMs)}
              </Text>
            </div>
            {attempt.response && (
              <CodeBlock label={t.deliveries.response} code={attempt.response} maxHeight={160} />
            )}
          </Stack>
        </Timeline.Item>
      ))}
    </Timeline>
  );
}
