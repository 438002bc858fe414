import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Database, IngestPositionRepository } from '#lib/database';
import { TcpProxy } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { createDatabase } from '../support/infrastructure.ts';
import { Program, ROOT } from '../support/program.ts';

const TIMEOUT_MS = 600_000;

// Recovery times are not asserted, since they depend on the machine's speed.
test.concurrent(
  'a short chaos run reports only the planted loss',
  async () => {
    await using directory = await mkdtempDisposable(join(tmpdir(), 'aviso-test-'));
    const faults = ['roll-dispatcher', 'kill-ingest', 'kill-dispatcher', 'failover-async'];
    const flags = [
      '--faults=6',
      '--seed=4',
      '--deliveries=10000',
      '--plant-loss',
      '--json',
      '--only',
      ...faults,
    ];
    const { code, stdout, stderr } = await new Program(
      process.execPath,
      [join(ROOT, 'tools/chaos/dist/main.js'), ...flags],
      { env: { TMPDIR: directory.path }, timeout: TIMEOUT_MS - 10_000 },
    ).ended;

    expect(stdout || stderr).toMatch(/^\{/);
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({
      faults: 6,
      findings: { lost: 1, invalidRequests: 0, inversions: 0, logMismatches: 0, unexplainedDuplicates: 0 },
      problems: ['lost: event 2 to endpoint 4'],
    });
    expect(report.deliveries).toBeGreaterThanOrEqual(10_000);
    expect(code).toBe(1);
  },
  TIMEOUT_MS,
);

test.concurrent(
  'a database connection that stops responding is replaced',
  async () => {
    await using resources = new AsyncDisposableStack();
    const url = new URL(resources.adopt(await createDatabase(), ({ drop }) => drop()).url);
    const proxy = resources.use(await TcpProxy.start(Number(url.port)));
    url.port = String(proxy.port);
    const database = await Database.open(
      { DATABASE_URL: url.href, DATABASE_TLS: false },
      Log.create('silent'),
    );
    resources.defer(() => database.close());
    const operations = [
      () => database.hot.run({ name: 'ping', text: 'SELECT 1' }),
      () => database.transaction(({ manager }) => manager.query('SELECT 1')),
    ];
    await Promise.all([...operations, ...operations].map((operation) => operation()));

    proxy.startBlackhole();
    proxy.stopBlackhole();
    await Promise.all(
      operations.map(async (operation) => {
        await expect(operation()).rejects.toMatchObject({ code: 'ETIMEDOUT' });
        await expect(operation()).resolves.toBeTruthy();
      }),
    );
  },
  TIMEOUT_MS,
);

test.concurrent(
  'reading ingest positions from an unresponsive connection times out with the hot pool',
  async () => {
    await using resources = new AsyncDisposableStack();
    const { url } = resources.adopt(await createDatabase(), ({ drop }) => drop());
    const proxy = resources.use(await TcpProxy.start(Number(new URL(url).port)));
    const database = await Database.open(
      { DATABASE_URL: proxy.rewriteUrl(url), DATABASE_TLS: false },
      Log.create('silent'),
    );
    resources.defer(() => database.close());
    const positions = new IngestPositionRepository(database);
    expect(await positions.readPositions(['events'])).toEqual([]);

    proxy.startBlackhole();
    proxy.stopBlackhole();
    await expect(positions.readPositions(['events'])).rejects.toThrow('did not respond within 7500 ms');
  },
  TIMEOUT_MS,
);
