import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { waitUntil } from '../support/wait-until.ts';

/** Runs the `aviso` command of a built checkout, and calls its API. */
export class Release {
  private readonly checkout: string;
  private readonly settings: Record<string, string>;
  private child: ChildProcess | undefined;

  constructor(checkout: string, settings: Record<string, string>) {
    this.checkout = checkout;
    this.settings = settings;
  }

  /** Runs all services if `services` is empty. Resolves when the process is ready. */
  async start(...services: string[]): Promise<void> {
    const command = [join(this.checkout, 'bin/aviso.js'), 'run', ...services];
    this.child = spawn(process.execPath, command, { env: this.settings, stdio: 'inherit' });
    const readinessUrl = `http://127.0.0.1:${this.settings.AVISO_METRICS_PORT}/readyz`;
    await waitUntil(async () => (await fetch(readinessUrl)).ok, 120_000);
  }

  async stop(): Promise<void> {
    if (this.child?.kill('SIGTERM')) await once(this.child, 'exit');
  }

  /** Returns the parsed response body. Throws unless the status is 2xx. */
  async callApi(method: string, path: string, body?: unknown, authorization?: string) {
    const response = await fetch(`http://127.0.0.1:${this.settings.AVISO_PORT}${path}`, {
      method,
      headers: {
        connection: 'close',
        authorization: authorization ?? `Bearer ${this.settings.AVISO_ADMIN_KEY}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} returned ${response.status}: ${text}`);
    return text === '' ? undefined : JSON.parse(text);
  }
}
