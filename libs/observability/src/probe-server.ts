import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Injectable } from '@nestjs/common';
import { SetupError } from '#lib/config';
import { Metrics } from './metrics.ts';
import { Readiness } from './readiness.ts';

/** Converts a listen error into one that names the setting to change. */
export function createListenError(error: unknown, host: string, port: number, setting: string): SetupError {
  const { code, message } = error as NodeJS.ErrnoException;
  const cause = code === 'EADDRINUSE' ? `the port is in use. Free it or set ${setting}` : message;
  return new SetupError(`Cannot listen on ${host}:${port}: ${cause}.`);
}

/** Serves `/metrics`, `/healthz` and `/readyz`. */
@Injectable()
export class ProbeServer {
  private readonly server: Server;

  constructor(
    private readonly metrics: Metrics,
    private readonly readiness: Readiness,
  ) {
    metrics.gauge('ready', 'Whether a condition of /readyz holds.', ['condition'], async (gauge) => {
      const { conditions } = readiness;
      const unmet = await readiness.findUnmetConditions();
      for (const condition of conditions) gauge.set({ condition }, Number(!unmet.includes(condition)));
    });
    this.server = createServer((request, response) => {
      void this.handleRequest(request.url?.split('?')[0])
        .catch((error: Error): [number, string] => [500, `${error.message}\n`])
        .then(([status, body]) => {
          response.writeHead(status, { 'content-type': metrics.registry.contentType }).end(body);
        });
    });
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  async listen(host: string, port: number): Promise<void> {
    await once(this.server.listen(port, host), 'listening').catch((error: unknown) => {
      throw createListenError(error, host, port, 'AVISO_METRICS_PORT');
    });
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    const closed = this.server[Symbol.asyncDispose]();
    this.server.closeAllConnections();
    await closed;
  }

  private async handleRequest(path: string | undefined): Promise<[number, string]> {
    switch (path) {
      case '/metrics':
        return [200, await this.metrics.registry.metrics()];
      case '/healthz':
        return [200, 'alive\n'];
      case '/readyz': {
        const unmet = await this.readiness.findUnmetConditions();
        return unmet.length === 0 ? [200, 'ready\n'] : [503, `waiting for: ${unmet.join(', ')}\n`];
      }
      default:
        return [404, 'Try /metrics, /healthz or /readyz.\n'];
    }
  }
}
