import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const isRoot = process.getuid?.() === 0;

/** Under root, PostgreSQL runs as another user, who cannot read root's home directory. */
const CACHE_ROOT = isRoot ? '/var/cache/aviso' : join(homedir(), '.cache', 'aviso');

export function isCached(name: string): boolean {
  return existsSync(join(CACHE_ROOT, name));
}

/** Returns the cache directory `name`. If it is missing, `populate` creates its content, atomically. */
export async function getCachedDirectory(
  name: string,
  populate: (directory: string) => Promise<void>,
): Promise<string> {
  const directory = join(CACHE_ROOT, name);
  if (isCached(name)) return directory;
  await mkdir(CACHE_ROOT, { recursive: true });
  await chmod(CACHE_ROOT, 0o755);
  const temporaryDirectory = await mkdtemp(`${directory}.tmp-`);
  try {
    await populate(temporaryDirectory);
    await chmod(temporaryDirectory, 0o755);
    await rename(temporaryDirectory, directory);
  } catch (error) {
    // Another process may have populated it concurrently.
    if (!isCached(name)) throw error;
  } finally {
    await rm(temporaryDirectory, { recursive: true, force: true });
  }
  return directory;
}
