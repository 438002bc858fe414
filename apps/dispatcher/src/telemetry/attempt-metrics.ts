import { Injectable } from '@nestjs/common';
import { type Contract, Contracts } from '#lib/contract';
import type { DiscardReason, QueuedDelivery, DeliveryUpdate } from '#lib/database';
import { Metrics } from '#lib/observability';

const OUTCOMES = ['delivered', 'retry', 'rejected', 'dead'];
const AUTHORIZATION_DISCARD_REASONS: DiscardReason[] = ['not_entitled', 'not_installed', 'scope_revoked'];
const REQUEST_BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];
const DELAY_BUCKETS_SECONDS = [0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 1.5, 5, 15, 60, 300, 3600];

@Injectable()
export class AttemptMetrics {
  private readonly attempts;
  private readonly discards;
  private readonly requestSeconds;
  private readonly firstAttemptSeconds;
  private readonly deliverySeconds;
  private readonly retryLatenessSeconds;

  constructor(metrics: Metrics, contracts: Contracts) {
    this.attempts = metrics.counter('attempts_total', 'Attempts, by outcome.', ['contract', 'outcome']);
    this.discards = metrics.counter('discarded_total', 'Deliveries discarded unsent.', [
      'contract',
      'reason',
    ]);
    for (const { name: contract } of contracts.all) {
      for (const outcome of OUTCOMES) this.attempts.inc({ contract, outcome }, 0);
      for (const reason of AUTHORIZATION_DISCARD_REASONS) this.discards.inc({ contract, reason }, 0);
    }
    this.requestSeconds = metrics.histogram(
      'request_duration_seconds',
      'The duration of attempts.',
      REQUEST_BUCKETS_SECONDS,
    );
    this.firstAttemptSeconds = metrics.histogram(
      'first_attempt_delay_seconds',
      "From accepting an event to the start of a delivery's first attempt.",
      DELAY_BUCKETS_SECONDS,
    );
    this.deliverySeconds = metrics.histogram(
      'delivery_latency_seconds',
      'From accepting an event to the 2xx for it, retries included.',
      DELAY_BUCKETS_SECONDS,
    );
    this.retryLatenessSeconds = metrics.histogram(
      'retry_lateness_seconds',
      "From a retry's due time to its start.",
      DELAY_BUCKETS_SECONDS,
    );
  }

  recordAttempt(contract: Contract, row: QueuedDelivery, { status, attempt }: DeliveryUpdate): void {
    const { startedAt, durationMs } = attempt!;
    this.attempts.inc({ contract: contract.name, outcome: status ?? 'retry' });
    this.requestSeconds.observe(durationMs / 1000);
    if (row.attemptCount === 0) this.firstAttemptSeconds.observe((startedAt - row.createdAt) / 1000);
    if (row.retryCount > 0) this.retryLatenessSeconds.observe((startedAt - row.dueAt) / 1000);
    if (status === 'delivered') this.deliverySeconds.observe((startedAt + durationMs - row.createdAt) / 1000);
  }

  recordDiscard(contract: Contract, reason: DiscardReason): void {
    this.discards.inc({ contract: contract.name, reason });
  }
}
