import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '#lib/local-servers';
import { Audit } from './audit.ts';
import { Cluster } from './cluster.ts';
import {
  ENDPOINT_COUNT,
  ENDPOINTS_PER_TENANT,
  formatUpstreamRecord,
  getEndpointTenant,
  isOrdered,
  TENANT_COUNT,
} from './events.ts';
import type { Fault, FaultContext, Injection } from './faults/fault.ts';
import { planRounds } from './faults/plan.ts';
import { Ledger } from './ledger.ts';
import { LoadGenerator } from './load-generator.ts';
import { ProgressLogger } from './progress.ts';
import { isQueueEmpty, plantLoss, readDeliveryLog } from './queries.ts';
import { getRandom } from './random.ts';
import { startReceivers } from './receivers.ts';
import { createReport, type Report } from './report.ts';

export interface RunOptions {
  seed: number;
  faults: number;
  deliveries: number;
  only?: string[];
  plantLoss?: boolean;
}

/** The event rate spreads the deliveries over rounds of this duration. */
const EXPECTED_ROUND_SECONDS = 21;
/** The minimum is one event per endpoint every 500 ms, which is the resolution of recovery times. */
const EVENTS_PER_SECOND = { min: 200, max: 2_000 };
/** A request sent just before a crash may be received just after it, and its response is lost. */
const IN_FLIGHT_MS = 300;
/** Its tenant publishes over Kafka, so the audit must read the topic back. */
const PLANTED_LOSS_ENDPOINT = 4;
/** Ordered endpoints send one request at a time, so their backlog drains long after the others'. */
const DRAIN_TIMEOUT_MS = 300_000;
const MAX_LOGGED_INVALID_REQUESTS = 20;

/** Returns the endpoint ids, and adds their secrets to the ledger. */
async function createEndpoints(cluster: Cluster, ledger: Ledger, urls: string[]): Promise<string[]> {
  const endpointIds: string[] = [];
  for (let endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) {
    const tenantPath = `/tenants/t${getEndpointTenant(endpoint)}`;
    if (endpoint % ENDPOINTS_PER_TENANT === 0) await cluster.requestApi('PUT', tenantPath, '{}');
    const { id, secret } = await cluster.requestApi<{ id: string; secret: string }>(
      'POST',
      `${tenantPath}/endpoints`,
      JSON.stringify({ url: urls[endpoint], ordered: isOrdered(endpoint) }),
    );
    endpointIds.push(id);
    ledger.secrets.push(secret);
  }
  return endpointIds;
}

function startLoad(cluster: Cluster, eventsPerSecond: number): LoadGenerator {
  return new LoadGenerator(
    {
      kafka: (events) => cluster.kafka.publishEvents(events),
      http: (events) => cluster.requestApi('POST', '/events', `[${events.map(formatUpstreamRecord).join()}]`),
    },
    Math.min(Math.max(eventsPerSecond, EVENTS_PER_SECOND.min), EVENTS_PER_SECOND.max),
  );
}

/** Starts Aviso, injects the faults under load, waits for the queue to drain, and audits the result. */
export async function runChaos(
  options: RunOptions,
  directory: string,
  log: (message: string) => void,
): Promise<Report> {
  const { seed } = options;
  const rounds = planRounds(seed, options.faults, options.only);
  await using resources = new AsyncDisposableStack();
  let invalidRequestCount = 0;
  const ledger = new Ledger(seed, (description) => {
    if (++invalidRequestCount <= MAX_LOGGED_INVALID_REQUESTS) log(`FINDING: ${description}`);
  });
  const urls = await startReceivers(ledger, resources);
  const cluster = await Cluster.start(directory, resources);
  const { database } = cluster;
  log('Kafka, PostgreSQL and all replicas are ready');
  const endpointIds = await createEndpoints(cluster, ledger, urls);
  if (options.plantLoss) await plantLoss(database.primary.url, endpointIds[PLANTED_LOSS_ENDPOINT]!);

  const minEventCount = options.deliveries / ENDPOINTS_PER_TENANT;
  const expectedSeconds = Math.max(rounds.length, 1) * EXPECTED_ROUND_SECONDS;
  const load = resources.use(startLoad(cluster, minEventCount / expectedSeconds));
  const waitForDeliveries: FaultContext['waitForDeliveries'] = (isSelected) => {
    const event = load.nextEvent;
    return waitUntil(`the endpoints have received event ${event}`, () =>
      ledger.hasReached(event, isSelected),
    );
  };

  const injections: Injection[] = [];
  async function injectFault(fault: Fault): Promise<Injection> {
    const injection: Injection = { fault, startedAt: performance.now() - IN_FLIGHT_MS, endedAt: Infinity };
    await fault.inject({
      cluster,
      load,
      random: getRandom(seed, 'fault', injections.push(injection)),
      waitForDeliveries,
      async measureRecovery() {
        const recoveryStartedAt = performance.now();
        await waitForDeliveries();
        injection.recoveryMs = performance.now() - recoveryStartedAt;
      },
      recordRewind: (rewind) => void (injection.rewind = rewind),
    });
    return injection;
  }

  const startedAt = performance.now();
  const progress = new ProgressLogger(ledger, injections, options.faults, log);
  const errors: string[] = [];
  const recordError = (error: unknown) => {
    errors.push(
      `After ${injections.length} faults, the last being ${injections.at(-1)?.fault.name}: ${String(error)}`,
    );
    log(`FINDING: ${errors.at(-1)}`);
  };
  try {
    await waitForDeliveries();
    for (const faults of rounds) {
      const firstEvent = load.nextEvent;
      const round = await Promise.all(faults.map(injectFault));
      await cluster.waitUntilReady();
      await waitForDeliveries();
      for (const injection of round) injection.endedAt = performance.now();
      progress.logRound(round, firstEvent);
      // Keeps this round's duplicates from being attributed to the next.
      await sleep(IN_FLIGHT_MS);
    }
    while (load.nextEvent < minEventCount) await sleep(100);
  } catch (error) {
    recordError(error);
  }

  const eventCount = load.stopGenerating();
  const isDrained = async () =>
    load.isFullyAcknowledged &&
    ledger.hasReached(eventCount - TENANT_COUNT) &&
    isQueueEmpty(database.primary.url);
  await waitUntil('every event is acknowledged and the queue is empty', isDrained, DRAIN_TIMEOUT_MS)
    .then(() => cluster.waitUntilReady())
    .catch(recordError);

  const durationMs = performance.now() - startedAt;
  log('Auditing the ledger against the delivery log');
  const audit = await Audit.run({
    ledger,
    eventCount,
    injections,
    readLog: (endpoint) => readDeliveryLog(database.primary.url, endpointIds[endpoint]!),
    readUpstreamEvents: () => cluster.kafka.readUpstreamEvents(),
  });
  return createReport({ seed, durationMs, eventCount, injections, ledger, audit, errors });
}
