import type { Certificate } from '../support/certificates.ts';

/** The content of `fixtures/<release>/fixture.json`. Every secret in it was generated for the fixture. */
export interface Fixture {
  /** When the release was stopped, in milliseconds since the epoch. */
  stoppedAt: number;
  encryptionKey: string;
  serverCertificate: Certificate;
  clientCertificate: string;
  /** The topic of contract.yaml, with the values of its records in offset order. */
  topic: { name: string; id: string; records: string[] };
  /** By name, which is also the URL path. `secrets` are those that must verify, newest first. */
  endpoints: Record<string, { id: string; contract: string; secrets: string[] }>;
  /** The release's responses to GET requests. The admin key is the default `authorization`. */
  responses: { path: string; authorization?: string; body: unknown }[];
}

export const BASIC_CREDENTIALS = 'ana:p4ssword';
export const API_KEY_HEADER = { 'X-Api-Key': 'key-of-the-receiver' };
export const OAUTH_CLIENT = { clientId: 'aviso', clientSecret: 'secret-of-the-oauth-client' };
export const ACCESS_TOKEN = 'token-of-the-oauth-server';
/** More than the 200 deliveries that a replay request queues by itself. */
export const REPLAYED_COUNT = 205;
/** Occurs only in the payloads of the tenant whose erasure is unfinished. */
export const ERASED_PAYLOAD = 'payload-of-the-erased-tenant';
