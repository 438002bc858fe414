import createFetchClient, { type Client, type ClientOptions } from 'openapi-fetch';
import type { components, paths } from './api.generated.ts';

export type { components, operations, paths } from './api.generated.ts';

/** The API's named objects, such as `Schemas['Endpoint']`. */
export type Schemas = components['schemas'];
export type AvisoClient = Client<paths>;

export interface AvisoClientOptions extends Omit<ClientOptions, 'baseUrl' | 'headers'> {
  /** The API's base URL, such as `https://aviso.example.com`. */
  url: string;
  /** The admin key, the publish key or a portal token. */
  key: string;
  headers?: Record<string, string>;
}

/** A typed client, for Node.js and browsers. A call returns `{ data }`, or `{ error }` with the problem details. */
export function createClient({ url, key, headers, ...options }: AvisoClientOptions): AvisoClient {
  return createFetchClient<paths>({
    ...options,
    baseUrl: url,
    headers: { authorization: `Bearer ${key}`, ...headers },
  });
}
