import { Injectable } from '@nestjs/common';
import { Clock, retryWithBackoff } from '#lib/common';
import { Contracts } from '#lib/contract';
import { ContractPolicyRepository, LogPartitionRepository, QueueRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const INTERVAL_MS = 300_000;
const MAX_DROP_ATTEMPTS = 3;
const DROP_RETRY_DELAY_MS = 1_000;

class PartitionInUseError extends Error {}

/** Drops each day of a contract's log once it has expired. Deliveries that are still queued keep their bodies. */
@Injectable()
export class LogRetentionJob extends BackgroundJob {
  private readonly overdueDaysGauge;
  private policiesSaved = false;

  constructor(
    private readonly policies: ContractPolicyRepository,
    private readonly queue: QueueRepository,
    private readonly partitions: LogPartitionRepository,
    private readonly contracts: Contracts,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('log-retention', INTERVAL_MS, clock, log);
    this.overdueDaysGauge = metrics.gauge(
      'log_days_overdue',
      'Expired days of the log that are not yet dropped.',
    );
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    // Saved only once, so that an old replica does not overwrite a new one's values during a rollout.
    if (!this.policiesSaved) {
      const policies = this.contracts.all.map(({ name, log, health }) => ({
        contract: name,
        retentionMs: log.retentionMs,
        holdForMs: health.holdForMs,
      }));
      await this.policies.savePolicies(policies);
      this.policiesSaved = true;
    }
    const expired = await this.partitions.findExpiredPartitions(this.clock.now());
    this.overdueDaysGauge.set(expired.length);
    for (const { partitionId, contract, day } of expired) {
      // A lock that blocks this drop, such as a backup's, would also block the next one.
      if (stopping.aborted || !(await this.dropWithRetries(partitionId, contract, stopping))) return;
      this.overdueDaysGauge.dec();
      this.log.info('Expired log partition dropped', { contract, day });
    }
  }

  private async dropWithRetries(
    partitionId: number,
    contract: string,
    stopping: AbortSignal,
  ): Promise<boolean> {
    const getTargetId = () => this.partitions.openPartition({ contract, now: this.clock.now() });
    const dropOnce = async () => {
      for await (const _ of this.queue.moveDeliveries({ sourceId: partitionId, getTargetId })) {
        if (stopping.aborted) return false;
        this.reportProgress();
      }
      if (await this.partitions.dropPartition(partitionId)) return true;
      throw new PartitionInUseError(`Log partition ${partitionId} is locked or has queued deliveries`);
    };
    const isRetriable = (error: unknown) => error instanceof PartitionInUseError;
    const options = {
      maxAttempts: MAX_DROP_ATTEMPTS,
      initialDelayMs: DROP_RETRY_DELAY_MS,
      isRetriable,
      signal: stopping,
    };
    return retryWithBackoff(dropOnce, options).catch((error: unknown) => {
      if (isRetriable(error)) return false;
      throw error;
    });
  }
}
