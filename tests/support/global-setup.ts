import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

declare global {
  var stopTestServers: () => Promise<void>;
}

/** Starts the one broker and the one PostgreSQL that all system tests share. */
export default async function startTestServers() {
  // Jest runs this file outside its module system, where libraries load from their build.
  execFileSync('node_modules/.bin/tsc', ['-b', 'libs/local-servers'], { stdio: 'inherit' });
  const { startLocalKafka, startLocalPostgres } = await import('#lib/local-servers');

  const directory = await mkdtemp(join(tmpdir(), 'aviso-test-'));
  const onProgress = (message: string) => process.stderr.write(`${message}\n`);
  const starting = [
    startLocalKafka({ dataDir: join(directory, 'kafka'), onProgress }),
    startLocalPostgres({
      dataDir: join(directory, 'postgres'),
      onProgress,
      settings: { shared_buffers: '256MB' },
    }),
  ] as const;
  globalThis.stopTestServers = async () => {
    await Promise.allSettled([
      starting[0].then((kafka) => kafka.kill()),
      starting[1].then((postgres) => postgres.stop()),
    ]);
    await rm(directory, { recursive: true, force: true });
  };
  try {
    const [kafka, postgres] = await Promise.all(starting);
    process.env.TEST_KAFKA_BROKERS = kafka.brokers.join();
    process.env.TEST_POSTGRES_URL = postgres.url;
  } catch (error) {
    await globalThis.stopTestServers();
    throw error;
  }
}
