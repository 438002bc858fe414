import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { waitUntil } from '../support/wait-until.ts';
import { createDatabase } from '../support/infrastructure.ts';
import { Program } from '../support/program.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { getDocumentedCommands } from './files.ts';

test('the documented restore delivers each event once, plus once more if it was sent after the backup', async () => {
  await using resources = new AsyncDisposableStack();
  const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-backup-')));
  const restored = resources.adopt(await createDatabase(), ({ drop }) => drop());
  const receiver = resources.adopt(await startReceiver(), (receiver) => receiver.stop());
  const stack = resources.adopt(await startStack({ contracts: ['standard'] }), (stack) => stack.stop());
  const runScript = (script, DATABASE_URL) =>
    new Program('bash', ['-euc', script], { cwd: directory.path, env: { DATABASE_URL } }).waitForSuccess();

  const { id, secret } = await stack.createEndpoint('standard', 'a', { url: receiver.getUrl('/') });
  const listDeliveries = async () =>
    (await stack.api.requestOrThrow('GET', `/v1/endpoints/${id}/deliveries`)).items;
  const waitForStatuses = (...statuses) =>
    waitUntil(async () => expect((await listDeliveries()).map(({ status }) => status)).toEqual(statuses));
  const createEvent = (type) => ({ type, tenant: 'a', data: {} });

  await stack.produce('standard', createEvent('sent.before'));
  await waitForStatuses('delivered');
  await stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/pause`);
  await stack.produce('standard', createEvent('pending.at_backup'));
  await waitForStatuses('held', 'delivered');
  await runScript(getDocumentedCommands('Backup')[0], stack.databaseUrl);

  await stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/resume`);
  await stack.produce('standard', createEvent('sent.after'));
  await waitForStatuses('delivered', 'delivered', 'delivered');
  const [lostDelivery] = await listDeliveries();
  await stack.stopServices();
  await stack.produce('standard', createEvent('published.while_down'));

  await runScript(getDocumentedCommands('Restore')[0], restored.url);
  await stack.restart({ settings: { DATABASE_URL: restored.url } });
  await stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/resume`);
  await waitForStatuses('delivered', 'delivered', 'delivered', 'delivered');

  const requestsByType = Map.groupBy(
    receiver.getRequests(),
    ({ body, headers }) => new Webhook(secret).verify(body, headers).type,
  );
  expect(Object.fromEntries(requestsByType.entries().map(([type, { length }]) => [type, length]))).toEqual({
    'sent.before': 1,
    'pending.at_backup': 2,
    'sent.after': 2,
    'published.while_down': 1,
  });
  expect(new Set(receiver.getRequests().map(({ headers }) => headers['webhook-id'])).size).toBe(4);
  // Delivery ids are not reused.
  expect((await stack.api.get(`/v1/deliveries/${lostDelivery.id}`)).status).toBe(404);
});
