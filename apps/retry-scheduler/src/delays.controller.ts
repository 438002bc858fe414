import { Controller, type OnApplicationShutdown } from '@nestjs/common';
import { type Cancel, Clock } from '#lib/common';
import { OnBatch, type RecordBatch } from '#lib/kafka';
import { readWakeupMessage, WakeupPublisher, Topics } from '#lib/wakeups';

const MAX_CLOCK_SKEW_MS = 5_000;

/**
 * Times retries. All records of a delay topic have the same delay, so a partition is paused until its first
 * record's `holdUntil`. Each entry is then forwarded to its dispatcher if it is due, or to another delay topic.
 */
@Controller()
export class DelaysController implements OnApplicationShutdown {
  private readonly resumeTimers = new Map<string, Cancel>();

  constructor(
    private readonly wakeups: WakeupPublisher,
    private readonly topics: Topics,
    private readonly clock: Clock,
  ) {}

  @OnBatch('retry-scheduler')
  async forwardWakeups(batch: RecordBatch): Promise<void> {
    const now = this.clock.now();
    // A record from a machine whose clock is far ahead would block its partition, so it is rescheduled.
    const maxHoldUntil =
      now + this.topics.delays.find(({ name }) => name === batch.topic)!.delayMs + MAX_CLOCK_SKEW_MS;
    for (const [index, record] of batch.records.entries()) {
      const { holdUntil, work } = readWakeupMessage(record.value);
      if (holdUntil > now && holdUntil <= maxHoldUntil) {
        this.pausePartition(batch, index, holdUntil);
        break;
      }
      for (const [endpoint, dueAt] of work) this.wakeups.wake(endpoint, dueAt);
    }
    await this.wakeups.flush();
  }

  onApplicationShutdown(): void {
    for (const cancel of this.resumeTimers.values()) cancel();
  }

  private pausePartition(batch: RecordBatch, index: number, until: number): void {
    const partition = `${batch.topic}/${batch.partition}`;
    this.resumeTimers.get(partition)?.();
    this.resumeTimers.set(partition, this.clock.scheduleAt(until, batch.deferFrom(index)));
  }
}
