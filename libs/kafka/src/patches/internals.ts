import { createRequire } from 'node:module';

/** A kafkajs request with the decoder of its response. */
export interface ProtocolRequest {
  request: { apiName: string; apiVersion: number; encode(): unknown };
  response: object;
  /** How long the request allows the broker to wait. */
  requestTimeout?: number;
}

export interface ApiDefinition<Fields = object> {
  versions: string[];
  protocol: (options: { version: number }) => (fields: Fields) => ProtocolRequest;
}

const require = createRequire(import.meta.url);

export function requireInternal<Module>(path: string): Module {
  return require(`kafkajs/src/${path}`) as Module;
}

/** kafkajs recognizes an encoder by `buf`, and reads its `buffer`. */
export function toEncoder(body: Buffer): object {
  return { buf: body, buffer: body };
}

export const { createErrorFromCode } = requireInternal<{
  createErrorFromCode: (code: number) => Error;
}>('protocol/error');
