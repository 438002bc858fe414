import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocalKafka, startLocalPostgres } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { LoadProducer } from '#tool/load-producer';

/** Shared by all scenarios: a broker and a database server as `aviso dev` runs them, and a certificate. */
export interface Infrastructure {
  directory: string;
  brokers: string[];
  postgresUrl: string;
  producer: LoadProducer;
  tls: { cert: string; key: string; certFile: string };
}

function createCertificate(directory: string): Infrastructure['tls'] {
  const [certFile, keyFile] = [join(directory, 'cert.pem'), join(directory, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench'.split(' ');
  const files = ['-addext', 'subjectAltName=IP:127.0.0.1', '-out', certFile, '-keyout', keyFile];
  execFileSync('openssl', [...request, ...files], { stdio: 'pipe' });
  return { cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8'), certFile };
}

export async function startInfrastructure(resources: AsyncDisposableStack): Promise<Infrastructure> {
  const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'aviso-bench-'))).path;
  const stopServer = (server: { stop(): Promise<void> }) => server.stop();
  const { url } = resources.adopt(
    await startLocalPostgres({ dataDir: join(directory, 'postgres') }),
    stopServer,
  );
  const { brokers } = resources.adopt(
    await startLocalKafka({ dataDir: join(directory, 'kafka') }),
    stopServer,
  );
  const producer = new LoadProducer({ brokers, clientId: 'bench' }, Log.create('silent'));
  resources.defer(() => producer.close());
  await producer.connect();
  return { directory, brokers, postgresUrl: url, producer, tls: createCertificate(directory) };
}
