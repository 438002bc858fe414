/** A bearer token, an app's client credentials, or nothing. */
export type Credential = string | { clientId: string; clientSecret: string } | null;

export interface ApiResponse {
  status: number;
  headers: Headers;
  text: string;
  /** The parsed body, if it is JSON. */
  // oxlint-disable-next-line typescript/no-explicit-any
  body: any;
}

function getAuthorizationHeader(credential: Credential): Record<string, string> {
  if (credential === null) return {};
  if (typeof credential === 'string') return { authorization: `Bearer ${credential}` };
  return { authorization: `Basic ${btoa(`${credential.clientId}:${credential.clientSecret}`)}` };
}

/** Calls the HTTP API. No status throws, and a string or Buffer body is sent unchanged. */
export class Api {
  constructor(
    readonly url: string,
    private readonly credential: Credential,
  ) {}

  as(credential: Credential): Api {
    return new Api(this.url, credential);
  }

  get = (path: string) => this.request('GET', path);
  post = (path: string, body?: unknown) => this.request('POST', path, body);
  put = (path: string, body?: unknown) => this.request('PUT', path, body);
  patch = (path: string, body?: unknown) => this.request('PATCH', path, body);
  delete = (path: string) => this.request('DELETE', path);

  async request(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<ApiResponse> {
    const response = await fetch(this.url + path, {
      method,
      headers: {
        // Without keep-alive, no request reuses a connection that a restart has closed.
        connection: 'close',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...getAuthorizationHeader(this.credential),
        ...headers,
      },
      body: body === undefined ? undefined : encodeBody(body),
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** For a test's set-up: returns the response's body, and throws unless the status is 2xx. */
  async requestOrThrow(method: string, path: string, body?: unknown) {
    const response = await this.request(method, path, body);
    if (response.status >= 300)
      throw new Error(`${method} ${path} returned ${response.status}: ${response.text}`);
    return response.body;
  }
}

export function encodeBody(value: unknown): string | Buffer {
  return typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value);
}
