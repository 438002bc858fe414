import { Injectable } from '@nestjs/common';
import { Contracts } from '#lib/contract';
import { type EndpointSettings, RouteRepository } from '#lib/database';
import { Log } from '#lib/observability';
import { WebhookSender } from '#lib/webhook-sender';
import { LeaseManager } from '../ownership/lease-manager.ts';
import { getMonotonicTime } from '../time.ts';
import type { EndpointConfig } from './endpoint-config.ts';
import type { EndpointQueue } from './endpoint-queue.ts';

export const CONFIG_FAILURE_REASONS = ['contract_not_loaded', 'invalid_configuration'] as const;
type ConfigFailureReason = (typeof CONFIG_FAILURE_REASONS)[number];

/** Loads endpoints' URLs, secrets and limits into their queues. */
@Injectable()
export class EndpointConfigLoader {
  private readonly failures = new WeakMap<EndpointQueue, { version: number; reason: ConfigFailureReason }>();

  constructor(
    private readonly routes: RouteRepository,
    private readonly contracts: Contracts,
    private readonly webhookSender: WebhookSender,
    private readonly leases: LeaseManager,
    private readonly log: Log,
  ) {}

  /** Undefined unless the last load for the queue failed. */
  getFailureReason(queue: EndpointQueue): ConfigFailureReason | undefined {
    return this.failures.get(queue)?.reason;
  }

  /** Returns the queues whose configuration was loaded. */
  async reloadConfigs(queues: EndpointQueue[]): Promise<Set<EndpointQueue>> {
    const queuesByEndpoint = new Map(queues.map((queue) => [queue.endpoint, queue]));
    const reloadedQueues = new Set<EndpointQueue>();
    for (const settings of await this.routes.readEndpointSettings([...queuesByEndpoint.keys()])) {
      const queue = queuesByEndpoint.get(settings.key)!;
      try {
        queue.setConfig(this.createConfig(settings), this.leases.lastAcquiredAt);
        this.failures.delete(queue);
        reloadedQueues.add(queue);
      } catch (error) {
        this.recordFailure(queue, settings, error);
      }
    }
    return reloadedQueues;
  }

  private createConfig(settings: EndpointSettings): EndpointConfig {
    const contract = this.contracts.find(settings.contract);
    if (!contract) throw new Error(`AVISO_CONTRACTS does not include the contract "${settings.contract}"`);
    const { id, version, url, app, maxConcurrency, rateLimit, ordered } = settings;
    const send = this.webhookSender.createSendFunction(contract, settings);
    return { id, version, url, app, maxConcurrency, rateLimit, ordered, contract, send };
  }

  /** Logs once for each version, although every overdue scan repeats the load. */
  private recordFailure(
    queue: EndpointQueue,
    { id, version, contract }: EndpointSettings,
    err: unknown,
  ): void {
    queue.markBlocked(getMonotonicTime());
    if (this.failures.get(queue)?.version === version) return;
    const reason = this.contracts.find(contract) ? 'invalid_configuration' : 'contract_not_loaded';
    this.failures.set(queue, { version, reason });
    this.log.error("Cannot load the endpoint's configuration; its deliveries stay queued", {
      endpoint: id,
      err,
    });
  }
}
