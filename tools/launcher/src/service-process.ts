import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { join, resolve } from 'node:path';
import { findFreePort, LOOPBACK, waitUntil } from '#lib/local-servers';

export const SERVICES = ['ingest', 'dispatcher', 'retry-scheduler', 'health-monitor', 'admin-api'] as const;
export type Service = (typeof SERVICES)[number];

const REPOSITORY_ROOT = resolve(import.meta.dirname, '../../..');
const PROBE_TIMEOUT_MS = 2000;

export interface ServiceProcessOptions {
  services: readonly Service[];
  /** The complete environment, except for `AVISO_PORT` and `AVISO_METRICS_PORT`. */
  environment: NodeJS.ProcessEnv;
  /** A built checkout of Aviso. Default: this one. */
  checkoutDirectory?: string | undefined;
  /** Default: the output is inherited. */
  logFile?: string;
  /** Added to this process's nice value. */
  niceIncrement?: number;
}

const runningChildren = new Set<ChildProcess>();
process.once('exit', () => runningChildren.forEach((child) => child.kill('SIGKILL')));

/** One `aviso run` process. It keeps its ports across restarts, and is never restarted automatically. */
export class ServiceProcess {
  private child: ChildProcess | undefined;

  private constructor(
    readonly options: ServiceProcessOptions,
    readonly apiPort: number,
    private readonly metricsPort: number,
  ) {}

  /** Allocates the ports. The process is spawned by `start`. */
  static async create(options: ServiceProcessOptions): Promise<ServiceProcess> {
    return new ServiceProcess(options, await findFreePort(), await findFreePort());
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves when the process is ready. It inherits this process's Node.js options, such as `--cpu-prof`. */
  async start(): Promise<void> {
    const {
      services,
      environment,
      checkoutDirectory = REPOSITORY_ROOT,
      logFile,
      niceIncrement,
    } = this.options;
    const env = { ...environment, AVISO_PORT: `${this.apiPort}`, AVISO_METRICS_PORT: `${this.metricsPort}` };
    const output = logFile === undefined ? 'inherit' : openSync(logFile, 'a');
    const args = [...process.execArgv, join(checkoutDirectory, 'bin/aviso.js'), 'run', ...services];
    const child = spawn(process.execPath, args, { env, stdio: ['ignore', output, output] });
    if (output !== 'inherit') closeSync(output);
    this.child = child;
    runningChildren.add(child.once('exit', () => runningChildren.delete(child)));
    if (niceIncrement)
      setPriority(child.pid!, Math.min(getPriority() + niceIncrement, constants.priority.PRIORITY_LOW));
    await this.waitUntilReady();
  }

  waitUntilReady(): Promise<void> {
    return waitUntil(`${this.description} is ready`, async () => {
      if (!this.isRunning) throw new Error(`${this.description} exited unexpectedly`);
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      const response = await fetch(`http://${LOOPBACK}:${this.metricsPort}/readyz`, { signal }).catch(
        () => null,
      );
      await response?.body?.cancel();
      return response?.ok ?? false;
    });
  }

  sendSignal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  kill(): Promise<void> {
    return this.terminate('SIGKILL');
  }

  /** Shuts down gracefully, and rejects unless the exit code is 0. */
  async stop(): Promise<void> {
    await this.terminate('SIGTERM');
    const status = this.child?.exitCode ?? this.child?.signalCode;
    if (status) throw new Error(`${this.description} exited with ${status} on shutdown`);
  }

  private get description(): string {
    const { services, logFile } = this.options;
    return `${services.join()}${logFile ? ` (log: ${logFile})` : ''}`;
  }

  private get isRunning(): boolean {
    return this.child !== undefined && runningChildren.has(this.child);
  }

  private terminate(signal: NodeJS.Signals): Promise<void> {
    this.sendSignal(signal);
    return waitUntil(`${this.description} has exited`, () => !this.isRunning);
  }
}
