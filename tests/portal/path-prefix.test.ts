import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { expectText, getLink, setUpPortal } from './browser.ts';

const PREFIX = '/products/hooks';
const OWNER = 'standard/tenants/acme';

jest.setTimeout(120_000);
const portal = setUpPortal({ contracts: ['standard'], services: ['admin-api'] });
let publicUrl: string;

/** Strips `PREFIX`. Any other path returns 502, which the browser logs as an error, failing the test. */
const proxy = createServer((incoming, outgoing) => {
  const { url = '', method, headers } = incoming;
  if (!url.startsWith(`${PREFIX}/`)) return void outgoing.writeHead(502).end();
  const upstream = request(portal.stack.api.url + url.slice(PREFIX.length), { method, headers }, (response) =>
    response.pipe(outgoing.writeHead(response.statusCode!, response.headers)),
  );
  incoming.pipe(upstream.on('error', () => outgoing.destroy()));
});

beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  publicUrl = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${PREFIX}`;
  await portal.stack.restart({ settings: { AVISO_PUBLIC_URL: `${publicUrl}/` } });
  await portal.stack.createEndpoint('standard', 'acme', { url: portal.receiver.getUrl('/behind-prefix') });
});
afterAll(() => proxy.close().closeAllConnections());

test('a portal link includes the path prefix', async () => {
  const { url, token } = await portal.createLink(OWNER);
  expect(url).toBe(`${publicUrl}/portal/#token=${token}`);
});

test('the portal works under a path prefix', async () => {
  const page = await portal.openPage((await portal.createLink(OWNER)).url);
  await expectText(page, 'behind-prefix');
  await getLink(page, 'Signatures').click();
  await page.reload();
  await expectText(page, 'Verify a request');
  expect(page.url()).toContain(`${publicUrl}/portal/#/`);
});

test.each(['/', '/portal'])('the redirect from %s opens the session under the prefix', async (path) => {
  const { token } = await portal.createLink(OWNER);
  const page = await portal.openPage(`${publicUrl}${path}#token=${token}`);
  await expectText(page, 'behind-prefix');
  expect(new URL(page.url()).pathname).toBe(`${PREFIX}/portal/`);
});

test('the API reference uses the prefixed URL as its server', async () => {
  const page = await portal.openPage(`${publicUrl}/docs`);
  await expectText(page, 'Publish events');
  expect(await page.locator('#servers').inputValue()).toBe(publicUrl);
});
