import type { ServerResponse } from 'node:http';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { startHttpServer, startRawServer, createTestClient } from '../../../tests/support/egress.ts';
import { waitUntil } from '../../../tests/support/wait-until.ts';

/** Every host name resolves to the same server, and is a separate origin. */
async function setUpOrigins(maxSockets: number, respond?: Parameters<typeof startHttpServer>[0]) {
  const server = await startHttpServer(respond);
  const client = createTestClient({ maxSockets, resolver: async () => ['127.0.0.1'] });
  return {
    ...server,
    ...client,
    postToHost: (host: string) => client.post(`http://${host}:${server.port}/`),
  };
}

test('endpoints of one origin share a connection, also after a large response', async () => {
  const { url, stats } = await startHttpServer((response) => response.end('x'.repeat(30_000)));
  const { post } = createTestClient();
  for (const path of ['a', 'b', 'c']) expect((await post(url + path)).status).toBe(200);
  expect(stats.accepted).toBe(1);
});

test('the most recently used connection is acquired first', async () => {
  const { postToHost, requests } = await setUpOrigins(10);
  await Promise.all([postToHost('a'), postToHost('a'), postToHost('a')]);
  for (let index = 0; index < 4; index++) await postToHost('a');
  expect(new Set(requests.slice(3).map(({ socket }) => socket)).size).toBe(1);
});

test('the least recently used idle connection is evicted at the limit', async () => {
  const { postToHost, stats, egress, sockets } = await setUpOrigins(2);
  for (const host of ['a', 'b', 'a', 'c', 'a', 'c']) await postToHost(host);
  expect(stats.accepted).toBe(3);
  expect(egress.openSocketCount).toBe(2);
  await waitUntil(() => expect(sockets.size).toBe(2));
});

/** The server responds only when all five requests have arrived. */
async function postFiveWithTwoSockets() {
  const pendingResponses: ServerResponse[] = [];
  const { postToHost, egress } = await setUpOrigins(2, (response) => {
    if (pendingResponses.push(response) === 5) for (const pending of pendingResponses) pending.end();
  });
  const results = await Promise.all(Array.from({ length: 5 }, () => postToHost('a')));
  return { results, egress };
}

test('requests are not queued at the socket limit', async () => {
  const { results } = await postFiveWithTwoSockets();
  expect(results.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
});

test('sockets above the limit are closed after use', async () => {
  const { egress } = await postFiveWithTwoSockets();
  expect(egress.openSocketCount).toBe(2);
});

test('any mix of origins and closes stays within the limit', async () => {
  const { postToHost, egress, sockets } = await setUpOrigins(4, (response, { headers }) =>
    response.writeHead(200, headers.host!.startsWith('closes') ? { connection: 'close' } : {}).end(),
  );
  const hosts = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'closes'), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(hosts, fc.boolean(), async (batch, dropOne) => {
      if (dropOne) [...sockets][0]?.destroy();
      const pending = batch.map(postToHost);
      expect(egress.openSocketCount).toBeLessThanOrEqual(4);
      for (const { status } of await Promise.all(pending)) expect(status).toBe(200);
    }),
    { seed: 1, numRuns: 150 },
  );
  await waitUntil(() => expect(sockets.size).toBe(egress.openSocketCount));
});

test("an idle connection is removed from the pool before the receiver's keep-alive timeout", async () => {
  const { url, sockets } = await startRawServer((socket) =>
    socket.write('HTTP/1.1 204 No Content\r\nkeep-alive: timeout=2\r\n\r\n'),
  );
  const { egress, post } = createTestClient();
  await post(url);
  expect(egress.openSocketCount).toBe(1);
  await waitUntil(() => expect([egress.openSocketCount, sockets.size]).toEqual([0, 0]));
  expect(egress['pool']['groups'].size).toBe(0);
});

test('close() shuts down every attempt and socket', async () => {
  const { postToHost, egress, requests, sockets } = await setUpOrigins(10, (response, { headers }) => {
    if (headers.host!.startsWith('idle')) response.end();
  });
  await postToHost('idle');
  const waiting = postToHost('hangs');
  await waitUntil(() => expect(requests).toHaveLength(2));
  const connecting = postToHost('new');
  egress.close();
  const results = await Promise.all([waiting, connecting, postToHost('idle')]);
  expect(results.map(({ error }) => error?.code)).toEqual(['shutdown', 'shutdown', 'shutdown']);
  await waitUntil(() => expect([egress.openSocketCount, sockets.size]).toEqual([0, 0]));
});
