import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const CLIENT_SECRET = 'a secret: with+reserved/characters';

const encodeJson = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** An OAuth token endpoint that issues the unsigned JWTs which Kafka's default validator accepts. */
export async function startTokenServer(lifetimeSeconds = 3600) {
  const state = { issuedCount: 0, isAvailable: true };
  async function handleRequest(request: IncomingMessage, response: ServerResponse) {
    const form = new URLSearchParams(await text(request));
    const [clientId, secret] = atob(request.headers.authorization!.replace('Basic ', ''))
      .split(':')
      .map(decodeURIComponent);
    if (!state.isAvailable) return response.writeHead(503).end();
    if (secret !== CLIENT_SECRET || form.get('grant_type') !== 'client_credentials') {
      return response.writeHead(401).end(JSON.stringify({ error: 'invalid_client', secret }));
    }
    state.issuedCount++;
    const now = Date.now() / 1000;
    const claims = { sub: clientId, scope: form.get('scope'), iat: now - 1, exp: now + lifetimeSeconds };
    const token = `${encodeJson({ alg: 'none' })}.${encodeJson(claims)}.`;
    return response.end(JSON.stringify({ access_token: token, expires_in: lifetimeSeconds }));
  }
  const server = createServer((request, response) => void handleRequest(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}
