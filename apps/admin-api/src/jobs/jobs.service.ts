import { Injectable } from '@nestjs/common';
import { JobRepository } from '#lib/database';
import { type Caller, canAccess } from '../auth/access.ts';
import { Problem } from '../http/problem.ts';
import { toJobResponse } from './job-schemas.ts';

const JOB_ID = /^job_[0-9a-f]{32}$/;

@Injectable()
export class JobsService {
  constructor(private readonly jobs: JobRepository) {}

  async get(caller: Caller, id: string) {
    const job = JOB_ID.test(id) && (await this.jobs.findJob(id));
    if (!job || !canAccess(caller, job)) throw Problem.notFound('job');
    return toJobResponse(job, caller);
  }
}
