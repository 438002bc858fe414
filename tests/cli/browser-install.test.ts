import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, expect, test } from '@jest/globals';
import { Program, ROOT } from '../support/program.ts';
import { startReceiver } from '../support/receiver.ts';

const downloadServer = await startReceiver();
downloadServer.server.prependListener('request', (request) => downloadServer.setResponses(request.url, 404));
afterAll(() => downloadServer.stop());

/** The whole PATH of the process under test, so that it can run only stubs. */
let stubDirectory;
const getAptLog = () => readFileSync(join(stubDirectory, 'apt.log'), 'utf8');
const writeStub = (name, source) =>
  writeFileSync(join(stubDirectory, name), `#!${process.execPath}\n${source}`, { mode: 0o755 });

beforeEach(() => {
  stubDirectory = mkdtempSync(join(tmpdir(), 'aviso-browser-'));
  mkdirSync(join(stubDirectory, 'downloads'));
  writeFileSync(join(stubDirectory, 'apt.log'), '');
  writeStub(
    'apt-get',
    `const fs = require('node:fs');
    fs.appendFileSync(__dirname + '/apt.log', process.argv.slice(2).join(' ') + '\\n');
    if (process.argv[2] === 'install') fs.writeFileSync(__dirname + '/chromium-headless-shell', '#!' + process.execPath, { mode: 0o755 });`,
  );
});
afterEach(() => rmSync(stubDirectory, { recursive: true }));

async function runEnsureBrowser(isRoot) {
  const script = `import { ensureBrowser } from './tools/browser.ts'; process.exitCode = ensureBrowser(${isRoot}) ? 0 : 3;`;
  const env = {
    PATH: stubDirectory,
    PLAYWRIGHT_BROWSERS_PATH: join(stubDirectory, 'downloads'),
    PLAYWRIGHT_DOWNLOAD_HOST: downloadServer.origin,
    PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST: downloadServer.origin,
    no_proxy: '127.0.0.1',
  };
  const { code } = await new Program(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
    env,
  }).ended;
  return { 0: 'available', 3: 'unavailable' }[code];
}

test('nothing is installed if a browser runs', async () => {
  writeStub('google-chrome', '');
  expect(await runEnsureBrowser(true)).toBe('available');
  expect(getAptLog()).toBe('');
});

test('root installs the system package if the only browser does not run', async () => {
  writeStub('chromium-browser', 'process.exit(1)');
  expect(await runEnsureBrowser(true)).toBe('available');
  expect(getAptLog()).toMatch(/^update.*\ninstall.* chromium-headless-shell\n$/);
});

test("another user requests Playwright's download instead", async () => {
  expect(await runEnsureBrowser(false)).toBe('unavailable');
  expect(getAptLog()).toBe('');
  expect(downloadServer.getRequests()[0].path).toMatch(/chrom.*\.zip$/);
});
