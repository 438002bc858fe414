import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { settingsSchema } from '#lib/config';
import { findFreePort } from '#lib/local-servers';
import { SERVICE_NAMES } from '../../apps/cli/src/services.ts';
import { Api } from '../support/api.ts';
import { Program, ROOT } from '../support/program.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import {
  alertRules,
  dashboardQueries,
  getDocumentedCommands,
  getDockerInstruction,
  readProjectFile,
  spawnTool,
} from './files.ts';
import { startPrometheus } from './prometheus.ts';
import { getUsedKeys } from './service-keys.ts';

const resources = new AsyncDisposableStack();
const stopAfterAll = (resource) => resources.adopt(resource, () => resource.stop());
afterAll(() => resources.disposeAsync());

const directory = resources.adopt(mkdtempSync(join(tmpdir(), 'aviso-compose-')), (path) =>
  rmSync(path, { recursive: true }),
);
const renderComposeFile = (envFile) =>
  spawnTool('docker-compose', '--env-file', envFile, 'config', '--format=json');

// The stack provides the database, topics and contract files. The services are the processes started below.
const stack = stopAfterAll(
  await startStack({
    contracts: [{ name: 'acme', extends: 'standard', retry: { delays: ['1s'] } }],
    services: ['retry-scheduler'],
  }),
);
await stack.stopServices();

const envFile = join(directory, '.env');
const [envFileScript] = getDocumentedCommands('Docker Compose')[0].split('docker compose');
await new Program('bash', ['-euc', envFileScript], { cwd: directory }).waitForSuccess();
for (const name of ['AVISO_CONTRACTS', 'AVISO_TOPIC_PREFIX', 'AVISO_EGRESS_ALLOW']) {
  appendFileSync(envFile, `${name}=${stack.environment[name]}\n`);
}
const { services } = JSON.parse(await renderComposeFile(envFile).waitForSuccess());

test('no secret has a default', async () => {
  const secrets = [...readProjectFile('docker-compose.yml').matchAll(/^ +\w*(?:PASSWORD|_KEY): (.*)/gm)];
  expect(secrets.map(([, value]) => value)).toEqual(Array(5).fill(expect.stringMatching(/^\$\{\w+:\?/)));
  expect((await renderComposeFile('/dev/null').ended).stderr).toContain('set it in .env');
});

test('ports are published only on loopback', () => {
  const ports = Object.values(services).flatMap(({ ports = [] }) => ports);
  expect(new Set(ports.map(({ host_ip: host, published }) => `${host}:${published}`))).toEqual(
    new Set([3000, 8080, 9090, 9092].map((port) => `127.0.0.1:${port}`)),
  );
});

test('Kafka advertises a reachable address to containers and to the host', () => {
  expect(services.kafka.environment.KAFKA_ADVERTISED_LISTENERS).toBe(
    `CONTAINERS://${services.ingest.environment.KAFKA_BROKERS},HOST://127.0.0.1:9092`,
  );
});

test.each(SERVICE_NAMES)('%s receives only the keys that it uses', (name) => {
  const keys = Object.keys(services[name].environment).filter((setting) => setting.endsWith('_KEY'));
  expect(keys.toSorted()).toEqual(getUsedKeys(name));
});

test('every variable is a setting or is read by a library', () => {
  const unknown = Object.keys(services['admin-api'].environment).filter(
    (name) => !(name in settingsSchema.shape),
  );
  expect(unknown).toEqual([
    'OTEL_BSP_MAX_QUEUE_SIZE',
    'OTEL_EXPORTER_OTLP_HEADERS',
    'OTEL_EXPORTER_OTLP_PROTOCOL',
    'OTEL_EXPORTER_OTLP_TIMEOUT',
    'OTEL_RESOURCE_ATTRIBUTES',
    'OTEL_SDK_DISABLED',
    'OTEL_SERVICE_NAME',
    'OTEL_TRACES_EXPORTER',
    'PGPASSWORD',
  ]);
});

test('Prometheus scrapes every service', () => {
  const [job] = parse(readProjectFile('deploy/prometheus/prometheus.yml')).scrape_configs;
  expect(job.dns_sd_configs).toMatchObject([{ names: SERVICE_NAMES, port: 9464 }]);
});

/** Starts a service with its Compose command and settings, but with local addresses. */
async function startService(name) {
  const { command, environment } = services[name];
  const database = new URL(stack.databaseUrl);
  const password = database.password;
  database.password = '';
  const env = {
    ...Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== null)),
    DATABASE_URL: database.href,
    PGPASSWORD: password,
    KAFKA_BROKERS: stack.environment.KAFKA_BROKERS,
    AVISO_PORT: stack.environment.AVISO_PORT,
    AVISO_METRICS_PORT: String(await findFreePort()),
  };
  const [node, ...args] = [...JSON.parse(getDockerInstruction('ENTRYPOINT')), ...command];
  const program = stopAfterAll(new Program(node, args, { cwd: ROOT, env }));
  await program.waitForOutput(/"started"/);
  const address = `127.0.0.1:${env.AVISO_METRICS_PORT}`;
  await waitUntil(async () => (await fetch(`http://${address}/readyz`)).ok);
  return { program, address };
}

describe('the five services as processes, under traffic', () => {
  let running, prometheus;
  const queryValue = async (query) => Number((await prometheus.query(query))[0]?.value[1]);
  const getAlertNames = async () => (await prometheus.query('ALERTS')).map(({ metric }) => metric.alertname);

  beforeAll(async () => {
    const receiver = stopAfterAll(await startReceiver());
    running = await Promise.all(SERVICE_NAMES.map(startService));
    prometheus = stopAfterAll(
      await startPrometheus(
        directory,
        running.map(({ address }) => address),
      ),
    );
    const api = new Api(stack.api.url, services['admin-api'].environment.AVISO_ADMIN_KEY);
    const tenant = '/v1/contracts/acme/tenants/a';
    await api.requestOrThrow('PUT', tenant, {});
    await api.requestOrThrow('GET', tenant);
    await waitUntil(async () => (await queryValue('sum(up)')) === SERVICE_NAMES.length);
    // A rate needs a sample from before the traffic.
    await waitUntil(async () => (await queryValue('sum(aviso_api_request_duration_seconds_count)')) === 2);

    receiver.setResponses('/', 500, 200);
    await api.requestOrThrow('GET', tenant);
    await api.requestOrThrow('POST', `${tenant}/endpoints`, { url: receiver.getUrl('/') });
    const event = { id: 1, type: 'order.paid', tenant: 'a', data: {} };
    await stack.produce('acme', [
      event,
      event,
      { ...event, id: 2 },
      { ...event, tenant: 'unknown' },
      'not JSON',
    ]);
    await waitUntil(async () => (await queryValue('sum(aviso_attempts_total{outcome="delivered"})')) === 2);
  });

  test.each([
    ['aviso_events_total{outcome="accepted"}', 2],
    ['aviso_events_total{outcome="repeated"}', 1],
    ['aviso_events_total{outcome="unknown_tenant"}', 1],
    ['aviso_events_total{outcome="rejected"}', 1],
    ['aviso_attempts_total{outcome="retry"}', 1],
    ['aviso_attempts_total{outcome="dead"}', 0],
    ['aviso_request_duration_seconds_count', 3],
    ['aviso_delivery_latency_seconds_count', 2],
    ['aviso_retry_lateness_seconds_count', 1],
    ['aviso_consumer_lag_records{service="ingest"}', 0],
    ['aviso_backlog_deliveries', 0],
  ])('%s is %d', (series, count) =>
    waitUntil(async () => expect(await queryValue(`sum(${series})`)).toBe(count)),
  );

  test.each(SERVICE_NAMES)('promtool has no unexpected finding in the metrics of %s', async (name) => {
    const response = await fetch(`http://${running[SERVICE_NAMES.indexOf(name)].address}/metrics`);
    const promtool = spawnTool('promtool', 'check', 'metrics');
    promtool.child.stdin.end(await response.text());
    // This gauge counts partitions, not time, and its name is a public interface.
    const expectedFindings =
      name === 'health-monitor' ? 'aviso_log_days_overdue use base unit "seconds" instead of "days"\n' : '';
    expect(await promtool.ended).toEqual({
      code: expectedFindings ? 3 : 0,
      stdout: '',
      stderr: expectedFindings,
    });
  });

  test('docs/monitoring.md lists exactly the background jobs', async () => {
    const series = await prometheus.query('count by (job_name) (aviso_job_interval_seconds)');
    const table = readProjectFile('docs/monitoring.md').split('## Background jobs')[1].split('\n## ')[0];
    const listed = [...table.matchAll(/(?<=\| |`, )`([\w-]+)`/g)].map(([, name]) => name);
    expect(listed.toSorted()).toEqual(series.map(({ metric }) => metric.job_name).toSorted());
  });

  test('every series that the dashboard or a rule names exists', async () => {
    const queries = [...dashboardQueries, ...alertRules.map(({ expr }) => expr)];
    // The selector for server errors is excluded, since the test causes none.
    const selectors = new Set(
      queries
        .join(' ')
        .replace('{status=~"5.."}', '')
        .match(/\b(aviso_\w+|up)\b(\{.*?\})?/g),
    );
    const missing = [];
    for (const selector of selectors)
      if ((await prometheus.query(selector)).length === 0) missing.push(selector);
    expect(missing).toEqual([]);
  });

  test.each(dashboardQueries)('the dashboard has data for %s', (query) =>
    waitUntil(async () => {
      const numbers = (await prometheus.query(query)).map(({ value: [, text] }) => Number(text));
      expect(numbers.filter(Number.isFinite)).not.toEqual([]);
    }),
  );

  test('every rule evaluates without error', () =>
    waitUntil(async () => {
      const [{ rules }] = (await prometheus.get('rules')).groups;
      expect(rules.map(({ health }) => health)).toEqual(alertRules.map(() => 'ok'));
    }));

  test('only the rejected record and the unknown tenant raise an alert', () =>
    waitUntil(async () => {
      expect((await getAlertNames()).toSorted()).toEqual(['AvisoRecordsRejected', 'AvisoUnknownTenants']);
    }));

  test("docs/monitoring.md lists exactly Aviso's own metrics", async () => {
    const metricNames = Object.keys(await prometheus.get('metadata')).filter((name) =>
      /^aviso_(?!process_|nodejs_)/.test(name),
    );
    const listed = [...readProjectFile('docs/monitoring.md').matchAll(/^\| `(aviso_\w+)`/gm)].map(
      ([, name]) => name,
    );
    expect(listed.toSorted()).toEqual(metricNames.toSorted());
  });

  test('every service exits cleanly on SIGTERM', async () => {
    const ended = await Promise.all(running.map(({ program }) => program.stop('SIGTERM')));
    expect(ended).toMatchObject(SERVICE_NAMES.map(() => ({ code: 0, stderr: '' })));
  });

  test('AvisoServiceDown is raised for every stopped service', () =>
    waitUntil(async () =>
      expect(await queryValue('count(ALERTS{alertname="AvisoServiceDown"})')).toBe(SERVICE_NAMES.length),
    ));
});
