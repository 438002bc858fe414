import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import {
  BodyRepository,
  GrantRepository,
  type PageRequest,
  type QueuedDelivery,
  QueueRepository,
} from '#lib/database';
import { FanOutService } from '#lib/fan-out';
import { Log } from '#lib/observability';
import {
  AUTHORIZATION_MAX_AGE_MS,
  type Authorizer,
  type FetchResult,
  loadAuthorizer,
} from '../delivery/authorization.ts';
import { Sender } from '../delivery/sender.ts';
import { Capacity } from '../limits/capacity.ts';
import { getMonotonicTime, type MonotonicTime } from '../time.ts';
import { EndpointConfigLoader } from './endpoint-config-loader.ts';
import type { EndpointQueue } from './endpoint-queue.ts';
import { QueueRegistry } from './queue-registry.ts';

/** A smaller fetch would not be faster. */
const MIN_ROW_LIMIT = 128;
const MAX_ROW_LIMIT = 2_048;
const MAX_UNCACHED_BYTES = 8 * 2 ** 20;

/** The state of one fetch for many queues. */
interface FetchBatch {
  readonly startedAt: MonotonicTime;
  readonly requests: Map<EndpointQueue, PageRequest>;
  /** Rows claimed for sending, each with its body if that was cached. */
  readonly claimedRows: { queue: EndpointQueue; row: QueuedDelivery; body: Buffer | undefined }[];
  readonly queuesWithoutMemory: Set<EndpointQueue>;
  uncachedBytes: number;
}

/** Fills the prefetch buffers of many queues with one query. */
@Injectable()
export class Prefetcher {
  /** Shrinks while fetches are so slow that their authorization would expire on arrival. */
  private rowLimit = MAX_ROW_LIMIT;

  constructor(
    private readonly queueRepository: QueueRepository,
    private readonly grants: GrantRepository,
    private readonly bodies: BodyRepository,
    private readonly registry: QueueRegistry,
    private readonly capacity: Capacity,
    private readonly configLoader: EndpointConfigLoader,
    private readonly sender: Sender,
    private readonly fanOut: FanOutService,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Returns false if no queue had capacity for a row. */
  async fetchBatch(): Promise<boolean> {
    const startedAt = getMonotonicTime();
    const requests = this.createRequests(startedAt);
    if (requests.size === 0) return false;

    const batch: FetchBatch = {
      startedAt,
      requests,
      claimedRows: [],
      queuesWithoutMemory: new Set(),
      uncachedBytes: 0,
    };
    try {
      const results = await this.readQueues(requests);
      const authorize = await loadAuthorizer(this.grants, results);
      for (const result of results) this.claimRows(batch, result, authorize);
      await this.fillBuffers(batch);
    } catch (error) {
      for (const { queue, row } of batch.claimedRows) queue.releaseClaim(row);
      for (const queue of requests.keys()) this.registry.addFetchCandidate(queue);
      throw error;
    } finally {
      const now = getMonotonicTime();
      for (const queue of requests.keys()) queue.endFetch(now);
    }

    const wasSlow = getMonotonicTime() - startedAt > AUTHORIZATION_MAX_AGE_MS / 2;
    this.rowLimit = wasSlow
      ? Math.max(this.rowLimit / 2, MIN_ROW_LIMIT)
      : Math.min(this.rowLimit * 2, MAX_ROW_LIMIT);
    for (const queue of requests.keys()) this.sender.scheduleQueue(queue);
    // They become candidates after a response or a rebalance, instead of fetching the same rows in a loop.
    for (const queue of batch.queuesWithoutMemory) this.registry.removeFetchCandidate(queue);
    return true;
  }

  private createRequests(now: MonotonicTime): Map<EndpointQueue, PageRequest> {
    const requests = new Map<EndpointQueue, PageRequest>();
    // Ready queues have rows already, and further rows would expire behind them.
    let totalRowCount = this.sender.readyQueueCount;
    let reservedSlots = totalRowCount;
    for (const queue of this.registry.fetchCandidates) {
      if (totalRowCount >= this.rowLimit || reservedSlots >= this.capacity.freeSlots) break;
      const freeSlots = queue.quota.getFreeSlots(now, reservedSlots);
      // No response will reschedule this queue, so it keeps its position.
      if (freeSlots === 0 && queue.quota.inFlightCount === 0 && !queue.needsConfigCheck) continue;
      this.registry.removeFetchCandidate(queue);

      const rowCount = queue.planFetchSize(freeSlots, now);
      if (rowCount === undefined) continue;
      requests.set(queue, queue.beginFetch(rowCount));
      totalRowCount += rowCount;
      reservedSlots += Math.min(freeSlots, rowCount);
    }
    return requests;
  }

  /** Also reloads outdated configurations, and halts the queues of paused, deleted and unsendable endpoints. */
  private async readQueues(requests: FetchBatch['requests']): Promise<FetchResult[]> {
    const pages = await this.queueRepository.readPages({
      requests: [...requests.values()],
      now: this.clock.now(),
    });
    const results = pages.map((page) => ({ queue: this.registry.getOrCreateQueue(page.endpoint), page }));
    const isCurrent = ({ queue, page }: FetchResult) => queue.configVersion === page.version;
    const outdatedQueues = results.filter((result) => !isCurrent(result)).map(({ queue }) => queue);
    const reloadedQueues =
      outdatedQueues.length > 0 ? await this.configLoader.reloadConfigs(outdatedQueues) : new Set();
    for (const queue of requests.keys()) queue.markConfigVerified();

    const sendableResults = results.filter((result) => isCurrent(result) || reloadedQueues.has(result.queue));
    if (sendableResults.length < requests.size) {
      const sendableQueues = new Set(sendableResults.map(({ queue }) => queue));
      for (const queue of requests.keys()) if (!sendableQueues.has(queue)) this.registry.haltQueue(queue);
    }
    return sendableResults;
  }

  private claimRows(batch: FetchBatch, result: FetchResult, authorize: Authorizer): void {
    const { queue, page } = result;
    const request = batch.requests.get(queue)!;
    if (!queue.acceptFetchResult(request, page.throttledUntil)) return;

    for (const row of page.deliveries) {
      if (queue.skipIfClaimed(row)) continue;
      const discardReason = authorize(result, row);
      if (discardReason) {
        queue.claimForDiscarding(row);
        this.sender.discardDelivery(queue, row, discardReason);
        continue;
      }
      if (batch.uncachedBytes >= MAX_UNCACHED_BYTES) return;
      if (!queue.claimForSending(row, batch.startedAt)) {
        batch.queuesWithoutMemory.add(queue);
        return;
      }
      const body = this.fanOut.recentBodies.claimBody(row);
      if (!body) batch.uncachedBytes += row.bodyBytes;
      batch.claimedRows.push({ queue, row, body });
    }
    queue.completeFetchResult(request, page.deliveries.length);
  }

  private async fillBuffers({ claimedRows, startedAt }: FetchBatch): Promise<void> {
    const uncachedRows = claimedRows.filter(({ body }) => !body).map(({ row }) => row);
    const storedBodies = await this.bodies.readBodies(uncachedRows);
    for (const { queue, row, body: cachedBody } of claimedRows) {
      const body = cachedBody ?? storedBodies.get(row.seq);
      if (body) {
        queue.enqueue({ row, body, authorizedAt: startedAt });
        continue;
      }
      // Retention has just moved the body, or an erasure is in progress.
      this.log.warn('Event body not found; delivery skipped until the next overdue scan', {
        endpoint: queue.config.id,
        seq: row.seq,
      });
      queue.abandonClaim(row, getMonotonicTime());
    }
  }
}
