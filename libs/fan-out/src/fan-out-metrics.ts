import { RECORD_OUTCOMES, type RecordOutcome } from '#lib/database';
import type { Metrics } from '#lib/observability';
import type { Plan } from './planner.ts';
import type { Outcome } from './types.ts';

export function toRecordOutcome(outcome: Outcome): RecordOutcome {
  return outcome === 'conflict' ? 'rejected' : outcome;
}

export class FanOutMetrics {
  private readonly events;
  private readonly filterErrors;
  private readonly discards;
  private readonly limitRatio;

  constructor(metrics: Metrics) {
    this.events = metrics.counter('events_total', 'Received events, by outcome.', ['contract', 'outcome']);
    this.filterErrors = metrics.counter('filter_errors_total', 'Filter evaluations that failed.', [
      'contract',
    ]);
    this.discards = metrics.counter('discarded_total', 'Deliveries ended unsent.', ['contract', 'reason']);
    const help = 'The batch size limit, as a fraction of its maximum.';
    this.limitRatio = metrics.gauge('fan_out_batch_limit_ratio', help, ['contract']);
  }

  /** `rate()` misses the first increment of a series that was not exported at 0. */
  initializeSeries(contract: string): void {
    for (const outcome of RECORD_OUTCOMES) this.countEvents(contract, outcome, 0);
    this.countPlan(contract, { filterErrorCount: 0, discardedCount: 0 });
    this.setLimitRatio(contract, 1);
  }

  countEvents(contract: string, outcome: RecordOutcome, eventCount: number): void {
    this.events.inc({ contract, outcome }, eventCount);
  }

  countOutcomes(contract: string, outcomes: Outcome[]): void {
    for (const [outcome, { length }] of Map.groupBy(outcomes, toRecordOutcome)) {
      this.countEvents(contract, outcome, length);
    }
  }

  countPlan(contract: string, plan: Pick<Plan, 'filterErrorCount' | 'discardedCount'>): void {
    this.filterErrors.inc({ contract }, plan.filterErrorCount);
    this.discards.inc({ contract, reason: 'endpoint_paused' }, plan.discardedCount);
  }

  setLimitRatio(contract: string, ratio: number): void {
    this.limitRatio.set({ contract }, ratio);
  }
}
