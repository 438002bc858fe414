// Installs the dependencies and builds. With --browser, also installs Chromium for the portal's tests.
// It runs before node_modules exists, so it has no static import of a package.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import manifest from '../package.json' with { type: 'json' };

function runNpm(progressMessage: string, ...args: string[]): void {
  console.error(progressMessage);
  const { status } = spawnSync('npm', args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const getModifiedTime = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const minNodeVersion = manifest.engines.node.replace('>=', '');
if (parseInt(process.versions.node) < parseInt(minNodeVersion)) {
  console.error(`Aviso needs Node.js ${minNodeVersion} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}
if (getModifiedTime('node_modules/.package-lock.json') < getModifiedTime('package-lock.json')) {
  const flags = ['--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  runNpm('Installing the dependencies', 'install', ...flags);
}
runNpm('Building', 'run', '--silent', 'prepare');

if (process.argv.includes('--browser')) {
  const { ensureBrowser } = await import('./browser.ts');
  // Not fatal: only the portal's tests need the browser, and they fail without it.
  if (!ensureBrowser()) console.error("Chromium could not be installed, so the portal's tests will fail.");
}
