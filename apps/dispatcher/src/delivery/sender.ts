import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import type { DiscardReason, QueuedDelivery } from '#lib/database';
import { DeliveryIds } from '#lib/encryption';
import type { HttpResult } from '#lib/http-client';
import { LeaseManager } from '../ownership/lease-manager.ts';
import type { EndpointQueue } from '../queue/endpoint-queue.ts';
import { QueueRegistry } from '../queue/queue-registry.ts';
import { AttemptMetrics } from '../telemetry/attempt-metrics.ts';
import { AttemptTracer } from '../telemetry/attempt-tracer.ts';
import { type CalendarTime, getMonotonicTime, type MonotonicTime } from '../time.ts';
import { AUTHORIZATION_MAX_AGE_MS } from './authorization.ts';
import { type DeliveryResult, ResultWriter } from './result-writer.ts';

/**
 * Responses are read between event-loop iterations. With this limit, a CPU-bound process keeps few requests
 * and sockets open, and an idle endpoint's new delivery waits for one iteration only.
 */
const MAX_STARTS_PER_ITERATION = 128;
/** A new event needs several iterations, so a few backlogged queues must not make each of them long. */
const MAX_STARTS_PER_QUEUE = 4;
/** `Retry-After` delays the endpoint's other deliveries by at most this. The rejected one waits in full. */
const MAX_THROTTLE_MS = 5 * 60_000;

/** Starts the requests of prefetched deliveries within all limits, and converts each response to a result. */
@Injectable()
export class Sender {
  /** Queues with prefetched deliveries, in round-robin order. */
  private readonly readyQueues = new Set<EndpointQueue>();
  private isIterationScheduled = false;

  constructor(
    private readonly registry: QueueRegistry,
    private readonly leases: LeaseManager,
    private readonly resultWriter: ResultWriter,
    private readonly metrics: AttemptMetrics,
    private readonly tracer: AttemptTracer,
    private readonly deliveryIds: DeliveryIds,
    private readonly clock: Clock,
  ) {}

  get readyQueueCount(): number {
    return this.readyQueues.size;
  }

  /** Call it after any event that may allow the queue to start a request. */
  scheduleQueue(queue: EndpointQueue): void {
    const now = getMonotonicTime();
    if (!this.leases.ownsEndpoint(queue.endpoint, now)) this.registry.haltQueue(queue);
    if (queue.nextDelivery) this.readyQueues.add(queue);
    this.scheduleIteration();
    this.registry.rescheduleQueue(queue, now);
  }

  discardDelivery(queue: EndpointQueue, row: QueuedDelivery, reason: DiscardReason): void {
    this.metrics.recordDiscard(queue.config.contract, reason);
    this.resultWriter.addResult({
      queue,
      endpoint: queue.endpoint,
      delivery: row,
      status: 'discarded',
      retryAt: null,
      reason,
      attempt: null,
      gone: false,
      throttledUntil: null,
    });
  }

  private scheduleIteration(): void {
    if (this.isIterationScheduled || this.readyQueues.size === 0) return;
    this.isIterationScheduled = true;
    setImmediate(() => this.startRequests());
  }

  private startRequests(): void {
    let remainingStarts = Math.min(MAX_STARTS_PER_ITERATION, MAX_STARTS_PER_QUEUE * this.readyQueues.size);
    for (const queue of this.readyQueues) {
      if (remainingStarts === 0) break;
      const now = getMonotonicTime();
      this.readyQueues.delete(queue);
      if (this.prepareStart(queue, now)) {
        this.startRequest(queue, now);
        remainingStarts--;
        if (queue.nextDelivery) this.readyQueues.add(queue);
      }
      this.registry.rescheduleQueue(queue, now);
    }
    this.isIterationScheduled = false;
    this.scheduleIteration();
  }

  /** Returns whether the queue's next delivery may start. Drops a buffer that is expired or cannot be used. */
  private prepareStart(queue: EndpointQueue, now: MonotonicTime): boolean {
    if (!this.leases.ownsEndpoint(queue.endpoint, now)) this.registry.haltQueue(queue);
    const delivery = queue.nextDelivery;
    if (
      delivery &&
      delivery.authorizedAt < Math.max(now - AUTHORIZATION_MAX_AGE_MS, this.leases.lastAcquiredAt)
    ) {
      queue.dropBuffer();
    }
    if (!queue.nextDelivery || queue.isWaiting || this.waitIfRateLimited(queue, now)) return false;
    if (queue.quota.getFreeSlots(now) > 0) return true;
    // No response will reschedule this queue, so it waits for a slot among the fetch candidates.
    if (queue.quota.inFlightCount === 0) queue.dropBuffer();
    return false;
  }

  /** Returns true, and sets a timer, if `rateLimit` or `Retry-After` delays the next request. */
  private waitIfRateLimited(queue: EndpointQueue, now: MonotonicTime): boolean {
    if (!queue.rateLimiter.isEnabled) return false;
    const calendarNow = this.clock.now();
    const delayMs = queue.rateLimiter.getDelayMs(now, calendarNow);
    if (delayMs <= 0) return false;
    const cancelTimer = this.clock.scheduleAt(calendarNow + Math.ceil(delayMs), () => {
      queue.cancelWait();
      this.scheduleQueue(queue);
    });
    queue.beginWait(cancelTimer);
    return true;
  }

  private startRequest(queue: EndpointQueue, now: MonotonicTime): void {
    const { row, body } = queue.dequeue(now);
    const { send, url } = queue.config;
    const slot = queue.quota.acquireSlot(now);
    const startedAt = this.clock.now();
    const message = {
      eventUuid: row.eventId,
      type: row.type,
      tenant: row.tenant,
      getDeliveryHex: () => this.deliveryIds.encode({ endpoint: queue.endpoint, seq: row.seq }),
      body,
      now: startedAt,
    };
    send(message, (response) => {
      queue.quota.releaseSlot(slot, response.error?.code === 'timeout', getMonotonicTime());
      queue.quota.releaseBytes(row.bodyBytes);
      this.handleResponse(queue, row, startedAt, response, url === queue.config.url);
      this.scheduleQueue(queue);
    });
  }

  private handleResponse(
    queue: EndpointQueue,
    row: QueuedDelivery,
    startedAt: CalendarTime,
    response: HttpResult,
    isCurrentUrl: boolean,
  ): void {
    const { contract } = queue.config;
    const now = this.clock.now();
    const decision = contract.classifyResponse(response, row.retryCount + 1, now);
    // A response from a replaced URL must not throttle or pause the endpoint, or delay the retry.
    const failure = decision.outcome === 'delivered' || !isCurrentUrl ? undefined : decision;
    const throttledUntil = failure?.throttledUntil
      ? Math.min(failure.throttledUntil, now + MAX_THROTTLE_MS)
      : null;
    if (throttledUntil) queue.rateLimiter.extendThrottle(throttledUntil);

    const { durationMs, status, excerpt, error } = response;
    const result: DeliveryResult = {
      queue,
      endpoint: queue.endpoint,
      delivery: row,
      status: decision.outcome === 'retry' ? null : decision.outcome,
      retryAt: decision.outcome === 'retry' ? (isCurrentUrl ? decision.retryAt : now) : null,
      reason: null,
      attempt: { startedAt, durationMs, status, excerpt, error },
      gone: failure?.gone ?? false,
      throttledUntil,
    };
    this.metrics.recordAttempt(contract, row, result);
    this.tracer.recordAttempt(queue.config, row, result);
    this.resultWriter.addResult(result);
  }
}
