import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import { ENDPOINT_STATUSES, EndpointHealthRepository } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const INTERVAL_MS = 30_000;

/** Updates the gauge of endpoints by status. */
@Injectable()
export class EndpointMetricsJob extends BackgroundJob {
  private readonly endpointsGauge;

  constructor(
    private readonly endpointHealth: EndpointHealthRepository,
    private readonly contracts: Contracts,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('endpoint-metrics', INTERVAL_MS, clock, log);
    this.endpointsGauge = metrics.gauge('endpoints', 'Endpoints by status: healthy, failing or paused.', [
      'contract',
      'status',
    ]);
  }

  protected async work(): Promise<void> {
    const counts = await this.endpointHealth.countEndpointsByStatus();
    this.endpointsGauge.reset();
    for (const { name: contract } of this.contracts.all) {
      for (const status of ENDPOINT_STATUSES) this.endpointsGauge.set({ contract, status }, 0);
    }
    for (const { contract, status, count } of counts) this.endpointsGauge.set({ contract, status }, count);
  }
}
