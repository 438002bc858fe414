import kafkajs from 'kafkajs';
import { withTimeout } from '#lib/common';
import { Client, RETRY_OPTIONS } from '../client.ts';
import { MAX_FETCH_BYTES, PARTITION_FETCH_BYTES } from '../cluster.ts';
import { type ConsumerGroup, overrideConsumerGroup } from '../patches/consumer-group.ts';
import { waitForNextTick } from '../timing.ts';
import type { TopicPartition } from '../types.ts';
import { Assignment, type ConsumerContext, IDLE_WAIT_MS } from './assignment.ts';

/** The default `group.min.session.timeout.ms`. */
const SESSION_TIMEOUT_MS = 6000;
const REBALANCE_TIMEOUT_MS = 10_000;
const HEARTBEAT_MAX_AGE_MS = 4000;
/** Lag is reported at the same interval. */
const COMMIT_INTERVAL_MS = 1000;
const HANDLER_GRACE_MS = 4000;
const FINAL_COMMIT_TIMEOUT_MS = 2000;

/** One kafkajs consumer, from connecting until it is stopped or fails. */
export class Session {
  private readonly client: Client;
  private readonly consumer: kafkajs.Consumer;
  private readonly failed = new AbortController();
  private assignment: Assignment | undefined;
  /** The assigned topics that were readable at the latest join. */
  private readableTopics: string[] = [];
  /** When the coordinator last responded. During a join, which sends no heartbeats, the join's deadline. */
  private lastHeartbeatAt = performance.now() + REBALANCE_TIMEOUT_MS;

  constructor(
    private readonly context: ConsumerContext,
    /** Initially the previous session's member id. */
    public memberId: string | undefined,
    private readonly onJoin: (partitions: TopicPartition[]) => void,
  ) {
    const { groupId } = context.subscription;
    this.client = new Client(context.cluster.options);
    this.consumer = this.client.kafkajs.consumer({
      groupId,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: REBALANCE_TIMEOUT_MS,
      heartbeatInterval: IDLE_WAIT_MS - 100,
      maxBytesPerPartition: PARTITION_FETCH_BYTES,
      maxBytes: MAX_FETCH_BYTES,
      // The maximum delay in detecting new topics and partitions.
      metadataMaxAge: 2500,
      allowAutoTopicCreation: false,
      partitionAssigners: [(context) => this.extendAssigner(kafkajs.PartitionAssigners.roundRobin(context))],
      // kafkajs restarts after only some errors, so `GroupMember` performs every restart.
      retry: { ...RETRY_OPTIONS, retries: 5, restartOnFailure: () => Promise.resolve(false) },
    });
    const { events } = this.consumer;
    this.consumer.on(events.CRASH, ({ payload }) => this.failed.abort(payload.error));
    this.consumer.on(events.HEARTBEAT, () => (this.lastHeartbeatAt = performance.now()));
    this.consumer.on(events.GROUP_JOIN, ({ payload }) => this.handleJoin(payload));
    // No hook can delay a rebalance, but a commit sent from this event still precedes the join.
    this.consumer.on(
      events.REBALANCING,
      () => void Promise.all([this.assignment?.stop(0), this.assignment?.commitOffsets()]),
    );
  }

  get isConnected(): boolean {
    return !this.failed.signal.aborted && performance.now() - this.lastHeartbeatAt < HEARTBEAT_MAX_AGE_MS;
  }

  /** Returns when stopped or when a topic was re-created or became unauthorized, and throws when the consumer fails. */
  async run(stopping: AbortSignal): Promise<void> {
    const { subscription } = this.context;
    const interrupted = AbortSignal.any([stopping, this.failed.signal]);
    this.start().catch((error: unknown) => this.failed.abort(error));
    let pendingCommit: Promise<unknown> | undefined;
    for (;;) {
      await waitForNextTick(COMMIT_INTERVAL_MS, interrupted);
      const { assignment } = this;
      if (stopping.aborted) return;
      this.failed.signal.throwIfAborted();
      if (assignment?.hasRecreatedTopic || this.readableTopics.some((topic) => this.isUnauthorized(topic)))
        return;
      if (performance.now() - this.lastHeartbeatAt > SESSION_TIMEOUT_MS)
        throw new Error(`No heartbeat response from the group coordinator for ${SESSION_TIMEOUT_MS} ms`);
      if (!assignment) continue;
      for (const topic of subscription.topics) subscription.onLag?.(topic, assignment.getLag(topic));
      pendingCommit ??= Promise.allSettled([
        assignment.commitOffsets(),
        assignment.refreshPausedEndOffsets(),
      ]).then(() => (pendingCommit = undefined));
    }
  }

  /** Waits for the handler calls in progress. If the coordinator is reachable, commits and leaves the group. */
  async close(): Promise<void> {
    const { assignment, isConnected } = this;
    this.failed.abort();
    await assignment?.stop(HANDLER_GRACE_MS);
    if (!isConnected) return this.client.destroy();
    if (assignment) await withTimeout(FINAL_COMMIT_TIMEOUT_MS, assignment.commitOffsets());
    await this.client.closeAfter(this.consumer.disconnect());
  }

  private async start(): Promise<void> {
    await this.consumer.connect();
    await this.consumer.subscribe({ topics: this.context.subscription.topics, fromBeginning: true });
    await this.consumer.run({
      autoCommit: false,
      eachBatch: async ({ batch }) => this.assignment?.receiveBatch(batch),
    });
  }

  private isUnauthorized(topic: string): boolean {
    return this.context.cluster.getTopicStatus(topic) === 'unauthorized';
  }

  private extendAssigner(
    assigner: kafkajs.Assigner,
  ): kafkajs.Assigner & { onGroupConnect(group: ConsumerGroup): void } {
    const {
      cluster,
      subscription: { maxWaitMs = IDLE_WAIT_MS },
    } = this.context;
    const getMaxWaitMs = (): number => Math.min(maxWaitMs, this.assignment?.fetchWaitMs ?? IDLE_WAIT_MS);
    return {
      ...assigner,
      onGroupConnect: (group) =>
        overrideConsumerGroup(group, { cluster, previousMemberId: this.memberId, getMaxWaitMs }),
      // kafkajs has no event for the start of a join, but calls `protocol` in each one.
      protocol: (subscription) => {
        this.lastHeartbeatAt = performance.now() + REBALANCE_TIMEOUT_MS;
        return assigner.protocol(subscription);
      },
    };
  }

  private handleJoin({ memberId, memberAssignment }: kafkajs.ConsumerGroupJoinEvent['payload']): void {
    this.memberId = memberId;
    if (this.failed.signal.aborted) return;
    const partitions = Object.entries(memberAssignment).flatMap(([topic, indexes]) =>
      indexes.toSorted((a, b) => a - b).map((partition) => ({ topic, partition })),
    );
    this.lastHeartbeatAt = performance.now();
    this.readableTopics = Object.keys(memberAssignment).filter((topic) => !this.isUnauthorized(topic));
    void this.assignment?.stop(0);
    this.assignment = new Assignment(this.consumer, this.context, partitions);
    this.assignment.opened.catch((error: unknown) => this.failed.abort(error));
    this.onJoin(partitions);
  }
}
