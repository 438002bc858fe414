import { Injectable } from '@nestjs/common';
import { PackedBodies, toNumberArray } from '../../binary-arrays.ts';
import { Database, type Sql, type Transaction } from '../../database.ts';
import type { DeliveryKey } from '../../delivery-key.ts';
import type { Statement } from '../../statement.ts';
import { LogPartitionRepository } from '../log-partitions/log-partition.repository.ts';
import { COUNT_QUEUED, FIND_BACKLOGS, MEASURE_BACKLOG } from './counts.ts';
import {
  type DueEndpoint,
  FIND_DUE_ENDPOINTS,
  FIND_QUEUED_ENDPOINTS,
  FIND_SENDABLE_ENDPOINTS,
} from './due-endpoints.ts';
import {
  CANCEL_RETRY_DELAYS,
  DISCARD_HELD,
  DISCARD_QUEUED,
  FIND_EXPIRED_HOLDS,
  FIND_HELD_RETRIES,
} from './holds.ts';
import { createBatchParameters, type NewBatch, STORE_BATCH } from './new-batch.ts';
import { type PageRequest, type QueuePage, READ_PAGES } from './pages.ts';
import { DELETE_DELIVERIES, ERASE_EVENTS, FIND_CHUNK_END } from './purging.ts';
import { REQUEUE_DELIVERIES, RESEND_DELIVERY } from './requeue.ts';
import {
  createResultParameters,
  type DeliveryUpdate,
  RECORD_RESULTS,
  type RecordedResults,
} from './results.ts';
import { FIND_QUEUED_RANGES, MOVE_TO_PARTITION } from './retention.ts';

const CHUNK_ROWS = 2_000;
const MOVE_CHUNK_ROWS = 500;
const MAX_EXACT_BACKLOG = 20_000;
const MAX_CONTRACT_COUNT = 100_000;

function getHoldCutoff(holdForMs: number, now: number) {
  return { cutoff: now - holdForMs, cutoffDate: new Date(now - holdForMs) };
}

/** The only writer of `queue`. A statement that completes or requeues a delivery also writes `delivery_log`. */
@Injectable()
export class QueueRepository {
  constructor(
    private readonly database: Database,
    private readonly partitions: LogPartitionRepository,
  ) {}

  /**
   * Stores a batch's keys, bodies, deliveries and positions in one statement. Fails with a serialization failure
   * if `partitionId` or a position's `offset` is not the stored one, as after a failover or a restore.
   */
  async storeBatch(batch: NewBatch, transaction?: Transaction): Promise<PackedBodies> {
    const bodies = new PackedBodies(batch.events.map((event) => event.body));
    await (transaction ?? this.database.hot).run(STORE_BATCH, createBatchParameters(batch, bodies));
    return bodies;
  }

  /** The next due deliveries of many endpoints. Paused and deleted endpoints are omitted. */
  async readPages({ requests, now }: { requests: PageRequest[]; now: number }): Promise<QueuePage[]> {
    const [row] = await this.database.hot.run<{ pages: QueuePage[] }>(READ_PAGES, {
      endpoints: toNumberArray(requests.map((request) => request.endpoint)),
      afterDueAts: toNumberArray(requests.map((request) => request.afterDueAt)),
      afterSeqs: toNumberArray(requests.map((request) => request.afterSeq)),
      sizes: toNumberArray(requests.map((request) => request.size)),
      now,
    });
    return row!.pages;
  }

  /** Completes or requeues deliveries and updates their endpoints' health in one statement. `results` are oldest first. */
  async recordResults({
    results,
    now,
  }: {
    results: DeliveryUpdate[];
    now: number;
  }): Promise<RecordedResults> {
    return (
      await this.database.hot.run<RecordedResults>(RECORD_RESULTS, createResultParameters(results, now))
    )[0]!;
  }

  /** Each active endpoint that has a delivery due by `time`. */
  findDueEndpoints(time: number): Promise<Omit<DueEndpoint, 'version'>[]> {
    return this.database.hot.run(FIND_DUE_ENDPOINTS, { time });
  }

  /** Like `findDueEndpoints` for `shards`, but excludes ordered endpoints whose first delivery waits for a retry. */
  findSendableEndpoints(query: {
    time: number;
    shards: number[];
    shardCount: number;
  }): Promise<DueEndpoint[]> {
    return this.database.hot.run(FIND_SENDABLE_ENDPOINTS, query);
  }

  /** The keys of the contract's endpoints that have a queued delivery. */
  async findQueuedEndpoints(contract: string): Promise<number[]> {
    return (await this.database.run<{ key: number }>(FIND_QUEUED_ENDPOINTS, { contract })).map(
      ({ key }) => key,
    );
  }

  /** Endpoints with a queued delivery that was due by `dueBy`, newest endpoint first. */
  findBacklogs(query: {
    contract: string;
    dueBy: number;
    before?: number | undefined;
    limit: number;
  }): Promise<{ endpoint: number; oldestDueAt: number; queued: number }[]> {
    const before = query.before ?? Number.MAX_SAFE_INTEGER;
    return this.partitions.readLog(query, (transaction) =>
      transaction.run(FIND_BACKLOGS, { ...query, before }),
    );
  }

  /** The number of queued deliveries: exact up to `MAX_EXACT_BACKLOG`, and estimated from statistics above it. */
  async measureBacklog(): Promise<number> {
    const [row] = await this.database.hot.run<{ deliveries: number }>(MEASURE_BACKLOG, {
      limit: MAX_EXACT_BACKLOG,
    });
    return row!.deliveries;
  }

  /** Counts up to `MAX_CONTRACT_COUNT`. */
  async countContractDeliveries(contract: string): Promise<number> {
    const [row] = await this.database.run<{ count: number }>(COUNT_QUEUED, {
      contract,
      limit: MAX_CONTRACT_COUNT,
    });
    return row!.count;
  }

  /** The paused endpoints that hold a retry which is not due yet. */
  async findEndpointsWithHeldRetries(now: number): Promise<number[]> {
    return (await this.database.run<{ key: number }>(FIND_HELD_RETRIES, { now })).map(({ key }) => key);
  }

  /** The contract's paused endpoints that may have held a delivery for longer than `holdForMs`. */
  async findExpiredHolds({
    contract,
    holdForMs,
    now,
  }: {
    contract: string;
    holdForMs: number;
    now: number;
  }): Promise<number[]> {
    const parameters = { contract, ...getHoldCutoff(holdForMs, now) };
    return (await this.database.run<{ key: number }>(FIND_EXPIRED_HOLDS, parameters)).map(({ key }) => key);
  }

  /** Makes one chunk of the endpoint's waiting retries due. Returns true if more may remain. */
  cancelRetryDelays(
    parameters: { endpoint: number; now: number; onlyIfPaused?: boolean },
    transaction?: Transaction,
  ): Promise<boolean> {
    return this.runChunk(CANCEL_RETRY_DELAYS, { onlyIfPaused: false, ...parameters }, transaction);
  }

  /** Discards one chunk of the deliveries held for longer than `holdForMs`. Returns true if more may remain. */
  discardHeldDeliveries(
    { endpoint, holdForMs, now }: { endpoint: number; holdForMs: number; now: number },
    transaction?: Transaction,
  ): Promise<boolean> {
    return this.runChunk(DISCARD_HELD, { endpoint, now, ...getHoldCutoff(holdForMs, now) }, transaction);
  }

  /** Discards one chunk of the endpoint's queue as held too long, paused or not. Returns true if more may remain. */
  discardQueuedDeliveries(parameters: { endpoint: number; now: number }): Promise<boolean> {
    return this.runChunk(DISCARD_QUEUED, parameters);
  }

  /** Makes a queued or logged delivery due, with a new retry budget. Returns false if the statement found neither. */
  async requeueDelivery(
    parameters: DeliveryKey & { now: number },
    transaction?: Transaction,
  ): Promise<boolean> {
    return (await (transaction ?? this.database).run(RESEND_DELIVERY, parameters)).length > 0;
  }

  /** Moves logged deliveries to the queue, with a new retry budget, and returns their count. */
  async requeueLoggedDeliveries(
    transaction: Transaction,
    parameters: { endpoint: number; seqs: number[]; partitionIds: number[]; endedUntil: number; now: number },
  ): Promise<number> {
    return (await transaction.run<{ count: number }>(REQUEUE_DELIVERIES, parameters))[0]!.count;
  }

  /** Deletes one chunk of queued and logged deliveries. Returns its last seq, or MAX_SAFE_INTEGER for the last chunk. */
  async deleteDeliveries(chunk: { endpoint: number; afterSeq: number }): Promise<number> {
    const [end] = await this.database.run<{ seq: number | null }>(FIND_CHUNK_END, {
      ...chunk,
      limit: CHUNK_ROWS,
    });
    const lastSeq = end?.seq ?? Number.MAX_SAFE_INTEGER;
    await this.database.run(DELETE_DELIVERIES, { ...chunk, lastSeq });
    return lastSeq;
  }

  /** Deletes the events' deliveries to `endpoints`, except those of `retainedType`, and then their unreferenced bodies. */
  async eraseEvents(parameters: {
    partitionId: number;
    seqs: number[];
    endpoints: number[];
    retainedType: string | null;
  }): Promise<void> {
    while (await this.runChunk(ERASE_EVENTS, parameters));
  }

  /** Moves a partition's queued deliveries to another one, with copies of their bodies. Yields after each chunk. */
  async *moveDeliveries({
    sourceId,
    getTargetId,
  }: {
    sourceId: number;
    getTargetId: () => Promise<number>;
  }): AsyncGenerator<void> {
    type SeqRange = { endpoint: number; firstSeq: number; lastSeq: number };
    for (const range of await this.database.run<SeqRange>(FIND_QUEUED_RANGES, { sourceId })) {
      for (let next: { seq: number } | undefined = { seq: range.firstSeq }; next;) {
        const chunk: SeqRange = { ...range, firstSeq: next.seq };
        const parameters = { ...chunk, sourceId, targetId: await getTargetId(), limit: MOVE_CHUNK_ROWS };
        [next] = await this.database.run<{ seq: number }>(MOVE_TO_PARTITION, parameters);
        yield;
      }
    }
  }

  private async runChunk(
    statement: Statement,
    parameters: object,
    sql: Sql = this.database,
  ): Promise<boolean> {
    return (await sql.run<{ hasMore: boolean }>(statement, { ...parameters, limit: CHUNK_ROWS }))[0]!.hasMore;
  }
}
