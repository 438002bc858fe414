import type { Kafka } from '#lib/kafka';
import type { Metrics } from '#lib/observability';

const REASONS = ['missing', 'unauthorized'] as const;

export function registerTopicStatusGauge(metrics: Metrics, kafka: Kafka, topics: string[]): void {
  const help = "1 while a contract's topic does not exist or may not be read.";
  metrics.gauge('ingest_topic_unavailable', help, ['topic', 'reason'], (gauge) => {
    for (const topic of topics) {
      for (const reason of REASONS)
        gauge.set({ topic, reason }, Number(kafka.getTopicStatus(topic) === reason));
    }
  });
}
