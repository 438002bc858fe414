import { Box, ColorSwatch, Group, SegmentedControl, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useState } from 'react';
import { unwrapResponse, useApi } from '../api/connection.ts';
import { SLOW_REFETCH_INTERVAL_MS } from '../api/queries.ts';
import { useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';
import { Panel } from '../ui/page.tsx';
import { QueryResult } from '../ui/errors.tsx';

// Lazy-loaded because the chart library doubles the bundle size. If the import fails, only the totals render.
const ActivityChart = lazy(() => import('./activity-chart.tsx').catch(() => ({ default: () => <></> })));

const PERIODS = ['1h', '24h', '7d', '30d'] as const;
const SERIES = ['delivered', 'failed', 'pending', 'discarded'] as const;

export function Activity({ endpointId: id }: { endpointId: string }) {
  const t = useMessages();
  const format = useFormats();
  const api = useApi();
  const [period, setPeriod] = useState<(typeof PERIODS)[number]>('24h');
  const query = useQuery({
    queryKey: ['summary', id, 'activity', period],
    queryFn: () =>
      unwrapResponse(api.GET('/v1/endpoints/{id}/activity', { params: { path: { id }, query: { period } } })),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW_REFETCH_INTERVAL_MS,
  });
  const series = SERIES.map((name) => ({ name, label: t.activity[name], color: `var(--chart-${name})` }));

  const periodSelector = (
    <SegmentedControl
      size="xs"
      aria-label={t.activity.period}
      value={period}
      onChange={setPeriod}
      data={PERIODS.map((value) => ({ value, label: value.replace(/\D/, ' $&') }))}
    />
  );
  return (
    <Panel title={t.activity.title} actions={periodSelector}>
      <QueryResult query={query}>
        {(activity) => (
          <>
            <Group component="dl" m={0} gap="8px min(28px, 3vw)">
              {series.map(({ name, label, color }) => (
                <div key={name}>
                  <Group component="dt" gap={6} fz="xs" c="dimmed">
                    <ColorSwatch size={8} color={color} withShadow={false} /> {label}
                  </Group>
                  <Text component="dd" fz={20} fw={600} lh={1.3}>
                    {format.number(activity.buckets.reduce((sum, bucket) => sum + bucket[name], 0))}
                  </Text>
                </div>
              ))}
            </Group>
            <Box pos="relative" flex={1} mih={150}>
              <Suspense>
                <ActivityChart activity={activity} series={series} />
              </Suspense>
            </Box>
            {activity.countedFrom && (
              <Text size="xs" c="dimmed">
                {t.activity.partial(format.minute(activity.countedFrom))}
              </Text>
            )}
          </>
        )}
      </QueryResult>
    </Panel>
  );
}
