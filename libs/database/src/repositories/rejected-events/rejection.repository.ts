import { Injectable } from '@nestjs/common';
import { Database, type Sql, type Transaction } from '../../database.ts';
import { type Job, JobRepository } from '../jobs/job.repository.ts';
import {
  DELETE_BY_KEY,
  DELETE_BY_OFFSET,
  ERASE_REJECTIONS,
  EXPIRE_REJECTIONS,
  READ_REJECTIONS,
  STORE_REJECTIONS,
} from './rows.ts';
import {
  CONVERT_RETRY_FLAGS,
  FIND_KEYS,
  FIND_LAST_KEY,
  FIND_PENDING_RETRIES,
  type RejectionFilter,
  type RejectionSelection,
  SCAN_NEWEST_FIRST,
  SCAN_OLDEST_FIRST,
  SCAN_ROWS,
  STEP_ROWS,
} from './selections.ts';

/** Why the record at an offset was not accepted. */
export interface Rejection {
  offset: number;
  /** The last offset, inclusive, of a batch that could not be decoded. */
  lastOffset?: number | undefined;
  code: string;
  reason: string;
  /** The event's attributes, where they are readable. Never values of `data`. */
  type?: string | null | undefined;
  tenant?: string | null | undefined;
  id?: string | null | undefined;
}

export interface RejectedPartition {
  contract: string;
  topic: string;
  topicId: string;
  partition: number;
}

export interface RejectedRecord extends RejectedPartition {
  key: number;
  offset: number;
  lastOffset: number | null;
  code: string;
  reason: string;
  type: string | null;
  tenant: string | null;
  id: string | null;
  rejectedAt: Date;
}

const MAX_TEXT_LENGTH = 1000;

/** A reason may name one of the record's keys, and `text` can't hold NUL. */
function toStorableText(text: string | null | undefined): string | null {
  return text?.slice(0, MAX_TEXT_LENGTH).replaceAll('\0', '\\u0000') ?? null;
}

/** Kafka records that were not accepted. */
@Injectable()
export class RejectionRepository {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobRepository,
  ) {}

  /** An offset that is already listed gets the new reason, and retains the attributes that are unset. */
  async storeRejections(
    transaction: Transaction,
    { source, rejections, now }: { source: RejectedPartition; rejections: Rejection[]; now: number },
  ): Promise<void> {
    if (rejections.length === 0) return;
    const getTexts = (field: 'code' | 'reason' | 'type' | 'tenant' | 'id') =>
      rejections.map((rejection) => toStorableText(rejection[field]));
    await transaction.run(STORE_REJECTIONS, {
      ...source,
      rejectedAt: new Date(now),
      offsets: rejections.map(({ offset }) => offset),
      lastOffsets: rejections.map(({ lastOffset }) => lastOffset ?? null),
      codes: getTexts('code'),
      reasons: getTexts('reason'),
      types: getTexts('type'),
      tenants: getTexts('tenant'),
      ids: getTexts('id'),
    });
  }

  async deleteRejections(
    transaction: Transaction,
    { source, offsets }: { source: RejectedPartition; offsets: number[] },
  ): Promise<void> {
    if (offsets.length > 0) await transaction.run(DELETE_BY_OFFSET, { ...source, offsets });
  }

  /** Deletes those of a contract's `limit` oldest rejections that precede `before`, and returns their count. */
  async expireRejections({
    contract,
    before,
    limit,
  }: {
    contract: string;
    before: number;
    limit: number;
  }): Promise<number> {
    return (await this.database.run(EXPIRE_REJECTIONS, { contract, cutoff: new Date(before), limit })).length;
  }

  /** Deletes one chunk of the rejections that the erasure `purgeKey` covers. Returns true if more may remain. */
  async eraseRejections(parameters: {
    contract: string;
    tenant: string;
    purgeKey: number;
    limit: number;
  }): Promise<boolean> {
    return (await this.database.run(ERASE_REJECTIONS, parameters)).length > 0;
  }

  /** Selects among the records that are currently listed, restricted to `records` if that is set. */
  async selectRejections({
    filter,
    records,
  }: {
    filter: RejectionFilter;
    records?: { topic: string; partition: number; offset: number }[] | undefined;
  }): Promise<RejectionSelection> {
    const [lastRow] = await this.database.run<{ key: number }>(FIND_LAST_KEY);
    const selection = { ...filter, afterKey: 0, lastKey: lastRow!.key };
    if (!records) return selection;
    const rows = await this.database.run<{ key: number }>(FIND_KEYS, {
      topics: records.map(({ topic }) => topic),
      partitions: records.map(({ partition }) => partition),
      offsets: records.map(({ offset }) => offset),
    });
    return { ...selection, keys: rows.map(({ key }) => key) };
  }

  async countRejections({
    contract,
    selection,
  }: {
    contract: string;
    selection: RejectionSelection;
  }): Promise<number> {
    let count = 0;
    for (let state: RejectionSelection | null = selection; state;) {
      const { keys, nextState } = await scanChunk(this.database, contract, state, SCAN_ROWS);
      count += keys.length;
      state = nextState;
    }
    return count;
  }

  /** A page, newest first. The scan is bounded, so a filtered page can be short and still have a `nextKey`. */
  async listRejections(query: {
    contract: string;
    filter: RejectionFilter;
    before?: number | undefined;
    limit: number;
  }): Promise<{ records: (RejectedRecord & { retryRequested: boolean })[]; nextKey: number | null }> {
    const { contract, filter, before = Number.MAX_SAFE_INTEGER, limit } = query;
    const selection = { ...filter, afterKey: 0, lastKey: before - 1 };
    const { keys, stopKey } = await scanKeys(
      this.database,
      SCAN_NEWEST_FIRST,
      contract,
      selection,
      limit + 1,
    );
    const pageKeys = keys.slice(0, limit);
    const pendingRows = await this.database.run<{ key: number }>(FIND_PENDING_RETRIES, { keys: pageKeys });
    const pendingKeys = new Set(pendingRows.map(({ key }) => key));
    const records = await this.database.run<RejectedRecord>(READ_REJECTIONS, { keys: pageKeys });
    return {
      records: records.map((record) => ({ ...record, retryRequested: pendingKeys.has(record.key) })),
      nextKey: keys.length > limit ? pageKeys.at(-1)! : stopKey,
    };
  }

  /** The records of a job's next step. */
  async readChunk({ contract, state }: Job<RejectionSelection>) {
    const { keys, nextState } = await scanChunk(this.database, contract, state, STEP_ROWS);
    return { records: await this.database.run<RejectedRecord>(READ_REJECTIONS, { keys }), nextState };
  }

  /** Runs one step of a dismissal. */
  async dismissChunk(
    transaction: Transaction,
    { job, now }: { job: Job<RejectionSelection>; now: number },
  ): Promise<Job<RejectionSelection>> {
    const { keys, nextState } = await scanChunk(transaction, job.contract, job.state, STEP_ROWS);
    const deletedRows = await transaction.run(DELETE_BY_KEY, { keys });
    return this.jobs.saveStep({ job, nextState, processedCount: deletedRows.length, now }, transaction);
  }

  /** Converts `retry_requested` flags, which the previous release also sets during a rollout, to jobs. */
  async convertRetryFlags(now: number): Promise<void> {
    await this.database.run(CONVERT_RETRY_FLAGS, { createdAt: new Date(now) });
  }
}

async function scanKeys(
  sql: Sql,
  statement: typeof SCAN_OLDEST_FIRST,
  contract: string,
  { afterKey, lastKey, keys, ...filter }: RejectionSelection,
  limit: number,
) {
  const parameters = { contract, filter: JSON.stringify(filter), afterKey, lastKey, keys, limit };
  return (await sql.run<{ keys: number[]; stopKey: number | null }>(statement, parameters))[0]!;
}

async function scanChunk(sql: Sql, contract: string, selection: RejectionSelection, limit: number) {
  const { keys, stopKey } = await scanKeys(sql, SCAN_OLDEST_FIRST, contract, selection, limit);
  return { keys, nextState: stopKey === null ? null : { ...selection, afterKey: stopKey } };
}
