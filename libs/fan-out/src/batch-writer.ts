import type { Clock } from '#lib/common';
import type { Contract } from '#lib/contract';
import {
  type BatchContext,
  type BatchQuery,
  isStatementTimeout,
  type PackedBodies,
  type UnknownTenantRepository,
} from '#lib/database';
import { BatchLimits } from './batch-limits.ts';
import type { BatchPlacement, BatchStore, WriteScope } from './batch-store.ts';
import type { FanOutMetrics } from './fan-out-metrics.ts';
import { BatchPlanner, type Plan } from './planner.ts';
import type { Checkpoint, Submission } from './types.ts';
import { UnknownTenantSampler } from './unknown-tenant-sampler.ts';

export interface WrittenBatch extends Plan, BatchPlacement {
  context: BatchContext;
  /** By `performance.now()`: when the read of `context` began. */
  readAt: number;
  /** Undefined if the batch had nothing to store. */
  bodies: PackedBodies | undefined;
}

/** Reads, plans and stores one contract's batches, within adaptive limits. */
export class BatchWriter {
  readonly limits = new BatchLimits();
  private readonly sampler: UnknownTenantSampler;

  constructor(
    private readonly contract: Contract,
    private readonly store: BatchStore,
    unknownTenants: UnknownTenantRepository,
    private readonly clock: Clock,
    private readonly metrics: FanOutMetrics,
  ) {
    this.sampler = new UnknownTenantSampler(contract.name, unknownTenants);
  }

  /** Makes one attempt. Submissions with a `source` require that `scope` is unset. */
  async writeBatch(submissions: Submission[], scope?: WriteScope): Promise<WrittenBatch> {
    const { limits } = this;
    const contract = this.contract.name;
    const now = this.clock.now();
    const readAt = performance.now();
    let plan: Plan | undefined;
    try {
      const query = this.createQuery(submissions, now);
      const context = await this.store.readContext(query, scope);
      const discardWhilePaused = this.contract.health.whilePaused === 'discard';
      plan = await new BatchPlanner(context, { limits, discardWhilePaused, now }).planBatch(submissions);
      if (plan.unknownTenants.size > 0) await this.sampler.storeSample(plan.unknownTenants, now);

      const placement = await this.store.getPlacement(query, context);
      const bodies = await this.store.storePlan(plan, placement, createCheckpoints(submissions, plan), scope);
      limits.recordWrite(plan.size, performance.now() - readAt);
      return { ...plan, ...placement, context, readAt, bodies };
    } catch (error) {
      if (isStatementTimeout(error)) limits.recordTimeout(plan?.size);
      throw error;
    } finally {
      this.metrics.setLimitRatio(contract, limits.ratio);
    }
  }

  private createQuery(submissions: Submission[], now: number): BatchQuery {
    const events = submissions.flatMap((submission) => submission.events);
    return {
      contract: this.contract.name,
      tenants: [...new Set(events.map((event) => event.tenant))],
      eventIds: events.map((event) => event.uuid),
      now,
      maxRoutes: this.limits.maxRoutes,
    };
  }
}

function createCheckpoints(submissions: Submission[], { results }: Plan): Checkpoint[] {
  return results.flatMap((result, index) =>
    typeof result === 'string' ? [] : (submissions[index]!.source?.createCheckpoint(result.outcomes) ?? []),
  );
}
