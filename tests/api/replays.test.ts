import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { JOB_RETENTION_MS, MAX_JOB_FAILURES } from '#lib/database';
import { createUniqueName } from '../support/infrastructure.ts';
import { type Stack, startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import { BOTZETTA, DocumentedApi, createProblemMatcher, STANDARD } from './documented-api.ts';

const SINCE = { since: '2020-01-01T00:00:00Z' };
const URL = 'https://127.0.0.1:1/unused';
const REVOKED = createProblemMatcher(409, 'authorization_revoked');

let stack: Stack;
let api: DocumentedApi;

// Without a dispatcher, whatever is queued stays in the queue.
beforeAll(async () => {
  stack = await startStack({
    contracts: ['standard', 'botzetta'],
    services: ['admin-api', 'retry-scheduler'],
  });
  api = await DocumentedApi.create(stack);
});
afterAll(() => stack.stop());

let lastSeq = 0;

async function wrapEndpoint({ id }, contract) {
  const [{ key }] = await stack.runSql('SELECT key FROM endpoints WHERE id = $1', [id]);
  const [{ part }] = await stack.runSql('SELECT open_log_partition($1, current_date) AS part', [contract]);
  const path = `/v1/endpoints/${id}`;
  return {
    key,
    part,
    path,
    addLogRows: (rowCount, tenant, { status = 'dead', type = 'a' } = {}) =>
      stack.runSql(
        `INSERT INTO delivery_log (endpoint, seq, created_at, ended_at, part, body_bytes, attempt_count, event_id,
                                   type, tenant, status, attempts)
         SELECT $1, seq, $2, $2, $3, 2, 1, gen_random_uuid(), $4, $5, $6, '' FROM generate_series($7::int, $8) seq`,
        [key, stack.clock.now() - 1000, part, type, tenant, status, lastSeq + 1, (lastSeq += rowCount)],
      ),
    listDeliveries: async () => (await api.requestOrThrow('GET', `${path}/deliveries`)).items,
    countQueued: async () => (await api.requestOrThrow('GET', `${path}/owed`)).queued.count,
  };
}

async function createTenantEndpoint(logRowCount) {
  const tenant = createUniqueName();
  const endpoint = await wrapEndpoint(
    await stack.createEndpoint('standard', tenant, { url: URL }),
    'standard',
  );
  await endpoint.addLogRows(logRowCount, tenant);
  return { ...endpoint, tenant, tenantPath: `${STANDARD}/tenants/${tenant}` };
}

function expectJob(id, expected) {
  return waitUntil(async () => {
    stack.clock.advance(2000);
    expect(await api.requestOrThrow('GET', `/v1/jobs/${id}`)).toMatchObject(expected);
  });
}

describe('a replay', () => {
  test('that fits in one chunk responds with a completed job', async () => {
    const { path } = await createTenantEndpoint(3);
    expect(await api.requestOrThrow('POST', `${path}/replay`, SINCE)).toEqual({
      id: expect.stringMatching(/^job_[0-9a-f]{32}$/),
      status: 'completed',
      processedCount: 3,
      skippedCount: 0,
      error: null,
    });
  });

  test('of many chunks reports its progress until it completes', async () => {
    const { path, countQueued } = await createTenantEndpoint(4500);
    const job = await api.requestOrThrow('POST', `${path}/replay`, SINCE);
    expect(job).toMatchObject({ status: 'running', processedCount: 200 });
    await expectJob(job.id, { status: 'completed', processedCount: 4500 });
    expect(await countQueued()).toBe(4500);
  });

  test('with dryRun counts without queueing', async () => {
    const { path, tenant, addLogRows, countQueued } = await createTenantEndpoint(10_500);
    await addLogRows(5, tenant, { status: 'delivered' });
    expect(await api.post(`${path}/replay`, { ...SINCE, dryRun: true })).toMatchObject({
      status: 200,
      body: { count: 10_500, capped: false },
    });
    expect(await countQueued()).toBe(0);
  });

  test('stored in the replays table continues from its cursor', async () => {
    const { key, part, countQueued } = await createTenantEndpoint(10);
    const now = stack.clock.now();
    const selection = {
      statuses: ['dead'],
      since: 0,
      until: now,
      endedSince: 0,
      endedUntil: now,
      parts: [part],
    };
    await stack.runSql('INSERT INTO replays (endpoint, selection, after_seq) VALUES ($1, $2, $3)', [
      key,
      selection,
      lastSeq - 4,
    ]);
    stack.clock.advance(2000);
    await waitUntil(async () => expect(await countQueued()).toBe(4));
    expect(await stack.runSql('TABLE replays')).toEqual([]);
  });
});

describe('a job', () => {
  /** A queued row with the key of the last log row makes the second step fail. */
  async function startFailingJob() {
    const endpoint = await createTenantEndpoint(201);
    await stack.runSql(
      `INSERT INTO queue (endpoint, seq, created_at, due_at, part, body_bytes, event_id, type, tenant)
       VALUES ($1, $2, 1, 1, $3, 2, gen_random_uuid(), 'a', 't')`,
      [endpoint.key, lastSeq, endpoint.part],
    );
    const { id } = await api.requestOrThrow('POST', `${endpoint.path}/replay`, SINCE);
    await expectJob(id, { status: 'running', error: expect.stringContaining('duplicate key') });
    return { ...endpoint, id };
  }

  test('recovers from a step that failed', async () => {
    const { id, key } = await startFailingJob();
    await stack.runSql('DELETE FROM queue WHERE endpoint = $1 AND seq = $2', [key, lastSeq]);
    await expectJob(id, { status: 'completed', processedCount: 201, error: null });
  });

  test('fails when its step keeps failing', async () => {
    const { id } = await startFailingJob();
    await stack.runSql('UPDATE jobs SET failure_count = $2 WHERE id = $1', [id, MAX_JOB_FAILURES - 1]);
    await expectJob(id, {
      status: 'failed',
      processedCount: 200,
      error: expect.stringContaining('duplicate key'),
    });
  });

  test("hides the database's error text from its owner", async () => {
    const { id, tenantPath } = await startFailingJob();
    const { error } = await (
      await api.createPortalClient(tenantPath, 'viewer')
    ).requestOrThrow('GET', `/v1/jobs/${id}`);
    expect(error).toMatch(/^A step of the job failed/);
  });

  test('is deleted with its tenant', async () => {
    const { path, tenantPath } = await createTenantEndpoint(1);
    const { id } = await api.requestOrThrow('POST', `${path}/replay`, SINCE);
    await api.requestOrThrow('DELETE', tenantPath);
    expect(await api.get(`/v1/jobs/${id}`)).toMatchObject(createProblemMatcher(404, 'not_found'));
  });
});

describe('a revoked authorization', () => {
  const SCOPED = { status: 'delivered', type: 'oportunidade.ganha' };
  let lastTenant = 0;

  async function createInstalledApp() {
    const appPath = `${BOTZETTA}/apps/${createUniqueName()}`;
    const scopes = ['crm:ler'];
    const client = await api.requestOrThrow('PUT', appPath, { sandboxTenant: 999 });
    await api.requestOrThrow('PUT', `${appPath}/draft`, { eventTypes: [SCOPED.type], scopes });
    await api.requestOrThrow('POST', `${appPath}/versions`);
    const tenants = [String(++lastTenant), String(++lastTenant)];
    for (const tenant of tenants) {
      await api.requestOrThrow('PUT', `${BOTZETTA}/tenants/${tenant}`, {});
      await api.requestOrThrow('PUT', `${appPath}/installations/${tenant}`, { scopes });
    }
    const endpoint = await wrapEndpoint(
      await api.requestOrThrow('POST', `${appPath}/endpoints`, { url: URL }),
      'botzetta',
    );
    return { ...endpoint, client, tenants, installationPath: `${appPath}/installations/${tenants[0]}` };
  }

  test.each([
    ['not_installed', (app) => api.requestOrThrow('DELETE', app.installationPath)],
    ['scope_revoked', (app) => api.requestOrThrow('PUT', app.installationPath, { scopes: [] })],
    [
      'not_entitled',
      (app) => api.requestOrThrow('PUT', `${BOTZETTA}/tenants/${app.tenants[0]}`, { entitled: false }),
    ],
  ])(
    "of an app (%s) makes every way of resending a 409 that leaves the log's row",
    async (reason, revoke) => {
      const app = await createInstalledApp();
      await app.addLogRows(1, app.tenants[0], SCOPED);
      const [delivery] = await app.listDeliveries();
      await revoke(app);

      const responses = [
        await api.post(`/v1/deliveries/${delivery.id}/resend`),
        await api.as(app.client).post(`/plataforma/v1/webhook/entregas/${delivery.id}/reenviar`),
        await api.post(`${app.path}/replay`, { ...SINCE, statuses: ['delivered'] }),
      ];
      expect(responses).toMatchObject([REVOKED, REVOKED, REVOKED]);
      expect(responses[0]!.body.detail).toContain(reason);
      expect(await app.listDeliveries()).toContainEqual(delivery);
    },
  );

  test("of a tenant makes a resend or a replay a 409 that leaves the log's row", async () => {
    const { path, tenantPath, listDeliveries } = await createTenantEndpoint(1);
    const [delivery] = await listDeliveries();
    await api.requestOrThrow('PUT', tenantPath, { entitled: false });
    expect(await api.post(`/v1/deliveries/${delivery.id}/resend`)).toMatchObject(REVOKED);
    expect(await api.post(`${path}/replay`, SINCE)).toMatchObject(REVOKED);
    expect(await listDeliveries()).toEqual([delivery]);
  });

  test("of one tenant makes an app's replay skip only that tenant's deliveries", async () => {
    const app = await createInstalledApp();
    await app.addLogRows(300, app.tenants[0], SCOPED);
    await app.addLogRows(2, app.tenants[1], SCOPED);
    await api.requestOrThrow('DELETE', app.installationPath);
    const { id } = await api.requestOrThrow('POST', `${app.path}/replay`, {
      ...SINCE,
      statuses: ['delivered'],
    });
    await expectJob(id, { status: 'completed', processedCount: 2, skippedCount: 300 });
  });

  test('prevents a resume from queueing the dead deliveries that it covers', async () => {
    const app = await createInstalledApp();
    for (const tenant of app.tenants) await app.addLogRows(1, tenant, { ...SCOPED, status: 'dead' });
    await api.requestOrThrow('DELETE', app.installationPath);
    await api.requestOrThrow('POST', `${app.path}/pause`);
    await api.requestOrThrow('POST', `${app.path}/resume`);
    const deliveries = (await app.listDeliveries()).filter(({ type }) => type === SCOPED.type);
    expect(deliveries).toMatchObject([
      { tenant: app.tenants[1], status: 'pending' },
      { tenant: app.tenants[0], status: 'dead' },
    ]);
  });
});

test('a finished job is deleted after its retention', async () => {
  const { path } = await createTenantEndpoint(1);
  const { id } = await api.requestOrThrow('POST', `${path}/replay`, SINCE);
  stack.clock.advance(JOB_RETENTION_MS + 1000);
  await waitUntil(async () => expect((await api.get(`/v1/jobs/${id}`)).status).toBe(404));
});
