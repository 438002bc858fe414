import { setTimeout as sleep } from 'node:timers/promises';
import { measureApiLatency } from './api-latency.ts';
import { Aviso } from './aviso.ts';
import type { BenchmarkRun } from './benchmark-run.ts';
import { FEATURE_SCENARIOS } from './feature-scenarios.ts';
import { getPercentile, getProcessCpuMs, getResidentMegabytes } from './measurements.ts';
import { createThroughputMeasure, DEFAULT_DELIVERY_COUNT, DEFAULT_GROUP, type Scenario } from './scenario.ts';

const RETRY_DELAY_MS = 1_000;
const BACKLOG_BURST_COUNT = 10;
const WITH_BARE_LOOP = { bareLoopConcurrency: 64 };
const WITH_ALL_SENDERS = { outpost: true, ...WITH_BARE_LOOP };

/** Measures the latency of healthy endpoints without other load. */
async function measureUnloadedLatency(run: BenchmarkRun, scale: number) {
  const healthy = await run.addGroup(DEFAULT_GROUP);
  // Single events take other code paths than batches, and the JIT compilers need thousands to optimize them.
  await run.publishSequentially(healthy, 10_000 * scale);
  await run.measureLatency(healthy, 200, 5);
  const measurements = await run.measureLatency(healthy, 200, 20);
  const unloaded = {
    'unloaded median ms': measurements['median ms']!,
    'unloaded p99 ms': measurements['p99 ms']!,
  };
  return { healthy, measurements, unloaded };
}

export const SCENARIOS: Record<string, Scenario> = {
  kafka: {
    description: 'From Kafka, 100 endpoints, 1 KB bodies',
    ...WITH_ALL_SENDERS,
    measure: createThroughputMeasure(DEFAULT_GROUP),
  },
  bdcai: {
    description: 'The same under the bdcai contract',
    aviso: { contract: 'bdcai' },
    ...WITH_ALL_SENDERS,
    measure: createThroughputMeasure(DEFAULT_GROUP),
  },
  'fan-out': {
    description: 'Each event to 10 endpoints',
    ...WITH_ALL_SENDERS,
    measure: createThroughputMeasure({ tenantCount: 10, fanOut: 10 }),
  },
  slow: {
    description: '500 endpoints that respond in 200 ms',
    ...WITH_ALL_SENDERS,
    bareLoopConcurrency: 4_000,
    measure: createThroughputMeasure({ tenantCount: 500, behaviour: 'slow' }),
  },
  http: {
    description: 'One event per HTTP request, 64 connections',
    aviso: { overHttp: true },
    ...WITH_ALL_SENDERS,
    measure: createThroughputMeasure(DEFAULT_GROUP, DEFAULT_DELIVERY_COUNT / 2),
  },
  large: {
    description: '64 KB bodies',
    ...WITH_ALL_SENDERS,
    measure: (run, scale) =>
      createThroughputMeasure({ ...DEFAULT_GROUP, bodyBytes: 65_536 }, 16_000)(run, Math.max(scale, 0.5)),
  },
  latency: {
    description: 'From publishing to arrival at 200 events per second',
    outpost: true,
    measure: async (run, scale) => (await measureUnloadedLatency(run, scale)).measurements,
  },
  'http-latency': {
    description: 'The same with one event per HTTP request',
    aviso: { overHttp: true },
    outpost: true,
    measure: async (run, scale) => (await measureUnloadedLatency(run, scale)).measurements,
  },
  hanging: {
    description: 'Healthy endpoints while 1,000 others hang and get 200 events per second',
    outpost: true,
    async measure(run, scale) {
      const hanging = await run.addGroup({ tenantCount: 1_000, behaviour: 'hang' });
      const { healthy, unloaded } = await measureUnloadedLatency(run, scale);
      const [measurements] = await Promise.all([
        run.measureLatency(healthy, 200, 40),
        run.publishAtRate(hanging.allocateEvents(8_000), 200),
      ]);
      return { ...unloaded, ...measurements };
    },
  },
  backlog: {
    description: 'Healthy endpoints while another drains 1,000,000 deliveries',
    avisoOnly: true,
    async measure(run, scale) {
      const { sender } = run;
      const backlogged = await run.addGroup({ tenantCount: 1 });
      const endpointPath = `/v1/endpoints/${sender.endpointIds[0]}`;
      const { healthy, unloaded } = await measureUnloadedLatency(run, scale);
      await sender.api.requestJson('POST', `${endpointPath}/pause`);
      const delaysMs: number[] = [];
      // In bursts, since the receiver's idle timeout would expire behind the entire backlog.
      for (let burst = 0; burst < BACKLOG_BURST_COUNT; burst++) {
        await sender.publishEvents(
          backlogged.allocateEvents(Math.ceil((1_000_000 * scale) / BACKLOG_BURST_COUNT)),
        );
        // Some of these share the burst's upstream partition, so they arrive after it is stored.
        const { measurements, startedAt, endedAt } = await run.measureThroughput(healthy, 1_000);
        if (measurements.lost) return measurements;
        delaysMs.push(endedAt - startedAt);
      }
      await sender.api.requestJson('POST', `${endpointPath}/resume`);
      const measurements = await run.measureLatency(healthy, 200, 20 * scale);
      return { ...unloaded, ...measurements, 'ms behind a burst': getPercentile(delaysMs, 0.5) };
    },
  },
  'many-endpoints': {
    description: '100,000 endpoints, 10,000 of them active',
    ...WITH_BARE_LOOP,
    async measure(run, scale) {
      const group = await run.addWarmGroup({ tenantCount: 10_000 }, 20_000);
      if (run.sender instanceof Aviso) await run.sender.addIdleEndpoints(90_000);
      return (await run.measureThroughput(group, DEFAULT_DELIVERY_COUNT * scale)).measurements;
    },
  },
  https: {
    description: 'HTTPS receivers',
    https: true,
    ...WITH_BARE_LOOP,
    measure: createThroughputMeasure(DEFAULT_GROUP),
  },
  apps: {
    description: '100 Botzetta apps, each with 10 installations',
    aviso: { contract: 'botzetta' },
    ...WITH_BARE_LOOP,
    measure: createThroughputMeasure(DEFAULT_GROUP),
  },
  separate: {
    description: 'The five services as separate processes',
    aviso: { separateProcesses: true },
    ...WITH_BARE_LOOP,
    measure: createThroughputMeasure(DEFAULT_GROUP),
  },
  retries: {
    description: '10 % of attempts fail, and are retried after 1 s',
    aviso: {
      contractOverrides: { retry: { delays: Array(12).fill(`${RETRY_DELAY_MS / 1000}s`), jitter: 0 } },
    },
    avisoOnly: true,
    async measure(run, scale) {
      const group = await run.addWarmGroup({ ...DEFAULT_GROUP, behaviour: 'flaky' }, 20_000);
      const { measurements, report, startedAt } = await run.measureThroughput(
        group,
        DEFAULT_DELIVERY_COUNT * scale,
      );
      const attemptCount = report.arrivalTimes.length + report.retryCount;
      // A retry waits behind its endpoint's backlog, so the timer's lateness is measured without one.
      const paced = await run.measureThroughput(group, (DEFAULT_DELIVERY_COUNT / 8) * scale, 1_000);
      const latenessMs = paced.report.retryIntervalsMs.map((intervalMs) => intervalMs - RETRY_DELAY_MS);
      return {
        'attempts/s': (attemptCount * 1000) / (report.lastFirstAttemptAt - startedAt),
        'earliest retry ms': getPercentile(latenessMs, Number.MIN_VALUE),
        'p99 late ms': getPercentile(latenessMs, 0.99),
        'latest retry ms': getPercentile(latenessMs, 1),
        ...measurements,
      };
    },
  },
  long: {
    description: 'Until the log has 5,000,000 deliveries, and then the API on that log',
    aviso: { contractOverrides: { apps: { api: true } } },
    avisoOnly: true,
    async measure(run, scale) {
      const group = await run.addWarmGroup(DEFAULT_GROUP, DEFAULT_DELIVERY_COUNT / 8);
      // The backlog is bounded, so that the first tenth does the same work as the last.
      const result = await run.measureThroughput(group, 5_000_000 * scale, 50_000);
      const { measurements, report, memorySamples, startedAt, endedAt } = result;
      const tenthCount = report.deliveryCount / 10;
      const firstTenthEnd = getPercentile(report.arrivalTimes, 0.1);
      const lastTenthStart = getPercentile(report.arrivalTimes, 0.9);
      const getPeakMegabytes = (from: number, to: number) =>
        Math.max(
          ...memorySamples.filter(({ at }) => at >= from && at <= to).map((sample) => sample.megabytes),
        );
      return {
        ...measurements,
        'first tenth /s': (tenthCount * 1000) / (firstTenthEnd - startedAt),
        'last tenth /s': (tenthCount * 1000) / (endedAt - lastTenthStart),
        'first tenth MB': getPeakMegabytes(startedAt, firstTenthEnd),
        'last tenth MB': getPeakMegabytes(lastTenthStart, endedAt),
        ...(await measureApiLatency(run)),
      };
    },
  },
  idle: {
    description: 'Startup on an empty database, and then no traffic',
    avisoOnly: true,
    async measure(run) {
      const { pids, startupMs } = run.sender;
      await run.addWarmGroup(DEFAULT_GROUP, 1_000);
      // Until the warm-up's sockets are closed and its garbage is collected.
      await sleep(45_000);
      const initialCpuMs = getProcessCpuMs(pids);
      await sleep(20_000);
      return {
        'ready ms': startupMs,
        '% of a core': (getProcessCpuMs(pids) - initialCpuMs) / 200,
        MB: getResidentMegabytes(pids),
      };
    },
  },
  ...FEATURE_SCENARIOS,
};
