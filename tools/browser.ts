import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Preferred, since it opens a page without a window's user interface. Also the name of its Debian package. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const EXECUTABLE_NAMES = [HEADLESS_SHELL, 'chromium', 'chromium-browser', 'google-chrome'];
const PLAYWRIGHT_CLI = join(import.meta.dirname, '../node_modules/playwright-core/cli.js');

function findOnPath(name: string): string[] {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  return directories.map((directory) => join(directory, name)).filter(existsSync);
}

/** Returns the path of the system's Chromium, else of Playwright's, else undefined. */
export function findBrowser(): string | undefined {
  // A file can exist and not run: Ubuntu's package is a stub for a snap, and a download may lack its libraries.
  return [...EXECUTABLE_NAMES.flatMap(findOnPath), chromium.executablePath()].find(
    (path) => spawnSync(path, ['--version']).status === 0,
  );
}

function runCommand(command: string, ...args: string[]): void {
  spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** Installs Chromium unless one runs already. Returns whether one runs afterwards. */
export function ensureBrowser(isRoot = process.getuid?.() === 0): boolean {
  if (findBrowser()) return true;
  const canInstallPackages = isRoot && findOnPath('apt-get').length > 0;
  if (canInstallPackages) {
    console.error(`Installing the ${HEADLESS_SHELL} package`);
    runCommand('apt-get', 'update', '-qq');
    runCommand('apt-get', 'install', '-qq', '--no-install-recommends', HEADLESS_SHELL);
    if (findBrowser()) return true;
  }
  console.error("Downloading Playwright's Chromium");
  const flags = canInstallPackages ? ['--no-shell', '--with-deps'] : ['--no-shell'];
  runCommand(process.execPath, PLAYWRIGHT_CLI, 'install', ...flags, 'chromium');
  return findBrowser() !== undefined;
}
