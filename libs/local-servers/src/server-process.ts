import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '#lib/config';
import { isPortFree } from './ports.ts';
import { getProcessIdentity, isAlive, type ProcessIdentity } from './process-identity.ts';
import { findErrorLine } from './run-tool.ts';

export type OnProgress = (message: string) => void;

export interface LocalServer {
  readonly port: number;
  /** Changes with each start. Undefined for a container. */
  readonly pid: number | undefined;
  /** Shuts down cleanly, and resolves once the process has exited. */
  stop(): Promise<void>;
  /** Terminates the process with SIGKILL, as a crash would. */
  kill(): Promise<void>;
  /** Starts again after `stop` or `kill`, on the same data and port. */
  start(): Promise<void>;
}

export interface ServerDefinition {
  name: string;
  /** Contains the log and the pid file. */
  directory: string;
  port: number;
  command: string;
  args: string[];
  options?: SpawnOptions;
  /** Runs before each start, when no other server uses the directory. */
  prepare: () => Promise<void>;
  readyLine: string;
  /** What the server logs when it exits for a transient reason, so that the start is retried. */
  transientErrorLine?: string;
  stopSignal: NodeJS.Signals;
  signal?: AbortSignal | undefined;
}

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 40;

/** Signals the server when the watchdog's stdin closes, which happens however this process exits. */
const WATCHDOG_SCRIPT = `process.stdin.on('close', () => process.kill(Number(process.argv[1]), process.argv[2])).resume()`;

/** A server in a child process that never outlives this one. */
export class ServerProcess implements LocalServer {
  private child: ChildProcess | undefined;
  private exited: Promise<unknown> = Promise.resolve();
  private readonly logFile: string;
  private readonly pidFile: string;

  constructor(private readonly definition: ServerDefinition) {
    this.logFile = join(definition.directory, 'server.log');
    this.pidFile = join(definition.directory, 'process.json');
  }

  get port(): number {
    return this.definition.port;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async start(): Promise<void> {
    const { name, port, prepare, transientErrorLine } = this.definition;
    await this.stopOrphanedServer();
    if (!(await isPortFree(port))) throw new SetupError(`Port ${port} for ${name} is already in use.`);
    await prepare();
    const deadline = performance.now() + START_TIMEOUT_MS;
    for (;;) {
      await this.spawnServer();
      if (await this.waitForReadyLine(deadline)) return;
      await this.kill();
      this.definition.signal?.throwIfAborted();
      const log = readFileSync(this.logFile, 'utf8');
      if (!transientErrorLine || !log.includes(transientErrorLine) || performance.now() > deadline) {
        throw new SetupError(`${name} did not start: ${findErrorLine(log)} (see ${this.logFile})`);
      }
      await sleep(250);
    }
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.child?.kill('SIGKILL'), STOP_TIMEOUT_MS);
    this.child?.kill(this.definition.stopSignal);
    await this.exited;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.child?.kill('SIGKILL');
    await this.exited;
  }

  private async spawnServer(): Promise<void> {
    const { command, args, options, stopSignal } = this.definition;
    if (existsSync(this.logFile)) renameSync(this.logFile, `${this.logFile}.previous`);
    const log = openSync(this.logFile, 'a');
    // Detached, so that Ctrl-C reaches only this process, which stops the server after its clients.
    const child = spawn(command, args, { ...options, detached: true, stdio: ['ignore', log, log] });
    closeSync(log);
    await once(child, 'spawn');
    const watchdog = spawn(process.execPath, ['-e', WATCHDOG_SCRIPT, String(child.pid), stopSignal], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.child = child;
    this.exited = Promise.all([once(child, 'exit').then(() => watchdog.kill()), once(watchdog, 'exit')]);
    writeFileSync(
      this.pidFile,
      JSON.stringify({ owner: getProcessIdentity(process.pid), server: getProcessIdentity(child.pid!) }),
    );
  }

  private async waitForReadyLine(deadline: number): Promise<boolean> {
    const { readyLine, signal } = this.definition;
    while (this.child?.exitCode === null && this.child.signalCode === null) {
      if (readFileSync(this.logFile, 'utf8').includes(readyLine)) return true;
      if (performance.now() > deadline || signal?.aborted) break;
      await sleep(POLL_INTERVAL_MS);
    }
    return false;
  }

  private async stopOrphanedServer(): Promise<void> {
    const { name, directory, stopSignal } = this.definition;
    if (!existsSync(this.pidFile)) return;
    const content = readFileSync(this.pidFile, 'utf8');
    // A power failure can leave the file empty, and then no server is running either.
    if (!content) return;
    const { owner, server } = JSON.parse(content) as Record<'owner' | 'server', ProcessIdentity>;
    if (!isAlive(server)) return;
    if (owner.pid !== process.pid && isAlive(owner)) {
      throw new SetupError(`${name} is already running on ${directory}, started by process ${owner.pid}.`);
    }
    process.kill(server.pid, stopSignal);
    const deadline = performance.now() + STOP_TIMEOUT_MS;
    while (isAlive(server)) {
      if (performance.now() > deadline) process.kill(server.pid, 'SIGKILL');
      await sleep(POLL_INTERVAL_MS);
    }
  }
}
