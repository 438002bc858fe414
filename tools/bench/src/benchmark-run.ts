import { setTimeout as sleep } from 'node:timers/promises';
import { createDataGenerator } from './events.ts';
import {
  getMachineCpuMs,
  getMonotonicMs,
  getPercentile,
  getProcessCpuMs,
  getResidentMegabytes,
  type Measurements,
  THROUGHPUT_LABEL,
} from './measurements.ts';
import type { Behaviour, Receiver } from './receiver.ts';
import type { EventRange, Sender } from './sender.ts';

export interface TenantGroupSpec {
  tenantCount: number;
  /** Endpoints per tenant. */
  fanOut?: number;
  behaviour?: Behaviour;
  bodyBytes?: number;
  endpointFields?: object;
}

/** Tenants that receive events round-robin. */
export interface TenantGroup {
  fanOut: number;
  allocateEvents(eventCount: number): EventRange;
}

const MEMORY_SAMPLE_INTERVAL_MS = 250;

function sliceRange(range: EventRange, offset: number, maxCount: number): EventRange {
  return {
    ...range,
    firstEvent: range.firstEvent + offset,
    eventCount: Math.min(maxCount, range.eventCount - offset),
  };
}

/** Publishes events to one sender, and measures their arrival at one receiver. */
export class BenchmarkRun<TestedSender extends Sender = Sender> {
  private nextTenant = 1;
  private nextEvent = 0;

  constructor(
    readonly sender: TestedSender,
    readonly receiver: Receiver,
  ) {}

  async addGroup(spec: TenantGroupSpec): Promise<TenantGroup> {
    const { tenantCount, fanOut = 1, behaviour = 'ok', bodyBytes = 1024, endpointFields } = spec;
    const firstTenant = this.nextTenant;
    this.nextTenant += tenantCount;
    await this.sender.registerTenants(
      Array.from({ length: tenantCount }, (_, tenantIndex) => ({
        tenant: firstTenant + tenantIndex,
        urls: Array.from({ length: fanOut }, (_, index) =>
          this.receiver.getUrl(behaviour, tenantIndex * fanOut + index),
        ),
        endpointFields,
      })),
    );
    const getTenant = (eventNumber: number) => firstTenant + (eventNumber % tenantCount);
    const generateData = createDataGenerator(bodyBytes);
    const allocateEvents = (eventCount: number) => {
      const firstEvent = this.nextEvent;
      this.nextEvent += eventCount;
      return { firstEvent, eventCount, getTenant, generateData };
    };
    return { fanOut, allocateEvents };
  }

  /** Adds a group, and sends it `deliveryCount` deliveries that are not measured. */
  async addWarmGroup(spec: TenantGroupSpec, deliveryCount: number): Promise<TenantGroup> {
    const group = await this.addGroup(spec);
    await this.measureThroughput(group, deliveryCount);
    return group;
  }

  /** Publishes as fast as the sender acknowledges, with at most about `maxUndelivered` events undelivered. */
  async measureThroughput(group: TenantGroup, deliveryCount: number, maxUndelivered = Infinity) {
    const range = group.allocateEvents(Math.ceil(deliveryCount / group.fanOut));
    const chunkSize = Math.min(Math.ceil(maxUndelivered / 10), range.eventCount);
    return this.measureDeliveries(group, range, async () => {
      for (let offset = 0; offset < range.eventCount; offset += chunkSize) {
        await this.receiver.waitForDeliveries(offset - maxUndelivered);
        await this.sender.publishEvents(sliceRange(range, offset, chunkSize));
      }
    });
  }

  /** Publishes each event after the previous one is acknowledged. */
  async publishSequentially(group: TenantGroup, eventCount: number): Promise<void> {
    const range = group.allocateEvents(Math.ceil(eventCount));
    await this.measureDeliveries(group, range, async () => {
      for (let offset = 0; offset < range.eventCount; offset++)
        await this.sender.publishEvents(sliceRange(range, offset, 1));
    });
  }

  /** Publishes single events at a constant rate, and times each from publishing to arrival. */
  async measureLatency(group: TenantGroup, eventsPerSecond: number, seconds: number): Promise<Measurements> {
    const range = group.allocateEvents(Math.ceil(eventsPerSecond * seconds));
    let publishTimes: number[] = [];
    const { report, measurements } = await this.measureDeliveries(group, range, async () => {
      publishTimes = await this.publishAtRate(range, eventsPerSecond);
    });
    const latencies = publishTimes.map((time, index) => (report.arrivalTimes[index] || Infinity) - time);
    const { [THROUGHPUT_LABEL]: _, ...costs } = measurements;
    return {
      'median ms': getPercentile(latencies, 0.5),
      'p99 ms': getPercentile(latencies, 0.99),
      ...costs,
      ...(report.backgroundCount > 0 && { 'background deliveries': report.backgroundCount }),
    };
  }

  /** Does not wait for an acknowledgement before the next event. Returns each event's publish time. */
  async publishAtRate(range: EventRange, eventsPerSecond: number): Promise<number[]> {
    const startedAt = getMonotonicMs();
    const publishTimes: number[] = [];
    const acknowledgements: Promise<void>[] = [];
    for (let offset = 0; offset < range.eventCount; offset++) {
      const delayMs = startedAt + (offset * 1000) / eventsPerSecond - getMonotonicMs();
      if (delayMs > 0) await sleep(delayMs);
      publishTimes.push(getMonotonicMs());
      acknowledgements.push(this.sender.publishEvents(sliceRange(range, offset, 1)));
    }
    await Promise.all(acknowledgements);
    return publishTimes;
  }

  private async measureDeliveries(
    { fanOut }: TenantGroup,
    range: EventRange,
    publishEvents: () => Promise<void>,
  ) {
    const { pids } = this.sender;
    const { firstEvent, eventCount } = range;
    const expectedCount = eventCount * fanOut;
    await this.receiver.expectEvents({ firstEvent, eventCount, fanOut });
    const sampleMemory = () => ({ at: getMonotonicMs(), megabytes: getResidentMegabytes(pids) });
    const memorySamples = [sampleMemory()];
    const sampler = setInterval(() => memorySamples.push(sampleMemory()), MEMORY_SAMPLE_INTERVAL_MS);
    const startedAt = getMonotonicMs();
    const initialCpuMs = { sender: getProcessCpuMs(pids), machine: getMachineCpuMs() };
    await publishEvents()
      .then(() => this.receiver.waitForDeliveries(expectedCount))
      .finally(() => clearInterval(sampler));
    const senderCpuMs = getProcessCpuMs(pids) - initialCpuMs.sender;
    const machineCpuMs = getMachineCpuMs() - initialCpuMs.machine;

    // A duplicate may arrive after the last delivery.
    await sleep(500);
    const report = await this.receiver.getReport();
    const endedAt = report.arrivalTimes.reduce((latest, time) => Math.max(latest, time), 0);
    const measurements: Measurements = {
      [THROUGHPUT_LABEL]: (report.deliveryCount * 1000) / (endedAt - startedAt),
      'sender CPU µs': (senderCpuMs * 1000) / expectedCount,
      'machine CPU µs': (machineCpuMs * 1000) / expectedCount,
      'peak MB': Math.max(...memorySamples.map((sample) => sample.megabytes)),
      sockets: report.peakSocketCount,
      lost: expectedCount - report.deliveryCount,
      duplicates: report.duplicateCount,
    };
    return { measurements, report, memorySamples, startedAt, endedAt };
  }
}
