import { randomUUID } from 'node:crypto';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { sleep } from '#lib/common';
import { LeaseRepository } from '#lib/database';
import { Log, Readiness } from '#lib/observability';
import { getShard } from '#lib/wakeups';
import { QueueRegistry } from '../queue/queue-registry.ts';
import { addMilliseconds, getMonotonicTime, type MonotonicTime, NEVER } from '../time.ts';
import { assignShards } from './shard-assignment.ts';

const LEASE_DURATION_MS = 7_000;
/** Sending stops this long before another dispatcher could acquire an unrenewed lease. */
const LEASE_MARGIN_MS = 1_000;
const RENEWAL_INTERVAL_MS = 1_000;
const HANDOVER_POLL_INTERVAL_MS = 100;
const ERROR_BACKOFF_MS = 500;

export interface OwnershipListener {
  /** Their wake-up messages were sent to the previous owner, so the listener must look for due deliveries. */
  onShardsAcquired(): void;
  onEndpointAcquired(endpoint: number): void;
}

/**
 * Decides which endpoints this dispatcher may send to. The live dispatchers divide the shards by rank, and a
 * lease makes each shard exclusive while their views of the membership differ. A reassigned shard is released
 * at once, except for its endpoints with requests in flight, which are leased and released individually.
 */
@Injectable()
export class LeaseManager implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly id = randomUUID();
  private readonly listeners = new Set<OwnershipListener>();
  private heartbeat = 0;
  /** Undefined until the membership has been read. */
  private assignedShards: Set<number> | undefined;
  private heldShards = new Set<number>();
  private heldUntil = NEVER;
  private acquiredAt = NEVER;
  private peerEndpoints = new Set<number>();
  private isStopping = false;
  private sleepController = new AbortController();
  private renewalLoop: Promise<void> | undefined;

  constructor(
    private readonly leaseRepository: LeaseRepository,
    private readonly registry: QueueRegistry,
    private readonly readiness: Readiness,
    private readonly log: Log,
  ) {}

  /** When this dispatcher last acquired an endpoint. Another dispatcher may have sent what was read before then. */
  get lastAcquiredAt(): MonotonicTime {
    return this.acquiredAt;
  }

  /** Also true with no shard: a new replica must become ready while its predecessors still hold the leases. */
  get isRenewed(): boolean {
    return getMonotonicTime() < this.heldUntil;
  }

  get ownedShards(): number[] {
    return this.isRenewed ? [...this.heldShards] : [];
  }

  ownsEndpoint(endpoint: number, now: MonotonicTime): boolean {
    return (
      now < this.heldUntil && this.heldShards.has(getShard(endpoint)) && !this.peerEndpoints.has(endpoint)
    );
  }

  subscribe(listener: OwnershipListener): void {
    this.listeners.add(listener);
  }

  onApplicationBootstrap(): void {
    this.readiness.require('dispatcher', () => this.isRenewed);
    this.renewalLoop = this.runRenewalLoop();
  }

  /** Releases every shard, and resolves when the last endpoint lease is released or has expired. */
  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    this.setAssignment(new Set());
    await this.renewalLoop;
  }

  private setAssignment(shards: Set<number>): void {
    this.assignedShards = shards;
    this.heldShards = this.heldShards.intersection(shards);
    this.sleepController.abort();
  }

  private async runRenewalLoop(): Promise<void> {
    for (;;) {
      this.sleepController = new AbortController();
      const wasStopping = this.isStopping;
      try {
        const isStable = await this.renewOnce();
        if (wasStopping && isStable) return;
        await sleep(isStable ? RENEWAL_INTERVAL_MS : HANDOVER_POLL_INTERVAL_MS, this.sleepController.signal);
      } catch (err) {
        this.log.warn('Lease renewal failed; retrying', { err });
        if (wasStopping && !this.isRenewed) return;
        await sleep(ERROR_BACKOFF_MS);
      }
    }
  }

  /** Returns false while a handover is in progress. */
  private async renewOnce(): Promise<boolean> {
    const requestedAt = getMonotonicTime();
    const requestedShards = this.assignedShards;
    const drainingEndpoints = [...this.registry.activeQueues]
      .filter((queue) => !this.heldShards.has(getShard(queue.endpoint)) && queue.hasUnsettledDeliveries)
      .map((queue) => queue.endpoint);

    const { grantedShards, peers, previousHeartbeat } = await this.leaseRepository.renewLeases({
      owner: this.id,
      heartbeat: this.isStopping ? null : this.heartbeat + 1,
      shards: [...(requestedShards ?? [])],
      endpoints: drainingEndpoints,
      durationMs: LEASE_DURATION_MS,
    });
    // After an expiry, or a failover that lost writes, the queue may have changed without a wake-up message.
    const wasInterrupted = !this.isRenewed || previousHeartbeat !== this.heartbeat;
    const hasNewShards = grantedShards.some((shard) => wasInterrupted || !this.heldShards.has(shard));
    const needsPeerEndpoints = hasNewShards || this.peerEndpoints.size > 0;
    const peerEndpoints = new Set(
      needsPeerEndpoints ? await this.leaseRepository.readPeerEndpoints(this.id) : [],
    );
    const newEndpoints = this.peerEndpoints.difference(peerEndpoints);

    const assignedShards = this.isStopping ? new Set<number>() : assignShards(this.id, peers);
    if (requestedShards?.symmetricDifference(assignedShards).size !== 0) this.setAssignment(assignedShards);
    this.heartbeat++;
    this.heldShards = new Set(grantedShards).intersection(assignedShards);
    this.peerEndpoints = peerEndpoints;
    if (requestedShards) this.heldUntil = addMilliseconds(requestedAt, LEASE_DURATION_MS - LEASE_MARGIN_MS);

    if (hasNewShards || newEndpoints.size > 0) this.acquiredAt = getMonotonicTime();
    for (const listener of this.listeners) {
      if (hasNewShards) listener.onShardsAcquired();
      for (const endpoint of newEndpoints) listener.onEndpointAcquired(endpoint);
    }
    return (
      this.heldShards.size === assignedShards.size &&
      drainingEndpoints.length === 0 &&
      peerEndpoints.size === 0
    );
  }
}
