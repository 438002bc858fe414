import { expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { readSettings, settingsSchema } from '#lib/config';
import { SERVICE_NAMES } from '../../apps/cli/src/services.ts';
import { alertRules, getDocumentedCommands, readProjectFile, spawnTool } from './files.ts';
import { getUsedKeys } from './service-keys.ts';

const CHART = 'deploy/helm/aviso';
const REQUIRED = ['image.repository=aviso', 'existingSecret=aviso', 'settings.KAFKA_BROKERS=kafka:9092'];
const toSetFlags = (values) => values.flatMap((value) => ['--set', value]);

async function parseManifests(helm) {
  const objects = parseAllDocuments(await helm.waitForSuccess()).map((document) => document.toJS());
  return Object.groupBy(objects, ({ kind }) => kind);
}

const renderChart = (...args) =>
  parseManifests(spawnTool('helm', 'template', 'hooks', CHART, ...toSetFlags(REQUIRED), ...args));
const matchesSelector = (selector, { labels }) =>
  Object.entries(selector).every(([name, value]) => labels[name] === value);
const getSelectedServices = (selector, deployments) =>
  deployments
    .filter(({ spec }) => matchesSelector(selector, spec.template.metadata))
    .map(({ spec }) => spec.template.spec.containers[0].name);

const defaultManifests = await renderChart();

test('the chart passes a strict lint', async () => {
  expect(
    await spawnTool('helm', 'lint', '--strict', CHART, ...toSetFlags(REQUIRED)).waitForSuccess(),
  ).toContain('0 chart(s) failed');
});

test("the chart's appVersion is the package version", () => {
  expect(readProjectFile(`${CHART}/Chart.yaml`)).toContain(
    `appVersion: ${JSON.parse(readProjectFile('package.json')).version}\n`,
  );
});

test.each(REQUIRED)('rendering without %s reports the missing value', async (value) => {
  const others = toSetFlags(REQUIRED.filter((other) => other !== value));
  const { stderr } = await spawnTool('helm', 'template', CHART, ...others).ended;
  expect(stderr).toContain(`${value.split('=')[0]} is required`);
});

test('the default objects include no Secret or custom resource', () => {
  expect(Object.keys(defaultManifests).toSorted()).toEqual([
    'ConfigMap',
    'Deployment',
    'PodDisruptionBudget',
    'Service',
  ]);
});

test.each(SERVICE_NAMES)('%s is configured for rolling updates', (service) => {
  const hasServiceName = ({ metadata }) => metadata.name === `hooks-aviso-${service}`;
  const { selector, template } = defaultManifests.Deployment.find(hasServiceName).spec;
  expect(template.spec).toMatchObject({
    enableServiceLinks: false,
    securityContext: { runAsNonRoot: true },
    containers: [
      {
        args: ['run', service],
        envFrom: [{ configMapRef: { name: 'hooks-aviso-settings' } }, { secretRef: { name: 'aviso' } }],
        livenessProbe: { httpGet: { path: '/healthz', port: 'metrics' } },
        readinessProbe: { httpGet: { path: '/readyz', port: 'metrics' } },
      },
    ],
  });
  const longestTimeoutSeconds = 120;
  expect(template.spec.terminationGracePeriodSeconds).toBeGreaterThan(longestTimeoutSeconds);
  for (const { matchLabels } of [
    selector,
    defaultManifests.PodDisruptionBudget.find(hasServiceName).spec.selector,
  ]) {
    expect(getSelectedServices(matchLabels, defaultManifests.Deployment)).toEqual([service]);
  }
});

test.each(SERVICE_NAMES)('%s receives only the keys that it uses', (service) => {
  const { spec } = defaultManifests.Deployment.find(
    ({ metadata }) => metadata.name === `hooks-aviso-${service}`,
  );
  const [{ env }] = spec.template.spec.containers;
  const blankNames = env.filter(({ value }) => value === '').map(({ name }) => name);
  const allKeys = Object.keys(settingsSchema.shape).filter((name) => name.endsWith('_KEY'));
  expect(allKeys.filter((name) => !blankNames.includes(name)).toSorted()).toEqual(getUsedKeys(service));
});

test.each([
  [[], undefined],
  [['--set=existingServiceAccount=msk-client'], 'msk-client'],
])('with %j, the service account of every pod is %s', async (args, expectedName) => {
  const { Deployment } = await renderChart(...args);
  expect(Deployment.map(({ spec }) => spec.template.spec.serviceAccountName)).toEqual(
    SERVICE_NAMES.map(() => expectedName),
  );
});

test('the ServiceMonitor matchesSelector every pod through a Service other than that of the API', async () => {
  const { Service, ServiceMonitor, Deployment } = await renderChart('--set=serviceMonitor.enabled=true');
  const [{ spec: monitor }] = ServiceMonitor;
  const {
    true: [metrics],
    false: [api],
  } = Object.groupBy(Service, ({ metadata }) => matchesSelector(monitor.selector.matchLabels, metadata));
  expect(getSelectedServices(api.spec.selector, Deployment)).toEqual(['admin-api']);
  expect(getSelectedServices(metrics.spec.selector, Deployment)).toEqual(SERVICE_NAMES.toSorted());
  expect(metrics.metadata.labels[monitor.jobLabel]).toBe('aviso');
});

test('the PrometheusRule contains the alert rules', async () => {
  const { PrometheusRule } = await renderChart(
    '--set-file=prometheusRule.rules=deploy/prometheus/alerts.yml',
  );
  expect(PrometheusRule[0].spec.groups[0].rules).toEqual(alertRules);
});

test('the documented command configures the services with its settings and contract file', async () => {
  const install = getDocumentedCommands('Helm')[0].split('helm upgrade --install')[1];
  const extra =
    '--set-json settings.AVISO_MAX_SOCKETS=20000 --set "settings.AVISO_EGRESS_ALLOW={10.0.0.0/8,fd00::/8}"';
  const { ConfigMap, Deployment } = await parseManifests(
    spawnTool('bash', '-c', `IMAGE=aviso; helm template ${install.trim()} ${extra}`),
  );
  const getConfigMapData = (suffix) => ConfigMap.find(({ metadata }) => metadata.name.endsWith(suffix)).data;
  const [{ env, volumeMounts }] = Deployment[0].spec.template.spec.containers;
  const environment = {
    ...getConfigMapData('settings'),
    ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
    DATABASE_URL: 'postgres://db',
    AVISO_ADMIN_KEY: 'a'.repeat(32),
    AVISO_ENCRYPTION_KEY: 'e'.repeat(32),
  };
  expect(Object.keys(settingsSchema.shape)).toEqual(expect.arrayContaining(Object.keys(environment)));
  expect(readSettings(environment)).toMatchObject({
    KAFKA_BROKERS: ['kafka-0:9092', 'kafka-1:9092'],
    AVISO_CONTRACTS: ['standard', '/contracts/github.yaml'],
    AVISO_MAX_SOCKETS: 20_000,
    AVISO_EGRESS_ALLOW: ['10.0.0.0/8', 'fd00::/8'],
  });
  expect(volumeMounts).toContainEqual({ name: 'contracts', mountPath: '/contracts', readOnly: true });
  expect(getConfigMapData('contracts')).toEqual({
    'github.yaml': readProjectFile('docs/contracts/examples/github.yaml'),
  });
});

test('a changed setting replaces the pods', async () => {
  const getAnnotations = ({ Deployment }) => Deployment[0].spec.template.metadata.annotations;
  expect(getAnnotations(await renderChart('--set=settings.AVISO_LOG_LEVEL=debug'))).not.toEqual(
    getAnnotations(defaultManifests),
  );
});
