// Runs scenario.ts on a built checkout of a release, and writes fixtures/<its commit>/. Needs pg_dump on PATH.
//   node tests/upgrade/generate-fixture.ts CHECKOUT [KAFKA_BROKERS]
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Kafka } from '#lib/kafka';
import { findFreePort, startLocalKafka, startLocalPostgres } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { createAuthority } from '../support/certificates.ts';
import { ACCESS_TOKEN, type Fixture } from './fixture.ts';
import { Release } from './release.ts';
import {
  RECORDS_AFTER_START,
  RECORDS_BEFORE_START,
  renderContract,
  Scenario,
  STATUS_BY_PATH,
} from './scenario.ts';
import { startTunnelProxy } from './tunnel-proxy.ts';

/** TLS checks certificates against the real date, which the injected clock does not move. */
const VALIDITY = { notBefore: new Date('2000-01-01'), notAfter: new Date('2200-01-01') };

const [checkout, existingBrokers] = process.argv.slice(2);
if (!checkout) throw new Error('Usage: node tests/upgrade/generate-fixture.ts CHECKOUT [KAFKA_BROKERS]');

await using resources = new AsyncDisposableStack();
const dataDirectory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-fixture-'))).path;
const runCommand = (command: string, ...args: string[]) => execFileSync(command, args, { encoding: 'utf8' });

async function startBroker(): Promise<string[]> {
  const broker = await startLocalKafka({ dataDir: join(dataDirectory, 'kafka') });
  resources.defer(() => broker.kill());
  return broker.brokers;
}

/** Returns the port. */
async function startReceiver(server: http.Server): Promise<number> {
  server.on('request', (request, response) => {
    const body = request.url === '/token' ? JSON.stringify({ access_token: ACCESS_TOKEN }) : 'ok';
    request.resume().on('end', () => response.writeHead(STATUS_BY_PATH[request.url!] ?? 200).end(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  resources.defer(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const commit = runCommand('git', '-C', checkout, 'rev-parse', '--short=7', 'HEAD').trim();
const outputDirectory = join(import.meta.dirname, 'fixtures', commit);
const contractPath = join(outputDirectory, 'contract.yaml');
const prefix = `fixture${randomBytes(5).toString('hex')}`;
const topic = `${prefix}-acme.events`;
await mkdir(outputDirectory, { recursive: true });
await writeFile(contractPath, renderContract(topic));

const postgres = await startLocalPostgres({ dataDir: join(dataDirectory, 'postgres') });
resources.defer(() => postgres.stop());
const brokers = existingBrokers?.split(',') ?? (await startBroker());
const kafka = new Kafka({ brokers, clientId: 'fixture' }, Log.create('silent'));
resources.defer(() => kafka.close());
await kafka.connect();
await kafka.ensureTopics([{ name: topic, partitions: 1, retentionMs: -1 }]);
await kafka.send(RECORDS_BEFORE_START.map((value) => ({ topic, value })));

const authority = await createAuthority();
const serverCertificate = await authority.server(undefined, VALIDITY);
const clientCertificate = await authority.client(undefined, VALIDITY);
const proxy = resources.use(
  await startTunnelProxy(
    await startReceiver(http.createServer()),
    await startReceiver(https.createServer(serverCertificate)),
  ),
);

const encryptionKey = randomBytes(32).toString('hex');
const release = new Release(checkout, {
  DATABASE_URL: postgres.url,
  KAFKA_BROKERS: brokers.join(),
  AVISO_ADMIN_KEY: randomBytes(32).toString('hex'),
  AVISO_ENCRYPTION_KEY: encryptionKey,
  AVISO_CONTRACTS: `standard,bdcai,botzetta,${contractPath}`,
  AVISO_TOPIC_PREFIX: prefix,
  AVISO_EGRESS_ALLOW: '127.0.0.0/8',
  AVISO_EGRESS_PROXY: proxy.url,
  AVISO_PORT: String(await findFreePort()),
  AVISO_METRICS_PORT: String(await findFreePort()),
  AVISO_LOG_LEVEL: 'warn',
});
resources.defer(() => release.stop());
const scenario = new Scenario(release);

await release.start();
// The endpoint trusts the server's own certificate, because the authority's expires in a year.
await scenario.createOwners({ ...clientCertificate, ca: serverCertificate.cert });
await kafka.send(RECORDS_AFTER_START.map((value) => ({ topic, value })));
await scenario.logDeliveries();
await release.stop();

await release.start('admin-api');
await scenario.queueWork();
const responses = await scenario.recordResponses();
await release.stop();

const [endOffset] = await kafka.listEndOffsets([topic]);
const fixture: Fixture = {
  stoppedAt: Date.now(),
  encryptionKey,
  serverCertificate,
  clientCertificate: clientCertificate.cert,
  topic: { name: topic, id: endOffset!.topicId, records: [...RECORDS_BEFORE_START, ...RECORDS_AFTER_START] },
  endpoints: scenario.endpoints,
  responses,
};
await writeFile(join(outputDirectory, 'fixture.json'), `${JSON.stringify(fixture)}\n`);

// With INSERT statements and without psql's meta-commands, any client can load the dump.
const dump = runCommand('pg_dump', '--no-owner', '--no-privileges', '--rows-per-insert=1000', postgres.url);
await writeFile(join(outputDirectory, 'database.sql'), dump.replaceAll(/^\\(?:un)?restrict .*\n/gm, ''));
console.log(`Wrote ${outputDirectory}. Run "npm run format" before committing it.`);
