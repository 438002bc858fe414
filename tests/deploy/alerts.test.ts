import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { alertRules, readProjectFile, spawnTool } from './files.ts';

const alerts = alertRules.map(({ alert }) => alert);

test("Prometheus's configuration is valid", async () => {
  const output = await spawnTool(
    'promtool',
    'check',
    'config',
    'deploy/prometheus/prometheus.yml',
  ).waitForSuccess();
  expect(output).toContain(`${alerts.length} rules found`);
});

test('every alert passes its promtool unit test', async () => {
  const path = 'deploy/prometheus/alerts.test.yml';
  await spawnTool('promtool', 'test', 'rules', path).waitForSuccess();
  expect(parse(readProjectFile(path)).tests.map(({ alert_rule_test: [{ alertname }] }) => alertname)).toEqual(
    alerts,
  );
});

test('the runbook lists exactly the alerts', () => {
  expect([...readProjectFile('docs/runbook.md').matchAll(/^## (.*)/gm)].map(([, name]) => name)).toEqual(
    alerts,
  );
});
