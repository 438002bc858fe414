import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import { loadContracts } from '#lib/contract';
import { verifyWebhook } from '#lib/signing';
import { ApiClient, getTenantPath } from '../api-client.ts';
import { CommandError } from '../command-error.ts';
import { findDevInstance } from '../data-directory.ts';
import { withKafka } from '../kafka-client.ts';
import { startReceiver, type Webhook } from '../receiver.ts';

interface Delivery {
  type: string;
  status: string;
  attemptCount: number;
}

const CONTRACT = 'standard';
const EVENTS = [
  { type: 'order.created', data: { order: 1042, total: '59.90', currency: 'EUR' } },
  { type: 'order.paid', data: { order: 1042, method: 'card' } },
  { type: 'order.shipped', data: { order: 1042, carrier: 'DHL' } },
];
const RETRIED_EVENT_TYPE = 'order.paid';
const DELIVERY_TIMEOUT_MS = 60_000;

const printStep = (text: string) => console.log(`\n${styleText('bold', text)}`);

export async function runDemo({ dataDir }: { dataDir?: string }): Promise<void> {
  const dev = findDevInstance(dataDir);
  const contract = loadContracts(dev.contracts).find(CONTRACT);
  if (!contract)
    throw new CommandError(
      `The demo requires the contract "${CONTRACT}" in the AVISO_CONTRACTS of "aviso dev".`,
    );
  const api = ApiClient.forDevInstance(dev);
  const tenant = `demo-${randomBytes(3).toString('hex')}`;
  let secret = '';
  let producedAt = 0;
  let hasFailed = false;

  await using receiver = await startReceiver(0, (webhook: Webhook) => {
    if (!secret || !verifyWebhook({ ...webhook, contract: contract.signature, secret })) return 401;
    const { type } = JSON.parse(webhook.body.toString()) as { type: string };
    const shouldFail = type === RETRIED_EVENT_TYPE && !hasFailed;
    hasFailed ||= shouldFail;
    const elapsed = `${Math.round(performance.now() - producedAt)} ms`.padStart(8);
    const statusLabel = shouldFail
      ? styleText('yellow', '500 to trigger a retry')
      : styleText('green', '200');
    console.log(`  ${elapsed}  ${type.padEnd(14)} signature verified, responded ${statusLabel}`);
    if (!shouldFail) console.log(styleText('dim', `${' '.repeat(12)}${webhook.body.toString()}`));
    return shouldFail ? 500 : 200;
  });

  const endpoint = await api.createEndpoint(CONTRACT, tenant, {
    url: receiver.url,
    description: 'aviso demo',
  });
  secret = endpoint.secret;
  printStep(`1. Created the tenant ${tenant}, with an endpoint at ${receiver.url}`);

  const topic = contract.topics[0]!;
  const values = EVENTS.map(({ type, data }, id) => JSON.stringify({ id: id + 1, type, tenant, data }));
  printStep(`2. Producing ${values.length} events to the Kafka topic ${topic}`);
  for (const value of values) console.log(`  ${value}`);

  printStep('3. The endpoint receives');
  await withKafka(dev.brokers, (kafka) => {
    producedAt = performance.now();
    return kafka.send(values.map((value) => ({ topic, key: tenant, value })));
  });
  const deliveries = await waitForDeliveries(api, endpoint.id);

  printStep('4. The delivery log');
  for (const { type, status, attemptCount } of deliveries.toReversed()) {
    console.log(
      `  ${type.padEnd(14)} ${status} after ${attemptCount} attempt${attemptCount === 1 ? '' : 's'}`,
    );
  }
  const link = await api.request<{ url: string }>('POST', `${getTenantPath(CONTRACT, tenant)}/portal-links`, {
    role: 'admin',
  });
  console.log(`\nThe tenant's portal: ${link.url}`);
  console.log('Next: "npx aviso listen --tenant acme", then "npx aviso publish --tenant acme --type hello"');
}

async function waitForDeliveries(api: ApiClient, endpointId: string): Promise<Delivery[]> {
  const deadline = performance.now() + DELIVERY_TIMEOUT_MS;
  while (performance.now() < deadline) {
    const { items } = await api.request<{ items: Delivery[] }>(
      'GET',
      `/v1/endpoints/${endpointId}/deliveries`,
    );
    if (items.filter(({ status }) => status === 'delivered').length === EVENTS.length) return items;
    await sleep(200);
  }
  throw new CommandError(
    `Not every event was delivered within ${DELIVERY_TIMEOUT_MS / 1000} s. See the output of "aviso dev".`,
  );
}
