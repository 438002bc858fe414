import { sleep } from '#lib/common';
import { getRootCause } from '../errors.ts';
import { getBackoffMs } from '../timing.ts';
import type { Consumer, TopicPartition } from '../types.ts';
import type { ConsumerContext } from './assignment.ts';
import { Session } from './session.ts';

/** Stays in a consumer group until it is stopped, with a new kafkajs consumer after every failure. */
export class GroupMember implements Consumer {
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private session: Session | undefined;
  private hasJoined = false;
  private failureCount = 0;

  constructor(private readonly context: ConsumerContext) {
    this.running = this.run();
  }

  /** True from joining the group until the coordinator stops responding. A rebalance does not clear it. */
  get ready(): boolean {
    return this.hasJoined && this.session?.isConnected === true;
  }

  /** Waits for the handler calls in progress, commits and leaves the group. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      this.session = new Session(this.context, this.session?.memberId, (partitions) =>
        this.reportAssignment(partitions, true),
      );
      try {
        await this.session.run(signal);
      } catch (error) {
        // A new cluster elects a coordinator only after the first few attempts.
        if (this.hasJoined || this.failureCount % 30 === 3) {
          this.context.log.warn('Kafka consumer failed; restarting', {
            err: getRootCause(error),
          });
        }
        this.failureCount++;
        if (this.hasJoined) this.reportAssignment([], false);
      }
      await this.session.close();
      await sleep(getBackoffMs(this.failureCount), signal);
    }
    if (this.hasJoined) this.reportAssignment([], false);
  }

  private reportAssignment(partitions: TopicPartition[], hasJoined: boolean): void {
    this.hasJoined = hasJoined;
    if (hasJoined) this.failureCount = 0;
    try {
      this.context.subscription.onAssignment?.(partitions);
    } catch (err) {
      this.context.log.error('Kafka onAssignment callback failed', { err });
    }
  }
}
