import { BarChart, type ChartSeries, ChartTooltip } from '@mantine/charts';
import type { Schemas } from '#lib/client';
import { DAY_MS, useFormats } from '../i18n/format.ts';
import { useMessages } from '../i18n/locale.ts';

interface ChartProps {
  activity: Schemas['Activity'];
  series: ChartSeries[];
}

export default function ActivityChart({ activity: { buckets, bucketMs }, series }: ChartProps) {
  const t = useMessages();
  const format = useFormats();
  const spansDays = buckets.length * bucketMs > DAY_MS;
  return (
    <BarChart
      pos="absolute"
      h="100%"
      type="stacked"
      data={buckets}
      dataKey="start"
      series={series}
      tickLine="none"
      strokeDasharray="0"
      gridColor="var(--border)"
      textColor="dimmed"
      valueFormatter={format.number}
      barChartProps={{ barCategoryGap: '14%', margin: { top: 10, left: 10 }, title: t.activity.chart }}
      xAxisProps={{ tickFormatter: spansDays ? format.day : format.hour, minTickGap: 56 }}
      yAxisProps={{ allowDecimals: false, width: 'auto', tickCount: 3 }}
      tooltipProps={{
        content: ({ label, payload }) => (
          <ChartTooltip
            label={label && format.minute(label)}
            payload={payload}
            series={series}
            valueFormatter={format.number}
          />
        ),
      }}
    />
  );
}
