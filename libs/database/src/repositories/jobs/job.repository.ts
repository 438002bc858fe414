import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../database.ts';
import type { Owner } from '../../entities/index.ts';
import { DAY_MS } from '../../time.ts';

export const JOB_RETENTION_MS = 7 * DAY_MS;

/** With the backoff, a job outlasts an outage of about five minutes. */
export const MAX_JOB_FAILURES = 10;

const EXPIRY_ROWS = 1000;

/** An operation that runs in bounded steps. Without a tenant or an app, it belongs to the operator. */
export interface Job<State = unknown> extends Owner {
  id: string;
  type: string;
  endpoint: number | null;
  status: 'running' | 'completed' | 'failed';
  state: State;
  processedCount: number;
  skippedCount: number;
  stepCount: number;
  error: string | null;
}

export type NewJob<State> = Pick<Job<State>, keyof Owner | 'type' | 'endpoint' | 'state'>;

export interface JobStep<State> {
  /** Where the next step starts, or null after the last step. */
  nextState: State | null;
  processedCount: number;
  skippedCount?: number;
}

/** Another worker stored the same step first, or the job was deleted. */
export class StaleJobStepError extends Error {
  override readonly name = 'StaleJobStepError';
}

const COLUMNS = /* sql */ `
  id, type, contract, tenant, app, endpoint, status, state, processed_count AS "processedCount",
  skipped_count AS "skippedCount", step_count AS "stepCount", error`;

const CREATE = {
  name: 'create-job',
  text: /* sql */ `
    INSERT INTO jobs (type, contract, tenant, app, endpoint, state, created_at)
    VALUES (@type, @contract, @tenant, @app, @endpoint, @state, @time) RETURNING ${COLUMNS}`,
};

const FIND = { name: 'find-job', text: `SELECT ${COLUMNS} FROM jobs WHERE id = @id` };

// Fewest steps first, so that a long job delays no other.
const CLAIM = {
  name: 'claim-job',
  text: /* sql */ `
    UPDATE jobs SET locked_until = now() + interval '30 s'
    WHERE id = (
      SELECT id FROM jobs WHERE status = 'running' AND type = @type AND contract = ANY (@contracts)
        AND locked_until <= now()
      ORDER BY step_count, created_at LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING ${COLUMNS}`,
};

// A step may outlast its lease. The compare-and-set on step_count stores only the first result.
const SAVE_STEP = {
  name: 'save-job-step',
  text: /* sql */ `
    UPDATE jobs
    SET state = coalesce(@state::jsonb, '{}'), status = CASE WHEN @state IS NULL THEN 'completed' ELSE status END,
        finished_at = CASE WHEN @state IS NULL THEN @time::timestamptz END,
        processed_count = processed_count + @processedCount, skipped_count = skipped_count + @skippedCount,
        step_count = step_count + 1, failure_count = 0, error = NULL, locked_until = '-infinity'
    WHERE id = @id AND step_count = @stepCount AND status = 'running'
    RETURNING ${COLUMNS}`,
};

const SAVE_FAILURE = {
  name: 'save-job-failure',
  text: /* sql */ `
    UPDATE jobs
    SET failure_count = failure_count + 1, error = @error,
        locked_until = now() + least(2 ^ failure_count, 60) * interval '1 s',
        status = CASE WHEN failure_count + 1 >= ${MAX_JOB_FAILURES} THEN 'failed' ELSE status END,
        finished_at = CASE WHEN failure_count + 1 >= ${MAX_JOB_FAILURES} THEN @time::timestamptz END
    WHERE id = @id AND step_count = @stepCount AND status = 'running'
    RETURNING status`,
};

const EXPIRE = {
  name: 'expire-jobs',
  text: /* sql */ `
    DELETE FROM jobs WHERE id = ANY (ARRAY(
      SELECT id FROM jobs WHERE finished_at < @cutoff
        AND type = @type LIMIT ${EXPIRY_ROWS} FOR UPDATE SKIP LOCKED))`,
};

@Injectable()
export class JobRepository {
  constructor(private readonly database: Database) {}

  async createJob<State>(
    { now, ...job }: NewJob<State> & { now: number },
    transaction?: Transaction,
  ): Promise<Job<State>> {
    const parameters = { ...job, state: JSON.stringify(job.state), time: new Date(now) };
    return (await (transaction ?? this.database).run<Job<State>>(CREATE, parameters))[0]!;
  }

  async findJob(id: string): Promise<Job | undefined> {
    return (await this.database.run<Job>(FIND, { id }))[0];
  }

  /** Leases a running job for one step. */
  async claimJob<State>(query: { type: string; contracts: string[] }): Promise<Job<State> | undefined> {
    return (await this.database.run<Job<State>>(CLAIM, query))[0];
  }

  /** Stores the progress and ends the lease. In the step's own transaction, it makes the step exactly-once. */
  async saveStep<State>(
    step: JobStep<State> & { job: Job<State>; now: number },
    transaction?: Transaction,
  ): Promise<Job<State>> {
    const { job, nextState, processedCount, skippedCount = 0, now } = step;
    const { id, stepCount } = job;
    const state = nextState === null ? null : JSON.stringify(nextState);
    const parameters = { id, stepCount, state, processedCount, skippedCount, time: new Date(now) };
    const [savedJob] = await (transaction ?? this.database).run<Job<State>>(SAVE_STEP, parameters);
    if (!savedJob) throw new StaleJobStepError(`Job ${id} is not at step ${stepCount}`);
    return savedJob;
  }

  /** Schedules the step's retry, or fails the job after `MAX_JOB_FAILURES`. Returns whether it failed the job. */
  async saveFailure({ job, error, now }: { job: Job; error: string; now: number }): Promise<boolean> {
    const parameters = { id: job.id, stepCount: job.stepCount, error, time: new Date(now) };
    const [row] = await this.database.run<Pick<Job, 'status'>>(SAVE_FAILURE, parameters);
    return row?.status === 'failed';
  }

  /** Deletes one batch of the jobs that finished more than `JOB_RETENTION_MS` ago. */
  async expireJobs({ type, now }: { type: string; now: number }): Promise<void> {
    await this.database.run(EXPIRE, { type, cutoff: new Date(now - JOB_RETENTION_MS) });
  }
}
