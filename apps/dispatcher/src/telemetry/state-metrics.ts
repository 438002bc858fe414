import { Injectable } from '@nestjs/common';
import { Metrics } from '#lib/observability';
import { Capacity } from '../limits/capacity.ts';
import { LeaseManager } from '../ownership/lease-manager.ts';
import { CONFIG_FAILURE_REASONS, EndpointConfigLoader } from '../queue/endpoint-config-loader.ts';
import { QueueRegistry } from '../queue/queue-registry.ts';
import { getMonotonicTime } from '../time.ts';

/** Gauges that read the dispatcher's state at each scrape. */
@Injectable()
export class StateMetrics {
  constructor(
    metrics: Metrics,
    capacity: Capacity,
    registry: QueueRegistry,
    leases: LeaseManager,
    configLoader: EndpointConfigLoader,
  ) {
    const registerGauge = (name: string, help: string, getValue: () => number) =>
      metrics.gauge(name, help, [], (gauge) => gauge.set(getValue()));
    registerGauge('requests_in_flight', 'Attempts in progress.', () => capacity.usedSlots);
    registerGauge('body_memory_bytes', 'Bodies cached, prefetched or in flight.', () => capacity.usedBytes);
    registerGauge('owned_shards', 'Shards that this dispatcher has leased.', () => leases.ownedShards.length);
    registerGauge(
      'busy_lanes',
      'Endpoints with due or unsettled deliveries.',
      () => registry.activeQueues.size,
    );

    const help = 'Endpoints with due deliveries whose configuration this dispatcher cannot load.';
    metrics.gauge('unsendable_endpoints', help, ['reason'], (gauge) => {
      for (const reason of CONFIG_FAILURE_REASONS) gauge.set({ reason }, 0);
      for (const queue of registry.getBlockedQueues(getMonotonicTime())) {
        const reason = configLoader.getFailureReason(queue);
        if (reason) gauge.inc({ reason });
      }
    });
  }
}
