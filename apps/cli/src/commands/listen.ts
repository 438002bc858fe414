import { styleText } from 'node:util';
import { type Contract, loadContracts } from '#lib/contract';
import { verifyWebhook } from '#lib/signing';
import { ApiClient } from '../api-client.ts';
import { CommandError } from '../command-error.ts';
import { findDevInstance } from '../data-directory.ts';
import { startReceiver, type Webhook } from '../receiver.ts';
import { handleShutdownSignals } from '../shutdown-signal.ts';

export interface ListenOptions {
  contract: string;
  port: number;
  status: number;
  tenant?: string;
  secret?: string;
  endpointId?: string;
  count?: number;
  dataDir?: string;
}

export async function listenForWebhooks(options: ListenOptions): Promise<void> {
  const shutdown = handleShutdownSignals();
  const dev = options.tenant ? findDevInstance(options.dataDir) : undefined;
  const contract =
    (dev && loadContracts(dev.contracts).find(options.contract)) ?? loadContracts([options.contract]).all[0]!;
  // A delivery can arrive before the API response that contains its endpoint's secret.
  const secret = Promise.withResolvers<string>();
  const countReached = Promise.withResolvers<void>();
  let remainingCount = options.count ?? Infinity;

  await using resources = new AsyncDisposableStack();
  const { url } = resources.use(
    await startReceiver(options.port, async (webhook) => {
      const isVerified = verifyWebhook({
        ...webhook,
        contract: contract.signature,
        secret: await secret.promise,
        endpointId: options.endpointId,
      });
      const status = isVerified ? options.status : 401;
      printWebhook(webhook, contract, isVerified, status);
      if (isVerified && --remainingCount === 0) countReached.resolve();
      return status;
    }),
  );

  if (dev) {
    const api = ApiClient.forDevInstance(dev);
    const endpoint = await api.createEndpoint(contract.name, options.tenant!, {
      url,
      description: 'aviso listen',
    });
    resources.defer(() => api.request('DELETE', `/v1/endpoints/${endpoint.id}`));
    secret.resolve(endpoint.secret);
  } else {
    secret.resolve(validateSecret(options.secret!.trim(), contract, options.endpointId));
  }
  console.error(`Listening on ${url} for ${contract.name} webhooks. Ctrl-C stops it.`);
  await Promise.race([shutdown.requested, countReached.promise]);
}

function validateSecret(secret: string, contract: Contract, endpointId: string | undefined): string {
  try {
    verifyWebhook({ contract: contract.signature, secret, endpointId, headers: {}, body: '' });
    return secret;
  } catch (error) {
    throw new CommandError(`--secret is invalid: ${(error as Error).message}`);
  }
}

/** Prevents a request from injecting terminal escape sequences. */
function escapeControlCharacters(text: string): string {
  return text.replaceAll(
    /[\p{Cc}--[\n\t]]/gv,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function printWebhook(
  { method, path, headers, body }: Webhook,
  contract: Contract,
  isVerified: boolean,
  status: number,
) {
  const verificationLabel = isVerified
    ? styleText('green', 'verified')
    : styleText('red', 'NOT verified (wrong secret or contract, altered body, or old timestamp)');
  const headerNames = [...contract.headerNames].filter((name) => name in headers);
  const lines = [
    `${new Date().toISOString()} ${method} ${escapeControlCharacters(path)} ${verificationLabel}, responded ${status}`,
    ...headerNames.map((name) =>
      styleText('dim', escapeControlCharacters(`${name}: ${String(headers[name])}`)),
    ),
    escapeControlCharacters(body.toString()),
  ];
  console.log(`${lines.join('\n')}\n`);
}
