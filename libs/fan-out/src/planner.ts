import type { PreparedEvent } from '#lib/contract';
import { type BatchContext, DEDUPLICATION_MS, type KnownEvent, type NewDelivery } from '#lib/database';
import { DueTimes } from '#lib/wakeups';
import type { BatchLimits, BatchSize } from './batch-limits.ts';
import { type RouteMatch, RouteMatcher } from './route-matcher.ts';
import type { EventResults, Outcome, Submission, SubmissionResult } from './types.ts';

/** A batch takes no further event after this much matching time, so that other submissions are not delayed. */
const MAX_MATCHING_MS = 100;

export interface Plan {
  /** One for each submission. */
  results: SubmissionResult[];
  events: PreparedEvent[];
  /** By endpoint. */
  deliveries: Map<number, NewDelivery[]>;
  /** The endpoints to wake, each with the due time of its oldest delivery in this batch. */
  dueTimes: DueTimes;
  expiredIds: string[];
  /** The ids of `unknown_tenant` events, except those that predate an erasure. */
  unknownTenants: Set<string>;
  /** Includes the events that are not stored, as duplicates or unmatched. */
  size: BatchSize;
  filterErrorCount: number;
  discardedCount: number;
}

export interface PlanOptions {
  limits: BatchLimits;
  discardWhilePaused: boolean;
  now: number;
}

/** Null for an event that predates an erasure of its tenant id. */
type EventMatch = RouteMatch | null;

/** Decides what one batch stores: drops duplicates, and fans out new events until a limit is reached. */
export class BatchPlanner {
  private readonly plan: Plan;
  private readonly known: Map<string, KnownEvent>;
  private readonly unknownTenants: Set<string>;
  private readonly omittedTenants: Set<string>;
  private readonly erasureTimes: Map<string, number>;
  private readonly matcher: RouteMatcher;

  constructor(
    context: BatchContext,
    private readonly options: PlanOptions,
  ) {
    const isExpired = (event: KnownEvent) => event.acceptedAt <= options.now - DEDUPLICATION_MS;
    this.known = new Map(context.known.filter((key) => !isExpired(key)).map((key) => [key.id, key]));
    this.unknownTenants = new Set(context.unknownTenants);
    this.omittedTenants = new Set(context.omittedTenants);
    this.erasureTimes = new Map(context.erasures.map(({ tenant, erasedAt }) => [tenant, erasedAt]));
    this.matcher = new RouteMatcher(context.routes);
    this.plan = {
      results: [],
      events: [],
      deliveries: new Map(),
      dueTimes: new DueTimes(),
      expiredIds: context.known.filter(isExpired).map((key) => key.id),
      unknownTenants: new Set(),
      size: { events: 0, bytes: 0, deliveries: 0 },
      filterErrorCount: 0,
      discardedCount: 0,
    };
  }

  /** The first submission is never deferred, so every batch makes progress. */
  async planBatch(submissions: Submission[]): Promise<Plan> {
    let isFull = false;
    for (const [index, submission] of submissions.entries()) {
      const result: SubmissionResult = isFull
        ? 'deferred'
        : await this.planSubmission(submission, index === 0);
      isFull = typeof result === 'string' || result.outcomes.length < submission.events.length;
      this.plan.results.push(result);
    }
    return this.plan;
  }

  private async planSubmission(submission: Submission, isFirst: boolean): Promise<SubmissionResult> {
    const { events, allOrNone } = submission;
    const conflictResults = allOrNone ? this.findConflicts(events) : null;
    if (conflictResults) return conflictResults;

    const { matches, size } = await this.matchPrefix(submission, isFirst);
    if (matches.length < events.length) {
      if (allOrNone && isFirst) return 'oversized';
      if (allOrNone || matches.length === 0) return 'deferred';
    }
    this.plan.size = size;
    return {
      outcomes: matches.map((match, index) => this.addEvent(events[index]!, match)),
      endpointCounts: matches.map((match) => match?.routes.length ?? 0),
    };
  }

  private findConflicts(events: PreparedEvent[]): EventResults | null {
    const digests = new Map<string, number>();
    const outcomes = events.map(({ uuid, digest }): Outcome => {
      const expected = this.known.get(uuid)?.digest ?? digests.getOrInsert(uuid, digest);
      return expected === digest ? 'unmatched' : 'conflict';
    });
    return outcomes.includes('conflict') ? { outcomes, endpointCounts: events.map(() => 0) } : null;
  }

  /** Matches the longest prefix that fits, and returns the batch's size with it. */
  private async matchPrefix({ events, timestamps }: Submission, isFirst: boolean) {
    const matches: EventMatch[] = [];
    let { size } = this.plan;
    for (const [index, event] of events.entries()) {
      const isRequired = isFirst && index === 0;
      if (this.omittedTenants.has(event.tenant)) break;
      if (!isRequired && this.matcher.elapsedMs >= MAX_MATCHING_MS) break;
      const isErased =
        (timestamps?.[index] ?? Infinity) <= (this.erasureTimes.get(event.tenant) ?? -Infinity);
      const match = isErased ? null : await this.matcher.matchEvent(event);
      const nextSize = {
        events: size.events + 1,
        bytes: size.bytes + event.body.length,
        deliveries: size.deliveries + (match?.routes.length ?? 0),
      };
      if (!isRequired && !this.options.limits.allowsSize(nextSize)) break;
      size = nextSize;
      matches.push(match);
    }
    return { matches, size };
  }

  private addEvent(event: PreparedEvent, match: EventMatch): Outcome {
    if (!match) return 'unknown_tenant';
    const { plan } = this;
    const { now, discardWhilePaused } = this.options;
    const earlier = this.known.get(event.uuid);
    if (earlier && earlier.digest !== event.digest) return 'conflict';
    if (this.unknownTenants.has(event.tenant)) {
      plan.unknownTenants.add(event.tenant);
      return 'unknown_tenant';
    }
    // A duplicate also wakes its endpoints, since the first attempt may have crashed after its commit.
    const dueAt = earlier?.acceptedAt ?? now;
    for (const { endpoint, paused } of match.routes) if (!paused) plan.dueTimes.add(endpoint, dueAt);
    if (earlier) return 'repeated';
    plan.filterErrorCount += match.filterErrorCount;
    if (match.routes.length === 0) return 'unmatched';

    for (const { endpoint, paused } of match.routes) {
      const discarded = paused && discardWhilePaused;
      if (discarded) plan.discardedCount++;
      plan.deliveries
        .getOrInsertComputed(endpoint, () => [])
        .push({ endpoint, event: plan.events.length, discarded });
    }
    plan.events.push(event);
    this.known.set(event.uuid, { id: event.uuid, digest: event.digest, acceptedAt: now });
    return 'accepted';
  }
}
