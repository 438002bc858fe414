import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import { QueueRepository } from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';

const INTERVAL_MS = 10_000;

/**
 * Discards the deliveries that paused endpoints have held for longer than `holdFor`, and makes their retries due.
 * A resume does the same in its transaction, which this job keeps short.
 */
@Injectable()
export class HeldDeliveriesJob extends BackgroundJob {
  constructor(
    private readonly queue: QueueRepository,
    private readonly contracts: Contracts,
    clock: Clock,
    log: Log,
  ) {
    super('held-deliveries', INTERVAL_MS, clock, log);
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    for (const {
      name: contract,
      health: { holdForMs },
    } of this.contracts.all) {
      const now = this.clock.now();
      for (const endpoint of await this.queue.findExpiredHolds({ contract, holdForMs, now })) {
        while (!stopping.aborted && (await this.queue.discardHeldDeliveries({ endpoint, holdForMs, now })));
      }
    }
    const now = this.clock.now();
    for (const endpoint of await this.queue.findEndpointsWithHeldRetries(now)) {
      while (
        !stopping.aborted &&
        (await this.queue.cancelRetryDelays({ endpoint, now, onlyIfPaused: true }))
      );
    }
  }
}
