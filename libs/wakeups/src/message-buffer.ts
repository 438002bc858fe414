import type { OutgoingRecord } from '#lib/kafka';
import { DueTimes } from './due-times.ts';
import type { HealthMessage, WakeupMessage } from './messages.ts';
import { getShard, type Topics } from './topics.ts';

const MAX_ENTRIES_PER_RECORD = 5_000;
/** Limits memory while a send is blocked. The other collections have at most one entry for each endpoint. */
export const MAX_DELAYED_ENTRIES = 100_000;

function* encodeWakeups(entries: WakeupMessage['work'], holdUntil?: number): Iterable<string> {
  for (let start = 0; start < entries.length; start += MAX_ENTRIES_PER_RECORD) {
    const message: WakeupMessage = { holdUntil, work: entries.slice(start, start + MAX_ENTRIES_PER_RECORD) };
    yield JSON.stringify(message);
  }
}

/** Collects unsent messages, and merges them into few Kafka records. */
export class MessageBuffer {
  private dueWakeups = new DueTimes();
  private delayedWakeups: WakeupMessage['work'] = [];
  /** An empty set still produces a message. */
  private healthCheckEndpoints: Set<number> | undefined;

  constructor(private readonly topics: Topics) {}

  addDueWakeup(endpoint: number, dueAt: number): void {
    this.dueWakeups.add(endpoint, dueAt);
  }

  /** Returns false, and adds nothing, if the buffer is full. */
  addDelayedWakeup(endpoint: number, dueAt: number): boolean {
    if (this.delayedWakeups.length >= MAX_DELAYED_ENTRIES) return false;
    this.delayedWakeups.push([endpoint, dueAt]);
    return true;
  }

  addHealthCheck(endpoints: number[]): void {
    this.healthCheckEndpoints ??= new Set();
    for (const endpoint of endpoints) this.healthCheckEndpoints.add(endpoint);
  }

  drainRecords(now: number): OutgoingRecord[] {
    const { topics } = this;
    const records: OutgoingRecord[] = [];
    for (const [partitionHint, entries] of Map.groupBy(this.dueWakeups, ([endpoint]) => getShard(endpoint))) {
      for (const value of encodeWakeups(entries))
        records.push({ topic: topics.deliveries, partitionHint, value });
    }
    const entriesByTopic = Map.groupBy(this.delayedWakeups, ([, dueAt]) =>
      topics.selectDelayTopic(dueAt - now),
    );
    for (const [{ name, delayMs }, entries] of entriesByTopic) {
      for (const value of encodeWakeups(entries, now + delayMs)) records.push({ topic: name, value });
    }
    if (this.healthCheckEndpoints) {
      const message: HealthMessage = { endpoints: [...this.healthCheckEndpoints] };
      records.push({ topic: topics.health, value: JSON.stringify(message) });
    }

    this.dueWakeups = new DueTimes();
    this.delayedWakeups = [];
    this.healthCheckEndpoints = undefined;
    return records;
  }
}
