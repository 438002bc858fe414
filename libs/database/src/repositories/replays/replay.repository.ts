import { Injectable } from '@nestjs/common';
import type { FinalStatus } from '../../attempts.ts';
import { Database, type Transaction } from '../../database.ts';
import { GrantRepository } from '../installations/grant.repository.ts';
import type { Recipient, ScopeCatalog } from '../installations/revocation.ts';
import { type Job, JobRepository } from '../jobs/job.repository.ts';
import { LogPartitionRepository } from '../log-partitions/log-partition.repository.ts';
import { QueueRepository } from '../queue/queue.repository.ts';
import { CONVERT_REPLAY_ROWS, READ_REPLAY_CHUNK, REPLAY_JOB } from './chunks.ts';

/** Which logged deliveries to send again. `since` and `until` bound their creation, and both are inclusive. */
export interface ReplayFilter {
  statuses: FinalStatus[];
  since?: number;
  until?: number;
  endedSince?: number;
}

export interface ReplayState {
  selection: Required<ReplayFilter> & {
    /** Deliveries that end after the replay was requested are not part of it. */
    endedUntil: number;
    parts: number[];
  };
  /** It only increases, so no delivery is queued twice. */
  afterSeq: number;
}

interface ChunkLimits {
  scanRows: number;
  matchRows: number;
}

const FIRST_CHUNK = { scanRows: 5_000, matchRows: 200 };

const LATER_CHUNK = { scanRows: 50_000, matchRows: 2_000 };

const COUNT_CHUNK = { scanRows: 50_000, matchRows: 10_000 };

const MAX_COUNT_CHUNKS = 50;

interface ReplayRequest {
  recipient: Recipient;
  filter: ReplayFilter;
  now: number;
}

interface ReplayStep {
  job: Job<ReplayState>;
  catalog: ScopeCatalog;
  now: number;
}

/** Replays, which are jobs that move an endpoint's logged deliveries to the queue. */
@Injectable()
export class ReplayRepository {
  constructor(
    private readonly database: Database,
    private readonly partitions: LogPartitionRepository,
    private readonly queue: QueueRepository,
    private readonly grants: GrantRepository,
    private readonly jobs: JobRepository,
  ) {}

  /**
   * Queues the first chunk, and leaves the remainder to the retry-scheduler. The endpoint's row must be locked.
   * After the commit, wake the endpoint from the start of its queue.
   */
  async startReplay(transaction: Transaction, request: ReplayRequest): Promise<Job> {
    const { key: endpoint, contract, tenant, app, catalog } = request.recipient;
    const { now } = request;
    const state = await this.createState(transaction, request);
    const job = await this.jobs.createJob(
      { type: REPLAY_JOB, contract, tenant, app, endpoint, state, now },
      transaction,
    );
    return this.requeueChunk(transaction, { job, catalog, now }, FIRST_CHUNK);
  }

  /** Queues the next chunk. After the commit, wake the job's endpoint. */
  async continueReplay(transaction: Transaction, step: ReplayStep): Promise<void> {
    await this.partitions.prepareLogRead(transaction, { contract: step.job.contract });
    await this.requeueChunk(transaction, step, LATER_CHUNK);
  }

  /** Counts what `startReplay` would queue. With `capped`, the scan stopped early and `count` is a lower bound. */
  async countReplay(
    transaction: Transaction,
    request: ReplayRequest,
  ): Promise<{ count: number; capped: boolean }> {
    let state: ReplayState | null = await this.createState(transaction, request);
    let count = 0;
    for (let chunkCount = 0; state && chunkCount < MAX_COUNT_CHUNKS; chunkCount++) {
      const { seqs, nextState } = await this.readChunk(transaction, request.recipient, state, COUNT_CHUNK);
      count += seqs.length;
      state = nextState;
    }
    return { count, capped: state !== null };
  }

  /** Converts rows of `replays`, which the previous release also writes during a rollout, to jobs. */
  async convertReplayRows(now: number): Promise<void> {
    await this.database.run(CONVERT_REPLAY_ROWS, { createdAt: new Date(now) });
  }

  private async createState(
    transaction: Transaction,
    { recipient, filter, now }: ReplayRequest,
  ): Promise<ReplayState> {
    const { statuses, since = 0, until = now, endedSince = 0 } = filter;
    const parts = await this.partitions.prepareLogRead(transaction, { contract: recipient.contract, since });
    return { selection: { statuses, since, until, endedSince, endedUntil: now, parts }, afterSeq: 0 };
  }

  /** Skips deliveries whose authorization has been revoked, since queueing them would discard them. */
  private async readChunk(
    transaction: Transaction,
    recipient: Recipient,
    state: ReplayState,
    limits: ChunkLimits,
  ) {
    const { parts: partitionIds, ...filter } = state.selection;
    const [chunk] = await transaction.run<{
      groups: { type: string; tenant: string; seqs: number[] }[];
      afterSeq: number | null;
    }>(READ_REPLAY_CHUNK, {
      ...filter,
      ...limits,
      partitionIds,
      endpoint: recipient.key,
      afterSeq: state.afterSeq,
    });
    const { groups, afterSeq } = chunk!;
    const revocations = await this.grants.readRevocations({ recipient, events: groups }, transaction);
    return {
      seqs: groups.flatMap(({ seqs }, index) => (revocations[index] ? [] : seqs)),
      skippedCount: groups.reduce((sum, { seqs }, index) => sum + (revocations[index] ? seqs.length : 0), 0),
      nextState: afterSeq === null ? null : { ...state, afterSeq },
    };
  }

  private async requeueChunk(
    transaction: Transaction,
    { job, catalog, now }: ReplayStep,
    limits: ChunkLimits,
  ): Promise<Job<ReplayState>> {
    const endpoint = job.endpoint!;
    const { seqs, ...step } = await this.readChunk(
      transaction,
      { ...job, key: endpoint, catalog },
      job.state,
      limits,
    );
    const { parts: partitionIds, endedUntil } = job.state.selection;
    const processedCount = await this.queue.requeueLoggedDeliveries(transaction, {
      endpoint,
      seqs,
      partitionIds,
      endedUntil,
      now,
    });
    return this.jobs.saveStep({ job, ...step, processedCount, now }, transaction);
  }
}
