import { setImmediate } from 'node:timers/promises';
import { type Clock, withTimeout } from '#lib/common';
import type { Kafka } from '#lib/kafka';
import type { Log } from '#lib/observability';
import { MessageBuffer } from './message-buffer.ts';
import type { Topics } from './topics.ts';

/** A due time that selects all of an endpoint's due deliveries, and makes its dispatcher check its version. */
export const FROM_START = 0;

/** A send that takes longer marks Kafka as degraded. */
const SLOW_SEND_MS = 500;
const SEND_RETRY_TIMEOUT_MS = 1_000;
/** Delayed wake-ups and health checks are not urgent, so they wait until this long after the previous send. */
const LINGER_MS = 200;
/** Covers the first retries whose wake-up messages a failed send dropped. */
const DEGRADED_DURATION_MS = 60_000;

export interface WakeupReceiver {
  /** Returns true if it owns the endpoint, which then needs no Kafka message. */
  acceptWakeup(endpoint: number, dueAt: number): boolean;
}

/**
 * Publishes wake-up and health-check messages, with one send in flight at a time. A message that cannot be
 * sent is dropped: the state is in PostgreSQL, where the periodic scans find it.
 */
export class WakeupPublisher {
  private readonly buffer: MessageBuffer;
  private receiver: WakeupReceiver | undefined;
  private isSendScheduled = false;
  private lastSend = Promise.resolve();
  private sendStartedAt = Infinity;
  private lingerTimer: NodeJS.Timeout | undefined;
  private lastDrainAt = -Infinity;
  private lastDropAt = -Infinity;

  constructor(
    private readonly kafka: Kafka,
    topics: Topics,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.buffer = new MessageBuffer(topics);
  }

  /** Whether messages are delayed by a slow send, or were dropped recently. */
  get isDegraded(): boolean {
    const now = performance.now();
    return now - this.sendStartedAt > SLOW_SEND_MS || now - this.lastDropAt < DEGRADED_DURATION_MS;
  }

  /** Passes due wake-ups to the dispatcher in this process first, until the result is disposed of. */
  subscribe(receiver: WakeupReceiver): Disposable {
    this.receiver = receiver;
    return { [Symbol.dispose]: () => (this.receiver = undefined) };
  }

  /** At `dueAt`, makes the endpoint's dispatcher fetch the deliveries due from then on. Call it after the commit. */
  wake(endpoint: number, dueAt: number): void {
    if (dueAt <= this.clock.now()) {
      if (this.receiver?.acceptWakeup(endpoint, dueAt)) return;
      this.buffer.addDueWakeup(endpoint, dueAt);
      return this.scheduleSend();
    }
    if (!this.buffer.addDelayedWakeup(endpoint, dueAt)) this.lastDropAt = performance.now();
    this.scheduleSendAfterLinger();
  }

  /** Makes the health-monitor evaluate `endpoints`, and process pending notices and purges. */
  checkHealth(endpoints: number[] = []): void {
    this.buffer.addHealthCheck(endpoints);
    this.scheduleSendAfterLinger();
  }

  /** Waits for the pending messages to be sent, but not for a slow or unavailable Kafka. */
  flush(): Promise<void> {
    if (this.lingerTimer) this.scheduleSend();
    return withTimeout(SLOW_SEND_MS, this.lastSend);
  }

  private scheduleSendAfterLinger(): void {
    if (this.isSendScheduled || this.lingerTimer) return;
    const remainingMs = this.lastDrainAt + LINGER_MS - performance.now();
    if (remainingMs <= 0) this.scheduleSend();
    else this.lingerTimer = setTimeout(() => this.scheduleSend(), remainingMs);
  }

  private scheduleSend(): void {
    clearTimeout(this.lingerTimer);
    this.lingerTimer = undefined;
    if (this.isSendScheduled) return;
    this.isSendScheduled = true;
    this.lastSend = this.lastSend.then(() => this.sendBuffer());
  }

  private async sendBuffer(): Promise<void> {
    await setImmediate();
    this.isSendScheduled = false;
    // Retries for an unavailable partition would delay the messages for all the others.
    const timeoutMs = this.isDegraded ? 0 : SEND_RETRY_TIMEOUT_MS;
    this.sendStartedAt = this.lastDrainAt = performance.now();
    try {
      await this.kafka.send(this.buffer.drainRecords(this.clock.now()), { timeoutMs });
    } catch (err) {
      this.lastDropAt = performance.now();
      this.log.warn('Wake-up messages dropped; the overdue scan will find their deliveries', { err });
    }
    this.sendStartedAt = Infinity;
  }
}
