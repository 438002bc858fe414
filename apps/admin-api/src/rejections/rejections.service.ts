import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock } from '#lib/common';
import {
  Database,
  DISMISS_REJECTIONS_JOB,
  JobRepository,
  RejectionRepository,
  type RejectionSelection,
  RETRY_REJECTIONS_JOB,
  type Transaction,
} from '#lib/database';
import type { Caller } from '../auth/access.ts';
import { formatTime } from '../http/fields.ts';
import type { Page } from '../http/pagination.ts';
import { Problem } from '../http/problem.ts';
import { checkPeriod } from '../http/validation.ts';
import { toJobResponse } from '../jobs/job-schemas.ts';
import type { rejectedEvent, RejectionQuery, RejectionSelectionInput } from './rejection-schemas.ts';

@Injectable()
export class RejectionsService {
  constructor(
    private readonly database: Database,
    private readonly rejections: RejectionRepository,
    private readonly jobs: JobRepository,
    private readonly clock: Clock,
  ) {}

  async list(contract: string, query: RejectionQuery): Promise<Page<z.output<typeof rejectedEvent>>> {
    const { limit, before, ...filter } = query;
    const { records, nextKey } = await this.rejections.listRejections({ contract, filter, limit, before });
    const items = records.map(({ key: _key, contract: _contract, topicId: _topicId, ...record }) => ({
      ...record,
      lastOffset: record.lastOffset ?? record.offset,
      rejectedAt: formatTime(record.rejectedAt),
    }));
    return { items, next: nextKey === null ? null : String(nextKey) };
  }

  async retry(caller: Caller, contract: string, { dryRun, ...input }: RejectionSelectionInput) {
    const { selection, count } = await this.selectRecords(contract, input);
    if (dryRun) return { count, capped: false };
    const job = await this.startJob(RETRY_REJECTIONS_JOB, contract, selection);
    return { ...toJobResponse(job, caller), count };
  }

  /** The first chunk is deleted immediately, and the rest by ingest. */
  async dismiss(caller: Caller, contract: string, { dryRun, ...input }: RejectionSelectionInput) {
    if (Object.keys(input).length === 0) {
      throw Problem.forField('body', 'must select records; to dismiss all, set until to the current time');
    }
    const { selection, count } = await this.selectRecords(contract, input);
    if (dryRun) return { count, capped: false };
    const job = await this.database.transaction(async (transaction) => {
      const created = await this.startJob(DISMISS_REJECTIONS_JOB, contract, selection, transaction);
      return this.rejections.dismissChunk(transaction, { job: created, now: this.clock.now() });
    });
    return { ...toJobResponse(job, caller), count };
  }

  private async selectRecords(
    contract: string,
    { records, ...filter }: Omit<RejectionSelectionInput, 'dryRun'>,
  ) {
    checkPeriod(filter);
    const selection = await this.rejections.selectRejections({ filter, records });
    return { selection, count: await this.rejections.countRejections({ contract, selection }) };
  }

  private startJob(type: string, contract: string, state: RejectionSelection, transaction?: Transaction) {
    const job = { type, contract, tenant: null, app: null, endpoint: null, state };
    return this.jobs.createJob({ ...job, now: this.clock.now() }, transaction);
  }
}
