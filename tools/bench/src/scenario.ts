import type { Aviso, AvisoOptions } from './aviso.ts';
import type { BenchmarkRun, TenantGroupSpec } from './benchmark-run.ts';
import type { Measurements } from './measurements.ts';
import type { Receiver } from './receiver.ts';

interface ScenarioOptions {
  description: string;
  aviso?: AvisoOptions | ((receiver: Receiver) => AvisoOptions);
  https?: boolean;
  /** The bare loop's requests in flight. If unset, the bare loop does not run. */
  bareLoopConcurrency?: number;
}

/** `scale` multiplies the amount of work, so that senders of different speeds run for about as long. */
export type Scenario = ScenarioOptions &
  (
    | {
        avisoOnly?: false;
        outpost?: boolean;
        measure(run: BenchmarkRun, scale: number): Promise<Measurements>;
      }
    | { avisoOnly: true; measure(run: BenchmarkRun<Aviso>, scale: number): Promise<Measurements> }
  );

export const DEFAULT_DELIVERY_COUNT = 200_000;
export const DEFAULT_GROUP = { tenantCount: 100 };

/** Returns a `measure` function for the throughput to `spec`, after a warm-up. */
export function createThroughputMeasure(spec: TenantGroupSpec, deliveryCount = DEFAULT_DELIVERY_COUNT) {
  return async (run: BenchmarkRun, scale: number): Promise<Measurements> => {
    const group = await run.addWarmGroup(spec, (deliveryCount * scale) / 4);
    return (await run.measureThroughput(group, deliveryCount * scale)).measurements;
  };
}
