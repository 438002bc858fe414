import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { startServices } from '#lib/bootstrap';
import { readSettings } from '#lib/config';
import { Log } from '#lib/observability';
import { loadService } from '../../apps/cli/src/services.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';

const harness = new Harness({ contracts: ['standard'], services: ['admin-api'] });

/** Starts a health-monitor whose only broker closes every connection. */
async function startMonitorWithoutKafka() {
  const resources = new AsyncDisposableStack();
  const broker = resources.use(createServer((socket) => socket.destroy()));
  await once(broker.listen(0, '127.0.0.1'), 'listening');
  const settings = readSettings({
    ...harness.stack.environment,
    KAFKA_BROKERS: `127.0.0.1:${broker.address().port}`,
  });
  const monitor = await startServices(settings, [await loadService('health-monitor')], {
    log: Log.create('silent'),
  });
  resources.defer(() => monitor.stop());
  return resources;
}

test('the database jobs lose no work during a Kafka outage', async () => {
  const { stack } = harness;
  const [gone, erased] = [await harness.createEndpoint('standard'), await harness.createEndpoint('standard')];
  await erased.postEvents();
  await stack.runSql('UPDATE endpoints SET answered_gone = true WHERE id = $1', [gone.id]);
  await stack.api.requestOrThrow('DELETE', `/v1/contracts/standard/tenants/${erased.tenant}`);
  {
    await using _monitor = await startMonitorWithoutKafka();
    await gone.expectState({ status: 'paused', pausedReason: 'gone' });
    await expectRows(stack, 0, 'bodies');
  }
  expect(await stack.runSql('SELECT type FROM notices')).toEqual([{ type: 'endpoint.paused' }]);

  await stack.restart({ services: ['admin-api', 'health-monitor'] });
  await gone.expectNotices('paused');
});
