import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { Contracts } from '#lib/contract';
import { EndpointHealthRepository, type PauseRules } from '#lib/database';
import { BackgroundJob, Log, Metrics } from '#lib/observability';
import { NoticePublishingJob } from './notice-publishing.job.ts';

const INTERVAL_MS = 5_000;

/** Applies the automatic pause rules. The periodic run pauses an endpoint on time when no further event arrives. */
@Injectable()
export class HealthEvaluationJob extends BackgroundJob {
  private readonly rules: PauseRules[];
  private readonly pausesCounter;

  constructor(
    private readonly endpointHealth: EndpointHealthRepository,
    private readonly noticePublishing: NoticePublishingJob,
    contracts: Contracts,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('health-evaluation', INTERVAL_MS, clock, log);
    this.rules = contracts.all.map(({ name, health }) => ({ contract: name, ...health }));
    this.pausesCounter = metrics.counter(
      'automatic_pauses_total',
      'Endpoints that Aviso paused, by reason.',
      ['contract', 'reason'],
    );
    for (const { contract } of this.rules) {
      for (const reason of ['failures', 'gone']) this.pausesCounter.inc({ contract, reason }, 0);
    }
  }

  /** Evaluates the endpoints with these keys, or all endpoints if `endpoints` is null. */
  async evaluateEndpoints(endpoints: number[] | null): Promise<void> {
    for (;;) {
      const changes = await this.endpointHealth.evaluateHealth({
        rules: this.rules,
        endpoints,
        now: this.clock.now(),
      });
      if (changes.length === 0) return;
      this.noticePublishing.run();
      for (const { id, contract, pausedReason: reason } of changes) {
        if (!reason) continue;
        this.pausesCounter.inc({ contract, reason });
        this.log.info('Endpoint paused automatically', { contract, endpointId: id, reason });
      }
    }
  }

  protected work(): Promise<void> {
    return this.evaluateEndpoints(null);
  }
}
