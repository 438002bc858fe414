import type { Cluster } from './cluster.ts';
import { createTopicError, ERROR_CODE } from './errors.ts';
import type { TopicSpec } from './types.ts';

interface CreateTopicsResponse {
  topicErrors: { topic: string; errorCode: number; errorMessage?: string | null }[];
}

const DEFAULT_REPLICATION_FACTOR = 3;
const CREATE_TIMEOUT_MS = 5000;

/**
 * Creates the topics that the cached metadata lacks. The default replication factor is lowered only when the
 * controller rejects it: the controller also counts brokers that are down, which Metadata responses omit.
 */
export async function createMissingTopics(cluster: Cluster, specs: TopicSpec[]): Promise<void> {
  const missing = specs.filter(({ name }) => !cluster.getTopic(name));
  if (missing.length === 0) return;
  const configuredFactor = cluster.options.replicationFactor;
  for (let replicationFactor = configuredFactor ?? DEFAULT_REPLICATION_FACTOR; ; replicationFactor--) {
    const topics = missing.map(({ name, partitions, retentionMs }) => ({
      topic: name,
      numPartitions: partitions,
      replicationFactor,
      configEntries: [
        { name: 'retention.ms', value: String(retentionMs) },
        // A broker default of `compact` would reject records without a key.
        { name: 'cleanup.policy', value: 'delete' },
      ],
    }));
    const { topicErrors } = await cluster.pool.request<CreateTopicsResponse>(
      cluster.getControllerAddress(),
      'CreateTopics',
      { topics, validateOnly: false, timeout: CREATE_TIMEOUT_MS },
      { waitMs: CREATE_TIMEOUT_MS },
    );
    const failed = topicErrors.find(
      ({ errorCode }) => errorCode && errorCode !== ERROR_CODE.topicAlreadyExists,
    );
    if (!failed) return cluster.refresh(missing.map(({ name }) => name));
    const error = createTopicError(failed.topic, failed.errorCode, failed.errorMessage);
    if (failed.errorCode !== ERROR_CODE.invalidReplicationFactor || replicationFactor === 1) throw error;
    if (configuredFactor) {
      throw Object.assign(error, {
        message: `${error.message} (KAFKA_REPLICATION_FACTOR is ${configuredFactor})`,
      });
    }
  }
}
