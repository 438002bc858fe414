import { describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { startServices } from '#lib/bootstrap';
import { readSettings } from '#lib/config';
import { Log } from '#lib/observability';
import { loadService } from '../../apps/cli/src/services.ts';
import { DAY, HOUR, MINUTE } from '../support/durations.ts';
import { expectRows } from '../support/expect-rows.ts';
import { Harness } from '../support/harness.ts';
import { ENCRYPTION_KEY } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const shortRetention = { name: 'short-retention', extends: 'standard', log: { retention: '2d' } };
const harness = new Harness({
  contracts: ['standard', 'botzetta', shortRetention, { ...shortRetention, name: 'retired' }],
  services: ['admin-api', 'dispatcher', 'health-monitor'],
});

describe('retention', () => {
  test("drops each contract's log after its own period, except the bodies of queued deliveries", async () => {
    const { stack } = harness;
    const longRetention = await harness.createEndpoint('standard');
    const active = await harness.createEndpoint('short-retention');
    const pausedEndpoints = [
      await harness.createEndpoint('short-retention', { tenant: active.tenant }),
      await harness.createEndpoint('short-retention', { tenant: active.tenant }),
    ];
    for (const paused of pausedEndpoints) await paused.postAction('pause');
    await longRetention.postEvents();
    await active.postEvents(600);
    await expectRows(stack, 601, 'delivery_log');

    stack.clock.advance(3 * DAY);
    await active.expectDeliveries();
    await longRetention.expectDeliveries({ status: 'delivered' });
    await expectRows(stack, 600, 'bodies WHERE tenant = $1', [active.tenant]);

    const getBodies = (requests: { text: string }[]) => requests.map(({ text }) => text).sort();
    for (const paused of pausedEndpoints) {
      await paused.postAction('resume');
      expect(getBodies(await paused.waitForRequests(600))).toEqual(getBodies(active.getRequests()));
    }
    await expectRows(stack, 0, 'queue');
    const [{ id }] = await pausedEndpoints[0]!.listDeliveries();
    expect(getBodies(active.getRequests())).toContain(
      (await stack.api.requestOrThrow('GET', `/v1/deliveries/${id}`)).body,
    );

    stack.clock.advance(28 * DAY);
    await expectRows(stack, 0, 'log_partitions');
    await expectRows(stack, 0, `pg_tables WHERE tablename ~ '^(bodies|delivery_log)_'`);
  });

  test('keeps a delivery for the whole period', async () => {
    const { stack } = harness;
    const [older, newer] = [
      await harness.createEndpoint('short-retention'),
      await harness.createEndpoint('short-retention'),
    ];
    await older.postEvents();
    await older.expectDeliveries({ status: 'delivered' });
    stack.clock.advance(2 * DAY - (stack.clock.now() % DAY) - 10 * MINUTE);
    await newer.postEvents();
    await newer.expectDeliveries({ status: 'delivered' });
    stack.clock.advance(2 * DAY);
    await older.expectDeliveries();
    await newer.expectDeliveries({ status: 'delivered' });
  });

  test('waits for a backup without blocking deliveries', async () => {
    const { stack } = harness;
    const target = await harness.createEndpoint('short-retention');
    await target.postEvents();
    await target.expectDeliveries({ status: 'delivered' });
    const backup = new pg.Client(stack.databaseUrl);
    await backup.connect();
    try {
      await backup.query('BEGIN; LOCK bodies, delivery_log IN ACCESS SHARE MODE');
      stack.clock.advance(3 * DAY);
      await waitUntil(async () =>
        expect(await stack.readMetric('aviso_log_days_overdue')).toBeGreaterThan(0),
      );
      await target.postEvents();
      await target.expectDeliveries({ status: 'delivered' }, { status: 'delivered' });
    } finally {
      await backup.end();
    }
    stack.clock.advance(HOUR);
    await target.expectDeliveries({ status: 'delivered' });
    await waitUntil(async () => expect(await stack.readMetric('aviso_log_days_overdue')).toBe(0));
  });

  test('applies to an unloaded contract', async () => {
    const { stack } = harness;
    const target = await harness.createEndpoint('retired');
    await target.postEvents();
    await target.expectDeliveries({ status: 'delivered' });
    await stack.restart({ contracts: ['standard', 'botzetta', shortRetention] });
    stack.clock.advance(3 * DAY);
    await expectRows(stack, 0, 'bodies WHERE tenant = $1', [target.tenant]);
  });
});

test('deduplication keys expire after seven days, in every page of their table', async () => {
  const { stack } = harness;
  const insertKeys = (digest: number, age: number) =>
    stack.runSql('INSERT INTO event_keys SELECT gen_random_uuid(), $1, $2 FROM generate_series(1, 20000)', [
      digest,
      stack.clock.now() - age,
    ]);
  await insertKeys(1, 6.5 * DAY);
  await insertKeys(2, 5 * DAY);
  await insertKeys(1, 6.5 * DAY);
  stack.clock.advance(DAY);
  await expectRows(stack, 0, 'event_keys WHERE digest = 1');
  await expectRows(stack, 20_000, 'event_keys WHERE digest = 2');
});

test('expired portal tokens and leases are deleted', async () => {
  const { stack } = harness;
  const { tenant } = await harness.createEndpoint('standard');
  const createLink = () =>
    stack.api.requestOrThrow('POST', `/v1/contracts/standard/tenants/${tenant}/portal-links`, {
      role: 'admin',
    });
  const { expiresAt } = await createLink();
  await stack.runSql(`INSERT INTO lane_leases VALUES
    (900001, gen_random_uuid(), now() - interval '1 s'), (900002, gen_random_uuid(), now() + interval '1 h')`);
  stack.clock.advance(Date.parse(expiresAt) - stack.clock.now() + DAY + MINUTE);
  await createLink();
  await expectRows(stack, 1, 'portal_tokens');
  expect(await stack.runSql('DELETE FROM lane_leases RETURNING endpoint')).toEqual([{ endpoint: 900_002 }]);
});

describe('purges', () => {
  const selectDeliveriesBy = (column: string) =>
    `(SELECT FROM queue WHERE ${column} = $1 UNION ALL SELECT FROM delivery_log WHERE ${column} = $1) found`;

  async function finishPurges() {
    await expectRows(harness.stack, 0, 'purges WHERE first_pass_at IS NULL');
    harness.clock.advance(MINUTE);
    await expectRows(harness.stack, 0, 'purges');
  }

  async function createInstalledApp(app: string, tenants: number[]) {
    const { api } = harness.stack;
    const route = `/v1/contracts/botzetta/apps/${app}`;
    for (const tenant of tenants)
      await api.requestOrThrow('PUT', `/v1/contracts/botzetta/tenants/${tenant}`, {});
    await api.requestOrThrow('PUT', route, { sandboxTenant: String(tenants[0]) });
    await api.requestOrThrow('PUT', `${route}/draft`, {
      eventTypes: ['pessoa.criada'],
      scopes: ['pessoas:ler'],
    });
    await api.requestOrThrow('POST', `${route}/versions`);
    const { id } = await api.requestOrThrow('POST', `${route}/endpoints`, {
      url: harness.receiver.getUrl(`/${app}`),
    });
    const install = (tenant: number) =>
      api.requestOrThrow('PUT', `${route}/installations/${tenant}`, { scopes: ['pessoas:ler'] });
    for (const tenant of tenants) await install(tenant);
    return { route: `/v1/endpoints/${id}`, install };
  }

  const createPerson = (tenant: number) =>
    harness.api.requestOrThrow('POST', '/v1/contracts/botzetta/events', {
      type: 'pessoa.criada',
      tenant,
      data: { id: 1 },
    });

  test('deleting an endpoint purges only its own deliveries', async () => {
    const { stack } = harness;
    const deleted = await harness.createEndpoint('standard');
    const retained = await harness.createEndpoint('standard', { tenant: deleted.tenant });
    await deleted.postEvents();
    await deleted.expectDeliveries({ status: 'delivered' });
    await retained.expectDeliveries({ status: 'delivered' });
    await Promise.all([deleted.postAction('pause'), retained.postAction('pause')]);
    for (let batch = 0; batch < 11; batch++) await deleted.postEvents(1000);

    await stack.api.requestOrThrow('DELETE', deleted.route);
    await expectRows(stack, 0, selectDeliveriesBy('endpoint'), [deleted.key]);
    await finishPurges();
    await expectRows(stack, 11_001, selectDeliveriesBy('endpoint'), [retained.key]);
    await expectRows(stack, 11_001, 'bodies WHERE tenant = $1', [retained.tenant]);

    await stack.api.requestOrThrow('DELETE', `/v1/contracts/standard/tenants/${retained.tenant}`);
    await expectRows(stack, 0, selectDeliveriesBy('tenant'), [retained.tenant]);
    await expectRows(stack, 0, 'bodies WHERE tenant = $1', [retained.tenant]);
  });

  test('erasing a tenant deletes its deliveries to apps, except the uninstallation event', async () => {
    const { stack, receiver } = harness;
    const app = await createInstalledApp('crm', [77, 88]);
    const otherContractEndpoint = await harness.createEndpoint('standard', { tenant: '88' });
    await Promise.all([createPerson(77), createPerson(88), otherContractEndpoint.postEvents()]);
    await expectRows(stack, 4, `delivery_log WHERE tenant IN ('77', '88') AND type <> 'order.paid'`);
    await stack.api.requestOrThrow('POST', `${app.route}/pause`);
    await Promise.all([createPerson(77), createPerson(88)]);

    await stack.api.requestOrThrow('DELETE', '/v1/contracts/botzetta/tenants/88');
    await finishPurges();
    const { items } = await stack.api.requestOrThrow('GET', `${app.route}/deliveries?tenant=88`);
    expect(items).toMatchObject([{ type: 'app.desinstalado', status: 'held' }]);
    await expectRows(stack, 2, `bodies WHERE tenant = '88'`);
    await expectRows(stack, 3, `bodies WHERE tenant = '77'`);
    await otherContractEndpoint.expectDeliveries({ status: 'delivered' });

    await stack.api.requestOrThrow('POST', `${app.route}/resume`);
    const last = (await receiver.waitForRequests(6, '/crm'))
      .slice(4)
      .map(({ json }) => `${json.evento} ${json.companyId}`);
    expect(last.sort()).toEqual(['app.desinstalado 88', 'pessoa.criada 77']);
  });

  test('the second pass deletes a batch that was in flight during the erasure', async () => {
    const { stack } = harness;
    const target = await harness.createEndpoint('standard');
    await target.postAction('pause');
    await target.postEvents();
    await stack.runSql(`
      CREATE TABLE late_queue AS SELECT * FROM queue WHERE tenant = '${target.tenant}';
      CREATE TABLE late_bodies AS SELECT * FROM bodies WHERE tenant = '${target.tenant}'`);
    await stack.api.requestOrThrow('DELETE', `/v1/contracts/standard/tenants/${target.tenant}`);
    await expectRows(stack, 0, 'purges WHERE first_pass_at IS NULL');

    await stack.runSql('INSERT INTO queue TABLE late_queue; INSERT INTO bodies TABLE late_bodies');
    await finishPurges();
    await expectRows(stack, 0, selectDeliveriesBy('tenant'), [target.tenant]);
    await expectRows(stack, 0, 'bodies WHERE tenant = $1', [target.tenant]);
  });

  test('a tenant that is created again before the erasure has run keeps its new data', async () => {
    const { stack } = harness;
    await stack.restart({ services: ['admin-api'] });
    const app = await createInstalledApp('desk', [99]);
    await createPerson(99);
    await stack.api.requestOrThrow('DELETE', '/v1/contracts/botzetta/tenants/99');
    await stack.api.requestOrThrow('PUT', '/v1/contracts/botzetta/tenants/99', {});
    await app.install(99);
    await createPerson(99);

    await stack.restart({ services: ['admin-api', 'health-monitor'] });
    await finishPurges();
    const { items } = await stack.api.requestOrThrow('GET', `${app.route}/deliveries`);
    expect(items).toMatchObject([
      { type: 'pessoa.criada' },
      { type: 'app.instalado' },
      { type: 'app.desinstalado' },
    ]);
    await expectRows(stack, 3, `bodies WHERE tenant = '99'`);
  });
});

test('secrets are re-encrypted only once every process has the new key first', async () => {
  const { stack } = harness;
  const newKey = 'the-next-encryption-key-0123456789abcdef';
  const target = await harness.createEndpoint('standard');
  const readCiphertexts = () => stack.runSql('SELECT sealed FROM endpoints ORDER BY key');
  const before = await readCiphertexts();

  const oldProcess = await startServices(readSettings(stack.environment), [await loadService('dispatcher')], {
    log: Log.create('silent'),
  });
  try {
    await stack.restart({ settings: { AVISO_ENCRYPTION_KEY: `${newKey},${ENCRYPTION_KEY}` } });
    await waitUntil(async () =>
      expect(await stack.readMetric('aviso_secrets_to_reseal')).toBe(before.length),
    );
    await stack.restart();
    expect(await readCiphertexts()).toEqual(before);
  } finally {
    await oldProcess.stop();
  }
  stack.clock.advance(MINUTE);
  await waitUntil(async () => expect(await stack.readMetrics()).toContain('\naviso_secrets_to_reseal 0\n'));

  await stack.restart({ services: ['admin-api', 'dispatcher'], settings: { AVISO_ENCRYPTION_KEY: newKey } });
  await target.postEvents();
  const [{ text, headers }] = await target.waitForRequests(1);
  const signedAt = new Date(Number(headers['webhook-timestamp']) * 1000);
  expect(headers['webhook-signature']).toBe(
    new Webhook(target.secret).sign(headers['webhook-id'], signedAt, text),
  );
});
