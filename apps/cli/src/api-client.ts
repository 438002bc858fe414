import { setTimeout as sleep } from 'node:timers/promises';
import { CommandError } from './command-error.ts';
import type { DevInstance } from './data-directory.ts';

const TIMEOUT_MS = 60_000;
const MAX_ATTEMPTS = 5;

/** An error response from the API. */
export class ApiError extends CommandError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class ApiClient {
  constructor(
    private readonly url: string,
    private readonly key: string,
  ) {}

  static forDevInstance(dev: DevInstance): ApiClient {
    return new ApiClient(dev.url, dev.adminKey);
  }

  /** A Buffer `body` is sent unchanged. */
  async request<ResponseBody>(method: string, path: string, body?: object): Promise<ResponseBody> {
    const { status, text } = await this.sendWithRetries(method, path, body);
    let responseBody: { detail?: string } | undefined;
    try {
      responseBody = text ? (JSON.parse(text) as typeof responseBody) : undefined;
    } catch {
      throw new CommandError(
        `${this.url} responded with status ${status} and a non-JSON body. Check that it is the URL of Aviso.`,
      );
    }
    if (status >= 300)
      throw new ApiError(status, responseBody?.detail ?? `${this.url} responded with status ${status}.`);
    return responseBody as ResponseBody;
  }

  /** Also creates the tenant if it does not exist. */
  async createEndpoint(contract: string, tenant: string, fields: { url: string; description: string }) {
    await this.request('PUT', getTenantPath(contract, tenant), {});
    return this.request<{ id: string; secret: string }>(
      'POST',
      `${getTenantPath(contract, tenant)}/endpoints`,
      fields,
    );
  }

  /** A request that was rejected with 429 had no effect, so it is safe to retry. */
  private async sendWithRetries(method: string, path: string, body: object | undefined) {
    for (let attempt = 1; ; attempt++) {
      const response = await this.sendOnce(method, path, body);
      if (response.status !== 429 || attempt === MAX_ATTEMPTS) return response;
      await sleep(Math.min(response.retryAfterMs, TIMEOUT_MS));
    }
  }

  private async sendOnce(method: string, path: string, body: object | undefined) {
    try {
      const response = await fetch(this.url + path, {
        method,
        headers: { authorization: `Bearer ${this.key}`, ...(body && { 'content-type': 'application/json' }) },
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
        redirect: 'error',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const retryAfterMs = (Number(response.headers.get('retry-after')) || 1) * 1000;
      return { status: response.status, retryAfterMs, text: await response.text() };
    } catch (error) {
      const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new CommandError(`Cannot connect to Aviso at ${this.url}: ${message || code}`);
    }
  }
}

export function getContractPath(contract: string): string {
  return `/v1/contracts/${encodeURIComponent(contract)}`;
}

export function getTenantPath(contract: string, tenant: string): string {
  return `${getContractPath(contract)}/tenants/${encodeURIComponent(tenant)}`;
}
