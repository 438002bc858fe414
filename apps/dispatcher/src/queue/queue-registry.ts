import { Injectable } from '@nestjs/common';
import { Capacity } from '../limits/capacity.ts';
import type { MonotonicTime } from '../time.ts';
import { EndpointQueue } from './endpoint-queue.ts';

const MAX_IDLE_DURATION_MS = 60_000;

export interface FetchListener {
  onFetchNeeded(): void;
}

/** Holds the endpoint queues, and indexes the active ones and those that need a fetch. */
@Injectable()
export class QueueRegistry {
  private readonly queues = new Map<number, EndpointQueue>();
  private readonly active = new Set<EndpointQueue>();
  private readonly candidates = new Set<EndpointQueue>();
  private readonly listeners: FetchListener[] = [];

  constructor(private readonly capacity: Capacity) {}

  /** Queues that have claimed rows or may have rows to fetch. */
  get activeQueues(): ReadonlySet<EndpointQueue> {
    return this.active;
  }

  /** Queues that need a fetch, in the order in which they began to need it. */
  get fetchCandidates(): ReadonlySet<EndpointQueue> {
    return this.candidates;
  }

  subscribe(listener: FetchListener): void {
    this.listeners.push(listener);
  }

  findQueue(endpoint: number): EndpointQueue | undefined {
    return this.queues.get(endpoint);
  }

  getBlockedQueues(now: MonotonicTime): Iterable<EndpointQueue> {
    return this.queues.values().filter((queue) => queue.isBlocked(now));
  }

  getOrCreateQueue(endpoint: number): EndpointQueue {
    return this.queues.getOrInsertComputed(endpoint, () => new EndpointQueue(endpoint, this.capacity));
  }

  /** Updates `activeQueues` and `fetchCandidates`. Call it after any change to the queue. */
  rescheduleQueue(queue: EndpointQueue, now: MonotonicTime): void {
    if (queue.isIdle) {
      queue.markIdle(now);
      this.active.delete(queue);
      return;
    }
    this.active.add(queue);
    if (queue.needsFetch) this.candidates.add(queue);
    if (this.candidates.size > 0) for (const listener of this.listeners) listener.onFetchNeeded();
  }

  addFetchCandidate(queue: EndpointQueue): void {
    this.candidates.add(queue);
  }

  removeFetchCandidate(queue: EndpointQueue): void {
    this.candidates.delete(queue);
  }

  haltQueue(queue: EndpointQueue): void {
    queue.halt();
    this.candidates.delete(queue);
  }

  rebalanceCapacity(now: MonotonicTime): void {
    this.capacity.rebalance(
      this.active.values().map((queue) => queue.quota),
      now,
    );
  }

  evictIdleQueues(now: MonotonicTime): void {
    for (const queue of this.queues.values()) {
      if (!this.active.has(queue) && queue.getIdleDurationMs(now) > MAX_IDLE_DURATION_MS)
        this.queues.delete(queue.endpoint);
    }
  }
}
