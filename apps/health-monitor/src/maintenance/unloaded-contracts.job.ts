import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import { ContractPolicyRepository, QueueRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const INTERVAL_MS = 30_000;
/** Lower bound on the hold time, so that a rollout that adds a contract never discards its deliveries. */
const MIN_HOLD_MS = 3_600_000;

/**
 * The queued deliveries of a contract that is not loaded can't be sent, so they count as held. This job reports
 * them, and discards them after the contract's last `holdFor`. Log retention then deletes them.
 */
@Injectable()
export class UnloadedContractsJob extends BackgroundJob {
  private readonly queuedGauge;

  constructor(
    private readonly policies: ContractPolicyRepository,
    private readonly queue: QueueRepository,
    private readonly contracts: Contracts,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('unloaded-contracts', INTERVAL_MS, clock, log);
    this.queuedGauge = metrics.gauge(
      'unloaded_contract_deliveries',
      'Queued deliveries of a contract that is not loaded, counted up to 100,000.',
      ['contract'],
    );
    for (const { name: contract } of contracts.all) this.queuedGauge.set({ contract }, 0);
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    const now = this.clock.now();
    const loadedNames = this.contracts.all.map(({ name }) => name);
    const unloadedContracts = await this.policies.trackUnloadedContracts({ loadedNames, now });
    for (const { contract, holdForMs, unloadedAt } of unloadedContracts) {
      if (now - unloadedAt >= Math.max(holdForMs, MIN_HOLD_MS))
        await this.discardDeliveries(contract, stopping);
      this.queuedGauge.set({ contract }, await this.queue.countContractDeliveries(contract));
    }
  }

  private async discardDeliveries(contract: string, stopping: AbortSignal): Promise<void> {
    const endpoints = await this.queue.findQueuedEndpoints(contract);
    if (endpoints.length === 0) return;
    this.log.warn('Discarding the queued deliveries of a contract that is not loaded', {
      contract,
      endpointCount: endpoints.length,
    });
    for (const endpoint of endpoints) {
      while (
        !stopping.aborted &&
        (await this.queue.discardQueuedDeliveries({ endpoint, now: this.clock.now() }))
      )
        this.reportProgress();
    }
  }
}
