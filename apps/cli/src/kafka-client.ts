import { Kafka } from '#lib/kafka';
import { Log } from '#lib/observability';

/** A short-lived connection to the broker of `aviso dev`. */
export async function withKafka(
  brokers: string[],
  operation: (kafka: Kafka) => Promise<void>,
): Promise<void> {
  const kafka = new Kafka({ brokers, clientId: 'aviso-cli' }, Log.create('silent'));
  await kafka.connect();
  try {
    await operation(kafka);
  } finally {
    await kafka.close();
  }
}
