import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import { Program, ROOT } from '../support/program.ts';

const START_TIMEOUT_MS = 800_000;
/** CI runs the tests by itself, and the others take minutes or need the network. */
const SKIPPED_COMMANDS = /^(git clone|cd |npm test|npm run (bench|chaos))/;

const directory = await mkdtemp(join(tmpdir(), 'aviso-install-'));
const home = await mkdtemp(join(tmpdir(), 'aviso-home-'));
afterAll(() => Promise.all([directory, home].map((path) => rm(path, { recursive: true }))));

/** The environment of a new terminal, without the variables that `npm run` adds. */
const terminalEnvironment = {
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (name.startsWith('npm_') ? [[name, undefined]] : [])),
  ),
  PATH: process.env.PATH.replaceAll(/[^:]*node_modules[^:]*:/g, ''),
};

const spawnShell = (script, options) =>
  new Program('bash', ['-euo', 'pipefail', '-c', script], {
    ...options,
    env: { ...terminalEnvironment, ...options.env },
  });

async function withRunningDev(dev, operation) {
  try {
    await dev.waitForOutput(/Aviso is running/, START_TIMEOUT_MS);
    return await operation();
  } finally {
    await dev.stop();
  }
}

async function expectInstallToWork(source) {
  const cwd = join(directory, 'project');
  // Only the dependencies are reused between installs, which saves most of its time.
  for (const name of ['node_modules/aviso', '.aviso'])
    await rm(join(cwd, name), { recursive: true, force: true });
  await mkdir(cwd, { recursive: true });
  // An optional dependency of testcontainers would compile C++ for most of a minute.
  await writeFile(join(cwd, 'package.json'), '{"type":"module","allowScripts":{"cpu-features":false}}');
  await spawnShell('npm install --prefer-offline --no-audit "$SOURCE"', {
    cwd,
    env: { SOURCE: source },
  }).waitForSuccess();

  await writeFile(
    join(cwd, 'exports.js'),
    `import { verifyWebhook } from 'aviso/verify';
     import { createClient } from 'aviso/client';
     const { url, adminKey } = (await import('./.aviso/running.json', { with: { type: 'json' } })).default;
     const { data } = await createClient({ url, key: adminKey }).GET('/v1/contracts');
     const verified = verifyWebhook({ contract: 'bdcai', secret: 'secret', headers: {}, body: '' });
     const { status } = await fetch(url + '/portal/');
     console.log(JSON.stringify([data.items.length, verified, status]));`,
  );
  await withRunningDev(spawnShell('exec npx aviso dev --port 0 --metrics-port 0', { cwd }), async () => {
    expect(await spawnShell('npx aviso demo', { cwd }).waitForSuccess()).toContain(
      'delivered after 2 attempts',
    );
    expect(JSON.parse(await spawnShell('node exports.js', { cwd }).waitForSuccess())).toEqual([
      3,
      false,
      200,
    ]);
  });
}

test.concurrent('the package works outside the checkout, packed and from a git URL', async () => {
  const packed = await spawnShell('npm pack --silent --pack-destination "$TO"', {
    cwd: ROOT,
    env: { TO: directory },
  }).waitForSuccess();
  await expectInstallToWork(join(directory, packed.trim().split('\n').at(-1)));
  await expectInstallToWork(`git+${pathToFileURL(ROOT).href}`);
});

test.concurrent("the README's commands work on a fresh clone, for an unprivileged user with empty caches", async () => {
  const cwd = join(home, 'aviso');
  execFileSync('git', ['clone', '--quiet', '--no-hardlinks', ROOT, cwd]);
  const options = { cwd, env: { HOME: home, MAVEN_OPTS: `-Duser.home=${home}` } };
  if (process.getuid() === 0) {
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
    execFileSync('chown', ['-R', `${uid}:${gid}`, home]);
    Object.assign(options, { uid, gid });
  }

  const readme = await readFile(join(cwd, 'README.md'), 'utf8');
  const lines = [...readme.matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block.split('\n'));
  const [start, ...rest] = lines.filter((line) => line.trim() && !SKIPPED_COMMANDS.test(line));
  expect(start).toMatch(/^npm start/);
  const output = await withRunningDev(spawnShell(`exec ${start}`, options), () =>
    spawnShell(rest.join('\n'), options).waitForSuccess(),
  );
  expect(output).toContain('delivered after 2 attempts');
  expect(output).toMatch(/POST \/ verified, responded 200/);
  expect(await spawnShell('git status --porcelain', options).waitForSuccess()).toBe('');
});
