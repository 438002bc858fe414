import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const PREFIX = 'aviso_';

/** A process's metrics. Labels take bounded values only: never a tenant, endpoint or event type. */
export class Metrics {
  readonly registry = new Registry();

  /** Adds the Node.js runtime metrics. Their collection cannot be stopped, so call it once per process. */
  collectProcessMetrics(): void {
    collectDefaultMetrics({ register: this.registry, prefix: PREFIX, eventLoopMonitoringPrecision: 100 });
    // Prometheus reserves `_total` for counters. Each of these gauges is the sum of the one without the suffix.
    for (const kind of ['handles', 'requests', 'resources']) {
      this.registry.removeSingleMetric(`${PREFIX}nodejs_active_${kind}_total`);
    }
  }

  counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
    return this.getOrCreate(name, (base) => new Counter({ ...base, help, labelNames }));
  }

  gauge<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[] = [],
    collect?: (gauge: Gauge<Label>) => void | Promise<void>,
  ): Gauge<Label> {
    const gauge: Gauge<Label> = this.getOrCreate(
      name,
      (base) => new Gauge({ ...base, help, labelNames, collect: () => collect?.(gauge) }),
    );
    return gauge;
  }

  histogram<Label extends string>(
    name: string,
    help: string,
    buckets: number[],
    labelNames: Label[] = [],
  ): Histogram<Label> {
    return this.getOrCreate(name, (base) => new Histogram({ ...base, help, labelNames, buckets }));
  }

  /** Services that share a process also share a metric that both declare. */
  private getOrCreate<Metric>(
    name: string,
    create: (base: { name: string; registers: Registry[] }) => Metric,
  ): Metric {
    const existing = this.registry.getSingleMetric(PREFIX + name) as Metric | undefined;
    return existing ?? create({ name: PREFIX + name, registers: [this.registry] });
  }
}
