import { Injectable } from '@nestjs/common';
import { Clock, retryWithBackoff } from '#lib/common';
import type { Contract, PreparedEvent } from '#lib/contract';
import {
  Database,
  type IngestOffset,
  IngestPositionRepository,
  isSerializationFailure,
  isWriteConflict,
  type RecordOutcome,
  SEQ_BLOCK,
  type Transaction,
  UnknownTenantRepository,
} from '#lib/database';
import { Metrics } from '#lib/observability';
import { DueTimes, WakeupPublisher } from '#lib/wakeups';
import { BatchStore, type WriteScope } from './batch-store.ts';
import { BatchWriter, type WrittenBatch } from './batch-writer.ts';
import { Batcher } from './batcher.ts';
import { FanOutMetrics } from './fan-out-metrics.ts';
import { groupStoredDeliveries, type HandoffReceiver } from './stored-deliveries.ts';
import { RecentBodies } from './recent-bodies.ts';
import type { EventResults, Outcome, Submission, SubmissionResult } from './types.ts';

const MAX_WRITE_ATTEMPTS = 5;

/** `conflictAt` is the index of the first conflicting event. If it is not null, nothing was stored. */
export interface PublishResult extends EventResults {
  conflictAt: number | null;
}

/** Rolls back the transaction of an all-or-none publish. */
class ConflictError extends Error {
  constructor(readonly results: EventResults) {
    super('An event conflicts with an earlier one');
  }
}

/** Stores events and their deliveries, with one read and one write for each batch, and wakes their endpoints. */
@Injectable()
export class FanOutService {
  readonly recentBodies = new RecentBodies();

  private readonly writers = new Map<Contract, BatchWriter>();
  private readonly batchers = new Map<Contract, Batcher>();
  private readonly metrics: FanOutMetrics;
  private receiver: HandoffReceiver | undefined;
  private lastOversizedWrite: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly store: BatchStore,
    private readonly positions: IngestPositionRepository,
    private readonly unknownTenants: UnknownTenantRepository,
    private readonly wakeups: WakeupPublisher,
    private readonly clock: Clock,
    metrics: Metrics,
  ) {
    this.metrics = new FanOutMetrics(metrics);
  }

  /** Resolves once the events are durable, in their order. A conflict does not affect the other events. */
  async acceptEvents(contract: Contract, events: PreparedEvent[], timestamps?: number[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    while (outcomes.length < events.length) {
      const start = outcomes.length;
      const remainder = { events: events.slice(start), timestamps: timestamps?.slice(start) };
      outcomes.push(...(await this.acceptPrefix(contract, remainder))!);
    }
    return outcomes;
  }

  /**
   * Stores as many leading events as fit in a batch, at least one, and returns their outcomes.
   * Returns null, and stores nothing, if `source.expectedPosition` is not the stored position.
   */
  async acceptPrefix(
    contract: Contract,
    submission: Omit<Submission, 'allOrNone'>,
  ): Promise<Outcome[] | null> {
    const events = submission.events.slice(0, SEQ_BLOCK);
    const result = await this.getBatcher(contract).submit({ ...submission, events });
    if (typeof result === 'string') return null;
    this.metrics.countOutcomes(contract.name, result.outcomes);
    return result.outcomes;
  }

  /** Stores all events atomically, or none if one conflicts. */
  async acceptAllOrNone(contract: Contract, events: PreparedEvent[]): Promise<PublishResult> {
    const batched = await this.getBatcher(contract).submit({ events, allOrNone: true });
    const results = typeof batched === 'string' ? await this.writeOversized(contract, events) : batched;
    const conflictAt = results.outcomes.indexOf('conflict');
    if (conflictAt >= 0) return { ...results, conflictAt };
    this.metrics.countOutcomes(contract.name, results.outcomes);
    return { ...results, conflictAt: null };
  }

  /** Queues Aviso's own events for one app, and wakes its endpoint after the commit. */
  async queueAppEvents(
    transaction: Transaction,
    contract: Contract,
    app: string,
    events: PreparedEvent[],
  ): Promise<void> {
    await this.writeInTransaction({ transaction, app }, contract, events);
  }

  /** Hands new deliveries to a dispatcher in this process, until the result is disposed of. */
  subscribe(receiver: HandoffReceiver): Disposable {
    this.receiver = receiver;
    return { [Symbol.dispose]: () => (this.receiver = undefined) };
  }

  initializeMetrics(contracts: readonly Contract[]): void {
    for (const { name } of contracts) this.metrics.initializeSeries(name);
  }

  /** Counts events that are never submitted. */
  countEvents(contract: Contract, outcome: RecordOutcome, eventCount = 1): void {
    this.metrics.countEvents(contract.name, outcome, eventCount);
  }

  private getWriter(contract: Contract): BatchWriter {
    return this.writers.getOrInsertComputed(
      contract,
      () => new BatchWriter(contract, this.store, this.unknownTenants, this.clock, this.metrics),
    );
  }

  private getBatcher(contract: Contract): Batcher {
    return this.batchers.getOrInsertComputed(
      contract,
      () => new Batcher(this.getWriter(contract).limits, (batch) => this.writeBatch(contract, batch)),
    );
  }

  private writeBatch(contract: Contract, submissions: Submission[]): Promise<SubmissionResult[]> {
    return retryOnWriteConflict(async () => {
      let batch: WrittenBatch;
      try {
        batch = await this.getWriter(contract).writeBatch(submissions);
      } catch (error) {
        const results = isSerializationFailure(error) ? await this.checkPositions(submissions) : [];
        if (results.includes('position_changed')) return results;
        throw error;
      }
      this.metrics.countPlan(contract.name, batch);
      this.handOffDeliveries(batch);
      this.wakeEndpoints(batch.dueTimes);
      return batch.results;
    });
  }

  /** Finds the submissions that failed their batch's compare-and-set, and defers the others. */
  private async checkPositions(submissions: Submission[]): Promise<SubmissionResult[]> {
    const topics = submissions.flatMap(({ source }) => source?.expectedPosition.topic ?? []);
    const stored = await this.positions.readPositions(topics);
    const toKey = ({ topic, topicId, partition, offset }: IngestOffset) =>
      [topic, topicId, partition, offset].join();
    const storedKeys = new Set(stored.map(toKey));
    return submissions.map(({ source }) =>
      !source || storedKeys.has(toKey(source.expectedPosition)) ? 'deferred' : 'position_changed',
    );
  }

  /** Runs outside the batcher and one at a time, so that it delays no other submission and holds one connection. */
  private writeOversized(contract: Contract, events: PreparedEvent[]): Promise<EventResults> {
    const writeOnce = async () => {
      try {
        return await this.database.transaction((transaction) =>
          this.writeInTransaction({ transaction }, contract, events),
        );
      } catch (error) {
        if (error instanceof ConflictError) return error.results;
        throw error;
      }
    };
    const write = this.lastOversizedWrite.then(() => retryOnWriteConflict(writeOnce));
    this.lastOversizedWrite = Promise.allSettled([write]);
    return write;
  }

  /** Writes any number of events as a series of bounded batches. Throws ConflictError. */
  private async writeInTransaction(
    scope: NonNullable<WriteScope>,
    contract: Contract,
    events: PreparedEvent[],
  ): Promise<EventResults> {
    const results: EventResults = { outcomes: [], endpointCounts: [] };
    const dueTimes = new DueTimes();
    const counts = { filterErrorCount: 0, discardedCount: 0 };
    while (results.outcomes.length < events.length) {
      const start = results.outcomes.length;
      const submission = { events: events.slice(start, start + SEQ_BLOCK) };
      const batch = await this.getWriter(contract).writeBatch([submission], scope);
      const { outcomes, endpointCounts } = batch.results[0] as EventResults;
      results.outcomes.push(...outcomes);
      results.endpointCounts.push(...endpointCounts);
      if (outcomes.includes('conflict')) throw new ConflictError(results);
      for (const [endpoint, dueAt] of batch.dueTimes) dueTimes.add(endpoint, dueAt);
      counts.filterErrorCount += batch.filterErrorCount;
      counts.discardedCount += batch.discardedCount;
    }
    scope.transaction.afterCommit(() => {
      this.metrics.countPlan(contract.name, counts);
      this.wakeEndpoints(dueTimes);
    });
    return results;
  }

  /** Removes from `batch.dueTimes` the endpoints whose deliveries this process's dispatcher takes. */
  private handOffDeliveries(batch: WrittenBatch): void {
    const { firstSeq, bodies, events, deliveries } = batch;
    if (!bodies || events.length === 0) return;
    const useCount = deliveries.values().reduce((sum, { length }) => sum + length, -batch.discardedCount);
    const eventIds = events.map((event) => event.uuid);
    if (useCount > 0) this.recentBodies.addBatch(firstSeq, bodies, eventIds, useCount);
    if (!this.receiver) return;
    for (const storedDeliveries of groupStoredDeliveries(batch)) {
      if (this.receiver.acceptDeliveries(storedDeliveries)) batch.dueTimes.delete(storedDeliveries.endpoint);
    }
  }

  private wakeEndpoints(dueTimes: DueTimes): void {
    for (const [endpoint, dueAt] of dueTimes) this.wakeups.wake(endpoint, dueAt);
  }
}

function retryOnWriteConflict<Result>(write: () => Promise<Result>): Promise<Result> {
  return retryWithBackoff(write, {
    maxAttempts: MAX_WRITE_ATTEMPTS,
    initialDelayMs: 0,
    isRetriable: (error) => isWriteConflict(error) || isSerializationFailure(error),
  });
}
