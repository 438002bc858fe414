import { Client } from 'undici';

/** Keep-alive connections to one origin. It uses undici's lowest-level API, so that generating load costs little. */
export class ConnectionPool implements AsyncDisposable {
  private readonly idleClients: Client[] = [];

  constructor(
    private readonly origin: string,
    private readonly headers: string[] = [],
    private readonly ca?: string,
  ) {}

  /** Returns the response body, and rejects unless the status is 2xx. */
  sendRequest(method: string, path: string, body?: Buffer | string, headers = this.headers): Promise<string> {
    const client =
      this.idleClients.pop() ?? new Client(this.origin, { allowH2: false, connect: { ca: this.ca } });
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const chunks: Buffer[] = [];
    let status = 0;
    client.dispatch(
      { method, path, body, headers: body ? ['content-type', 'application/json', ...headers] : headers },
      {
        onRequestStart() {},
        onResponseStart: (_, statusCode) => void (status = statusCode),
        onResponseData: (_, chunk) => void chunks.push(chunk),
        onResponseEnd: () => {
          this.idleClients.push(client);
          const text = Buffer.concat(chunks).toString();
          if (status < 300) resolve(text);
          else reject(new Error(`${method} ${path} returned ${status}: ${text}`));
        },
        onResponseError: (_, error) => reject(error),
      },
    );
    return promise;
  }

  async requestJson<ResponseBody>(method: string, path: string, body?: object): Promise<ResponseBody> {
    return JSON.parse(
      (await this.sendRequest(method, path, body && JSON.stringify(body))) || 'null',
    ) as ResponseBody;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.idleClients.splice(0).map((client) => client.destroy()));
  }
}
