import { mkdir, mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { findFreePort } from '#lib/local-servers';
import { isAlive } from '../../libs/local-servers/src/process-identity.ts';
import { Api } from '../support/api.ts';
import { spawnAviso } from '../support/program.ts';
import { waitUntil } from '../support/wait-until.ts';

const START_TIMEOUT_MS = 120_000;
const cwd = await mkdtemp(join(tmpdir(), 'aviso dev '));
const port = String(await findFreePort());
const programs = [];
let dev;
let banner;

afterAll(async () => {
  await Promise.all(programs.map((program) => program.stop()));
  await rm(cwd, { recursive: true });
});

function startCommand(args, options = {}) {
  programs.push(spawnAviso(args, { cwd, ...options }));
  return programs.at(-1);
}

/** `aviso dev` must ignore the DATABASE_* and KAFKA_* variables. */
const env = { DATABASE_URL: 'not for dev', KAFKA_TLS: 'true', AVISO_METRICS_PORT: '0' };
const startDev = (...args) => startCommand(['dev', '--port', port, ...args], { env });

async function waitForBanner(program) {
  await program.waitForOutput(/npx aviso demo/, START_TIMEOUT_MS);
  const [url, key, kafka] = ['API', 'Admin key', 'Kafka'].map(
    (label) => new RegExp(`^  ${label}  +(\\S+)`, 'm').exec(program.stdout)[1],
  );
  return { url, key, kafka };
}

function readServerProcesses() {
  return Promise.all(
    ['kafka', 'postgres'].map(
      async (name) => JSON.parse(await readFile(join(cwd, '.aviso', name, 'process.json'), 'utf8')).server,
    ),
  );
}

test('dev without Java fails with a one-line error', async () => {
  const { code, stderr } = await startCommand(['dev', '--port', port, '--data-dir', 'other'], {
    env: { ...env, PATH: '/nowhere' },
  }).ended;
  expect([code, stderr.match(/^aviso: .*/gm)]).toEqual([1, [expect.stringContaining('needs Java')]]);
});

test(
  'dev prints its addresses when it is ready',
  async () => {
    dev = startDev();
    banner = await waitForBanner(dev);
    expect(banner.url).toBe(`http://127.0.0.1:${port}`);
    expect(dev.stdout).toContain(`${banner.url}/portal/#token=${banner.key}`);
  },
  START_TIMEOUT_MS,
);

test('the data directory is accessible only to its owner', async () => {
  expect((await stat(join(cwd, '.aviso'))).mode & 0o777).toBe(0o700);
});

test(
  'demo delivers its events through dev',
  async () => {
    const output = await startCommand(['demo']).waitForSuccess();
    expect(output.match(/signature verified/g)).toHaveLength(4);
    expect(output).toMatch(/order\.paid +delivered after 2 attempts/);
  },
  START_TIMEOUT_MS,
);

test('listen and publish find dev from a subdirectory', async () => {
  const subdirectoryOptions = { cwd: join(cwd, 'src') };
  await mkdir(subdirectoryOptions.cwd);
  const listener = startCommand(
    ['listen', '--tenant', 'acme', '--port', '0', '--count', '1'],
    subdirectoryOptions,
  );
  await listener.waitForOutput(/Listening/);
  await startCommand(
    ['publish', '--tenant', 'acme', '--type', 'hello', '--data', '[1.0]'],
    subdirectoryOptions,
  ).waitForSuccess();
  expect(await listener.waitForSuccess()).toMatch(/ verified, responded 200.*"data":\[1\.0\]/s);
  const endpoints = await new Api(banner.url, banner.key).get(
    '/v1/contracts/standard/tenants/acme/endpoints',
  );
  expect(endpoints.body.items).toEqual([]);
});

test('a second dev fails without affecting the first', async () => {
  expect(await startDev().ended).toMatchObject({
    code: 1,
    stderr: `aviso: Cannot listen on 127.0.0.1:${port}: the port is in use. Free it or set AVISO_PORT.\n`,
  });
  expect((await startDev('--port', '0').ended).stderr).toMatch(/^aviso: .* is already running on .*\n$/m);
  expect((await readServerProcesses()).map(isAlive)).toEqual([true, true]);
});

test('the servers exit when dev is killed', async () => {
  const running = await readServerProcesses();
  await dev.stop('SIGKILL');
  await waitUntil(() => expect(running.map(isAlive)).toEqual([false, false]));
});

test(
  'a restart preserves the data, key and addresses',
  async () => {
    dev = startDev();
    expect(await waitForBanner(dev)).toEqual(banner);
    expect((await new Api(banner.url, banner.key).get('/v1/contracts/standard/tenants/acme')).status).toBe(
      200,
    );
  },
  START_TIMEOUT_MS,
);

test(
  'Ctrl-C shuts dev down completely',
  async () => {
    expect((await dev.stop()).code).toBe(0);
    expect((await readServerProcesses()).map(isAlive)).toEqual([false, false]);
    expect((await startCommand(['demo']).ended).stderr).toMatch(/^aviso: No "aviso dev" is running/);
  },
  START_TIMEOUT_MS,
);

test('Ctrl-C during startup stops the servers', async () => {
  const before = await readServerProcesses();
  dev = startDev();
  await waitUntil(async () => (await readServerProcesses())[0].pid !== before[0].pid);
  expect((await dev.stop()).code).toBe(0);
  expect((await readServerProcesses()).map(isAlive)).toEqual([false, false]);
});
