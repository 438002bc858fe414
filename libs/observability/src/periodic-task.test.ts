import { expect, test } from '@jest/globals';
import { Clock } from '#lib/common';
import { Log } from './log.ts';
import { Metrics } from './metrics.ts';
import { PeriodicTask } from './periodic-task.ts';

/** Runs `work` once as the job `sample`, and returns its log lines and metric values. */
async function runOnce(work) {
  const lines = [];
  const log = Log.create('info', { write: (line) => lines.push(JSON.parse(line)) });
  const metrics = new Metrics();
  const job = new PeriodicTask('sample', 30_000, work, new Clock(), log, metrics);
  job.run();
  await job.stop();
  const families = await metrics.registry.getMetricsAsJSON();
  const values = families.map(({ name, values: [{ labels, value }] }) => [
    `${name}:${labels.job_name}`,
    value,
  ]);
  return { lines, values: Object.fromEntries(values) };
}

test('a successful run records its time', async () => {
  const startedAt = Date.now() / 1000;
  const { values } = await runOnce(async () => {});
  expect(values['aviso_job_last_success_timestamp_seconds:sample']).toBeGreaterThanOrEqual(startedAt);
});

test('a failed run is counted and records no success', async () => {
  const { values } = await runOnce(() => Promise.reject(new Error('no connection')));
  expect(values).toEqual({
    'aviso_job_interval_seconds:sample': 30,
    'aviso_job_last_success_timestamp_seconds:sample': 0,
    'aviso_job_failures_total:sample': 1,
  });
});

test("a failed run is logged with the job's name", async () => {
  const { lines } = await runOnce(() => Promise.reject(new Error('no connection')));
  expect(lines).toMatchObject([{ level: 'warn', job: 'sample', err: { message: 'no connection' } }]);
});
