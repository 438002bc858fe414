import { randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CommandError } from './command-error.ts';

export const DEFAULT_DATA_DIRECTORY = '.aviso';
const INSTANCE_FILE = 'running.json';

/** The connection details of a running `aviso dev`. */
export interface DevInstance {
  url: string;
  adminKey: string;
  brokers: string[];
  /** Built-in names and absolute paths. */
  contracts: string[];
}

/** Stores the data and keys of `aviso dev`. It is accessible only to its owner. */
export class DataDirectory {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
    try {
      if (mkdirSync(this.path, { recursive: true, mode: 0o700 })) this.writeFile('.gitignore', '*');
      accessSync(this.path, constants.R_OK | constants.W_OK);
    } catch (error) {
      throw new CommandError(`Cannot use the data directory ${this.path}: ${(error as Error).message}`);
    }
  }

  readFile(name: string): string | undefined {
    const file = join(this.path, name);
    return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined;
  }

  writeFile(name: string, text: string): string {
    writeFileSync(join(this.path, name), `${text}\n`, { mode: 0o600, flush: true });
    return text;
  }

  getOrCreateKey(name: string): string {
    return this.readFile(name) ?? this.writeFile(name, randomBytes(24).toString('hex'));
  }

  /** Lets other commands find `instance` until the result is disposed of. */
  registerInstance(instance: DevInstance): Disposable {
    this.writeFile(INSTANCE_FILE, JSON.stringify(instance, null, 2));
    return { [Symbol.dispose]: () => rmSync(join(this.path, INSTANCE_FILE), { force: true }) };
  }
}

function findNearestDataDirectory(directory: string): string | undefined {
  const candidate = join(directory, DEFAULT_DATA_DIRECTORY);
  if (existsSync(candidate)) return candidate;
  return dirname(directory) === directory ? undefined : findNearestDataDirectory(dirname(directory));
}

export function findDevInstance(
  dataDir = findNearestDataDirectory(process.cwd()) ?? DEFAULT_DATA_DIRECTORY,
): DevInstance {
  const file = resolve(dataDir, INSTANCE_FILE);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as DevInstance;
  throw new CommandError(
    `No "aviso dev" is running on ${dirname(file)}. Start it in another terminal ("npm start" in a checkout).`,
  );
}
