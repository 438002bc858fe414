import {
  type ChildProcessWithoutNullStreams,
  spawn,
  type SpawnOptionsWithoutStdio,
} from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { waitUntil } from './wait-until.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

export interface ProcessResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A program in a process group of its own, as a terminal would start it. */
export class Program {
  stdout = '';
  stderr = '';
  readonly ended: Promise<ProcessResult>;
  readonly child: ChildProcessWithoutNullStreams;

  constructor(command: string, args: string[], options: SpawnOptionsWithoutStdio = {}) {
    const env = { ...process.env, FORCE_COLOR: undefined, NODE_ENV: undefined, ...options.env };
    this.child = spawn(command, args, { ...options, env, detached: true });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([code]) => ({
      code,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  private get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Waits until either stream matches `pattern`, and returns the match. */
  async waitForOutput(pattern: RegExp, timeoutMs = 50_000): Promise<RegExpExecArray> {
    const findMatch = () => pattern.exec(this.stdout + this.stderr);
    await waitUntil(() => findMatch() !== null || !this.isRunning, timeoutMs).catch(() => {});
    if (!this.isRunning) await this.ended;
    const match = findMatch();
    if (!match) throw new Error(`${pattern} is not in the output:\n${this.stdout}${this.stderr}`);
    return match;
  }

  /** Returns the standard output, and throws unless the exit code is 0. */
  async waitForSuccess(): Promise<string> {
    const { code, stdout, stderr } = await this.ended;
    if (code !== 0)
      throw new Error(`${this.child.spawnargs.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  /** Signals the whole group, as Ctrl-C does. */
  stop(signal: NodeJS.Signals = 'SIGINT'): Promise<ProcessResult> {
    if (this.isRunning) process.kill(-this.child.pid!, signal);
    return this.ended;
  }
}

/** Spawns the built `aviso` command of this checkout. */
export function spawnAviso(args: string[], options?: SpawnOptionsWithoutStdio): Program {
  return new Program(process.execPath, [resolve(ROOT, 'bin/aviso.js'), ...args], options);
}
