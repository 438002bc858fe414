import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { verifyWebhook } from '#lib/signing';
import { createAuthority } from '../support/certificates.ts';
import { ADMIN_KEY } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';
import {
  clickAndConfirm,
  expectAccessibleAndResponsive,
  expectRowCount,
  expectText,
  getButton,
  getDialog,
  getLink,
  getRows,
  readSecretAndClose,
  setUpPortal,
} from './browser.ts';

jest.setTimeout(240_000);
const portal = setUpPortal();

async function createTenantLink(tenant, fields = {}, name = tenant) {
  const owner = `standard/tenants/${encodeURIComponent(tenant)}`;
  await portal.stack.api.requestOrThrow('PUT', `/v1/contracts/${owner}`, { name });
  return portal.createLink(owner, fields);
}

const openTenantPortal = async (tenant, fields = {}, name = tenant) =>
  portal.openPage((await createTenantLink(tenant, fields, name)).url);

describe('static files', () => {
  const fetchPath = (path) => portal.stack.api.as(null).get(path);
  const fetchHeader = async (path, name) => (await fetchPath(path)).headers.get(name);
  const fetchPolicy = () => fetchHeader('/portal/', 'content-security-policy');

  test('the page has a strict content security policy', async () => {
    const policy = await fetchPolicy();
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; /);
    expect(policy).not.toContain('unsafe');
    expect(policy).toContain(`frame-ancestors ${portal.getHostUrl('')}`);
  });

  test('each response has a new nonce', async () => {
    expect(await fetchPolicy()).not.toBe(await fetchPolicy());
  });

  test('the page disables the referrer', async () => {
    expect(await fetchHeader('/portal/', 'referrer-policy')).toBe('no-referrer');
  });

  test.each([
    ['compressed', 'content-encoding', 'gzip'],
    ['cached as immutable', 'cache-control', expect.stringContaining('immutable')],
  ])('scripts are %s', async (_property, header, expected) => {
    const [, scriptPath] = /src="(.+?)"/.exec((await fetchPath('/portal/')).text);
    expect(await fetchHeader(`/portal/${scriptPath}`, header)).toEqual(expected);
  });

  test('/portal redirects to the relative path portal/', async () => {
    expect(await fetchHeader('/portal', 'location')).toBe('portal/');
  });

  test.each(['missing.js', '', '..%2Findex.html', '%00'])('the asset path "%s" returns 404', async (path) => {
    expect((await fetchPath(`/portal/assets/${path}`)).status).toBe(404);
  });
});

describe('session', () => {
  async function navigateAndReload(page) {
    await getLink(page, 'Signatures').click();
    await page.reload();
    await expectText(page, 'Verify a request');
  }

  test('the token appears in no URL, referrer or log', async () => {
    const { url, token } = await createTenantLink('token');
    const page = await portal.openPage('about:blank');
    const requestUrls = [];
    page.on('request', (request) =>
      requestUrls.push(request.url().split('#')[0], request.headers().referer ?? ''),
    );
    await page.goto(url);
    expect(page.url()).not.toContain(token);
    await navigateAndReload(page);
    expect(JSON.stringify([requestUrls, portal.stack.logs])).not.toContain(token);
  });

  test('the session survives a reload', async () => {
    const page = await openTenantPortal('reload', {}, 'Reload Ltd');
    await navigateAndReload(page);
    await expectText(page, 'Reload Ltd');
  });

  test('a second link replaces the session in the same tab', async () => {
    const page = await openTenantPortal('first', {}, 'First Ltd');
    await expectText(page, 'First Ltd');
    await page.goto((await createTenantLink('second', { locale: 'pt-BR' }, 'Segunda SA')).url);
    await expectText(page, 'Nenhum endpoint ainda');
    expect(await page.content()).not.toContain('First Ltd');
  });

  test("the user's preferences survive a reload", async () => {
    const page = await openTenantPortal('preferences', { locale: 'pt-BR' });
    await getButton(page, 'Idioma: PT').click();
    await page.getByRole('menuitem', { name: 'Español' }).click();
    await getButton(page, 'Usar el tema oscuro').click();
    await page.reload();
    await expectText(page, 'Aún no hay endpoints');
    expect(await page.locator('html[lang=es][data-mantine-color-scheme=dark]').count()).toBe(1);
  });

  test('a link that expires during the session shows the expiry page', async () => {
    const page = await openTenantPortal('expiring', { expiresIn: '1h' });
    await expectText(page, 'No endpoints yet');
    portal.stack.clock.advance(3_600_000);
    await getLink(page, 'Events').click();
    await expectText(page, 'This link has expired');
    await expectAccessibleAndResponsive(page, 'expired');
  });

  test('a malformed token shows the invalid link page', async () => {
    const page = await portal.openPage(`${portal.stack.api.url}/portal/#token=enlace-roto-☃`);
    await expectText(page, 'This link is not valid');
  });

  test('a page that failed with a network error can be retried', async () => {
    const page = await openTenantPortal('offline');
    await expectText(page, 'No endpoints yet');
    await page.context().setOffline(true);
    await getLink(page, 'Events').click();
    await expectText(page, 'The server could not be reached');
    await page.context().setOffline(false);
    await getButton(page, 'Try again').click();
    await expectText(page, 'There is no fixed list of events');
    const errors = portal.errors.splice(0);
    expect(errors.filter((error) => !error.includes('ERR_INTERNET_DISCONNECTED'))).toEqual([]);
  });
});

describe('embedding', () => {
  /** Serves a page that embeds the tenant's portal, and returns its path on the receiver. */
  async function serveHostPage(tenant) {
    const { url } = await createTenantLink(tenant);
    const body = `<!doctype html><title>Host</title><iframe src="${url}&theme=dark" width="1000" height="800" allow="clipboard-write"></iframe>`;
    portal.receiver.setResponses(`/host/${tenant}`, { headers: { 'content-type': 'text/html' }, body });
    return `/host/${tenant}`;
  }

  const openIframe = async (tenant) =>
    (
      await portal.openPage(portal.getHostUrl(await serveHostPage(tenant)), {
        permissions: ['clipboard-read', 'clipboard-write'],
      })
    ).frameLocator('iframe');

  test("a new endpoint's secret can be copied in an iframe of an allowed origin", async () => {
    const iframe = await openIframe('embedded');
    await getLink(iframe, 'Add endpoint').click();
    await iframe.getByLabel('Endpoint URL').fill(portal.receiver.getUrl('/embedded'));
    await getButton(iframe, 'Create endpoint').click();
    await getButton(getDialog(iframe), 'Copy').click();
    await expectText(getButton(getDialog(iframe), 'Copied'), 'Copied');
  });

  test("the link's theme parameter sets the colour scheme", async () => {
    const iframe = await openIframe('themed');
    await expectText(iframe, 'No endpoints yet');
    expect(await iframe.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
  });

  test('the portal loads when third-party storage is blocked', async () => {
    const endpointUrl = portal.receiver.getUrl('/no-storage');
    await portal.stack.createEndpoint('standard', 'no-storage', { url: endpointUrl });
    const page = await portal.openPage('about:blank');
    await page.addInitScript(() => {
      const get = () => {
        throw new DOMException('Access is denied', 'SecurityError');
      };
      for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get });
    });
    await page.goto(portal.getHostUrl(await serveHostPage('no-storage')));
    await expectText(page.frameLocator('iframe'), endpointUrl);
  });

  test('an origin outside AVISO_PORTAL_ORIGINS cannot embed the portal', async () => {
    await portal.openPage(portal.receiver.getUrl(await serveHostPage('blocked')));
    await waitUntil(() => portal.errors.length > 0);
    expect(portal.errors.splice(0)).toEqual([expect.stringContaining('frame-ancestors')]);
  });
});

describe('endpoint form', () => {
  const getEndpoint = async (tenant) =>
    (await portal.stack.api.get(`/v1/contracts/standard/tenants/${tenant}/endpoints`)).body.items[0];
  let ca;

  beforeAll(async () => {
    ({ ca } = await createAuthority());
    portal.receiver.setResponses('/token', { body: '{"access_token":"granted","token_type":"Bearer"}' });
  });

  async function openCreateForm(tenant) {
    const page = await openTenantPortal(tenant);
    await getLink(page, 'Add endpoint').click();
    await page.getByLabel('Endpoint URL').fill(portal.receiver.getUrl(`/${tenant}`));
    await getButton(page, 'Advanced options').click();
    return page;
  }

  async function openEditForm(tenant) {
    await portal.stack.createEndpoint('standard', tenant, {
      url: portal.receiver.getUrl(`/${tenant}`),
      signing: 'ed25519',
      rateLimit: 12.5,
      headers: { 'X-Api-Key': 'hidden-value' },
      auth: {
        type: 'oauth2',
        tokenUrl: portal.receiver.getUrl('/token'),
        clientId: 'orders',
        clientSecret: 'hidden-secret',
      },
      tls: { ca },
    });
    const page = await openTenantPortal(tenant);
    await getRows(page).click();
    await getLink(page, 'Edit').click();
    await page.getByLabel('Endpoint URL').waitFor();
    return page;
  }

  test('the filter evaluator shows the result for a sample event', async () => {
    const page = await openCreateForm('filter');
    for (const [filter, data, expectedText] of [
      ['data.branch ==', '{}', 'Invalid condition'],
      ['data.branch == 9007199254740993', '{}', 'could not be evaluated'],
      ['data.branch == 9007199254740993', '{"branch": 9007199254740992}', 'would not be sent'],
      ['data.branch == 9007199254740993', '{"branch": 9007199254740993}', 'would be sent'],
      ['data.branch == "north"', '{"branch": "north"}', 'would be sent'],
    ]) {
      await page.getByLabel('Condition').fill(filter);
      await page.getByLabel('Sample data').fill(data);
      await getButton(page, 'Try filter').click();
      await expectText(page, expectedText);
    }
  });

  test('every optional field takes effect on a new endpoint', async () => {
    const { stack, receiver } = portal;
    const page = await openCreateForm('acme');
    await page.getByLabel('Selected events').check();
    await page.getByLabel('Event types').first().fill('order.*');
    await page.keyboard.press('Enter');
    await page.getByLabel('Deliver in order').check();
    await page.getByLabel('Ed25519').check();
    await getButton(page, 'Add header').click();
    const fields = {
      Condition: 'data.branch == "north"',
      'Most requests at once': '4',
      'Most requests per second': '12.5',
      'Header name 1': 'Webhook-Id',
      'Header value 1': 'hidden-value',
      'Token URL': receiver.getUrl('/token'),
      'Client ID': 'orders',
      'Client secret': 'hidden-secret',
      'Private CA': ca,
    };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    // The reserved header name is rejected first, so the other values must survive a validation error.
    await getButton(page, 'Create endpoint').click();
    await expectText(page, 'Invalid header');
    await expectAccessibleAndResponsive(page, 'advanced');
    await page.getByLabel('Header name 1').fill('X-Api-Key');
    await getButton(page, 'Create endpoint').click();
    const publicKey = await readSecretAndClose(page, 'Public key', 'Done');
    await expectText(page, publicKey);

    await stack.produce(
      'standard',
      ['south', 'north'].map((branch) => ({ type: 'order.paid', tenant: 'acme', data: { branch } })),
    );
    const { headers, body, json } = await receiver.takeNextRequest('/acme');
    expect(json.data).toEqual({ branch: 'north' });
    expect(headers).toMatchObject({ 'x-api-key': 'hidden-value', authorization: 'Bearer granted' });
    expect(
      verifyWebhook({ contract: 'standard', secret: publicKey, headers, body, now: stack.clock.now() }),
    ).toBe(true);
    expect(await getEndpoint('acme')).toMatchObject({
      eventTypes: ['order.*'],
      maxConcurrency: 4,
      rateLimit: 12.5,
      ordered: true,
      hasPrivateCa: true,
    });
    await expectRowCount(page, 1, 'Delivered');
    await waitUntil(async () =>
      expect(await page.getByRole('region', { name: 'Activity' }).innerText()).toMatch(/Delivered\s+1/),
    );
    await expectAccessibleAndResponsive(page, 'all-options');
  });

  test('the edit form does not contain write-only values', async () => {
    const page = await openEditForm('write-only');
    expect(await page.content()).not.toMatch(/hidden-(value|secret)/);
  });

  test('a host change that keeps write-only values is rejected', async () => {
    const page = await openEditForm('host-change');
    await page.getByLabel('Endpoint URL').fill(portal.getHostUrl('/moved'));
    await getButton(page, 'Save changes').click();
    await expectText(page, 'The host has changed');
  });

  test('saving applies the selected action to each write-only field', async () => {
    const page = await openEditForm('actions');
    const selectAction = (name, action) => page.getByRole('radiogroup', { name }).getByText(action).click();
    await page.getByLabel('Endpoint URL').fill(portal.receiver.getUrl('/moved'));
    await selectAction('Extra headers', 'Replace');
    await selectAction('TLS certificates', 'Remove');
    await getButton(page, 'Save changes').click();
    await expectText(page, 'Fill in this field.');
    await expectAccessibleAndResponsive(page, 'edit');
    await page.getByLabel('Header value 1').fill('second-value');
    await getButton(page, 'Save changes').click();
    await getButton(page, 'Send test event').click();
    expect((await portal.receiver.takeNextRequest('/moved')).headers).toMatchObject({
      'x-api-key': 'second-value',
      authorization: 'Bearer granted',
    });
    expect(await getEndpoint('actions')).toMatchObject({ hasPrivateCa: false, rateLimit: 12.5 });
  });

  test('changing the signing algorithm shows a new secret', async () => {
    const page = await openEditForm('algorithm');
    await page.getByLabel('HMAC').check();
    await getButton(page, 'Save changes').click();
    expect(await readSecretAndClose(page, 'Signing secret', 'Done')).toMatch(/^whsec_/);
    await getButton(page, 'Send test event').waitFor();
    expect(await getEndpoint('algorithm')).toMatchObject({ signing: 'hmac' });
  });
});

describe('delivery drawer', () => {
  const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
  const readCodeBlock = (page, name) => page.getByRole('figure', { name }).locator('pre').textContent();
  let sentBody;

  beforeAll(async () => {
    const { stack, receiver } = portal;
    await stack.createEndpoint('standard', 'markup', {
      url: receiver.getUrl(`/markup?${'long'.repeat(40)}`),
      description: MARKUP,
    });
    receiver.setResponses('/markup', { headers: { 'content-type': 'text/html' }, body: MARKUP });
    const data = `{"zz":1, "10":2,"id":9007199254740993,"p":1.10,"html":"${MARKUP}\\"\\\\","é":"😀"}`;
    await stack.produce('standard', `{"id":"1","type":"<b>type</b>","tenant":"markup","data":${data}}`);
    sentBody = (await receiver.takeNextRequest('/markup')).text;
  });

  async function openDrawer() {
    const page = await openTenantPortal('markup', {}, MARKUP);
    await getRows(page).click();
    await getRows(page).filter({ hasText: 'Delivered' }).click();
    return page;
  }

  test('HTML in user data is rendered as text', async () => {
    const page = await openDrawer();
    expect(await readCodeBlock(page, 'Reply')).toBe(MARKUP);
    await page.getByRole('switch', { name: 'Indent' }).press('Space');
    expect(await page.locator('img, b').count()).toBe(0);
    await expectAccessibleAndResponsive(page, 'markup');
  });

  test('the request body is shown without reserialization', async () => {
    const page = await openDrawer();
    expect(await readCodeBlock(page, 'Request body')).toBe(sentBody);
    await page.getByRole('switch', { name: 'Indent' }).press('Space');
    expect(await readCodeBlock(page, 'Request body')).toContain(
      '\n    "10": 2,\n    "id": 9007199254740993,\n    "p": 1.10,',
    );
  });
});

describe('keyboard', () => {
  const hasFocus = (target) => target.evaluate((element) => element.contains(document.activeElement));

  async function focusWithTab(page, target) {
    for (let pressCount = 0; pressCount < 30 && !(await hasFocus(target)); pressCount++)
      await page.keyboard.press('Tab');
    expect(await hasFocus(target)).toBe(true);
  }

  async function activateControl(page, target) {
    await focusWithTab(page, target);
    await page.keyboard.press('Enter');
  }

  async function openPauseDialog(tenant) {
    await portal.stack.createEndpoint('standard', tenant, { url: portal.receiver.getUrl(`/${tenant}`) });
    const page = await openTenantPortal(tenant);
    await getRows(page).click();
    await activateControl(page, getButton(page, 'Pause'));
    await waitUntil(() => hasFocus(getDialog(page)));
    return page;
  }

  test('an endpoint can be created without a mouse', async () => {
    const page = await openTenantPortal('keyboard');
    await activateControl(page, getLink(page, 'Add endpoint'));
    await focusWithTab(page, page.getByLabel('Endpoint URL'));
    await page.keyboard.insertText(portal.receiver.getUrl('/keyboard'));
    await page.keyboard.press('Enter');
    await waitUntil(() => hasFocus(getButton(getDialog(page), 'Copy')));
    // Escape must not dismiss the secret dialog.
    await page.keyboard.press('Escape');
    await activateControl(page, getButton(page, 'Done'));
    await expectText(page, 'No deliveries yet');
  });

  test('a dialog traps focus', async () => {
    const page = await openPauseDialog('focus-trap');
    for (let pressCount = 0; pressCount < 5; pressCount++) await page.keyboard.press('Tab');
    expect(await hasFocus(getDialog(page))).toBe(true);
  });

  test('closing a dialog restores focus to its trigger', async () => {
    const page = await openPauseDialog('focus-restore');
    await page.keyboard.press('Escape');
    await getDialog(page).waitFor({ state: 'detached' });
    await waitUntil(async () => expect(await hasFocus(getButton(page, 'Pause'))).toBe(true));
  });
});

describe('operator', () => {
  async function signIn(key) {
    const page = await portal.openPage(`${portal.stack.api.url}/portal`);
    await page.getByLabel('Admin key').fill(key);
    await getButton(page, 'Sign in').click();
    return page;
  }

  async function openStandardContract() {
    const page = await signIn(`${ADMIN_KEY} `);
    await page.getByLabel('Contract').selectOption('standard');
    return page;
  }

  /** The tenant id contains characters that must be escaped in a path. */
  async function createFailingEndpoint(name) {
    const { stack, receiver } = portal;
    const tenant = `eu/50% ñ ${name}`;
    const url = receiver.getUrl(`/${name}`);
    receiver.setResponses(`/${name}`, 500);
    const { id } = await stack.createEndpoint('standard', tenant, { url });
    await stack.produce('standard', { type: 'order.paid', tenant, data: {} });
    await receiver.takeNextRequest(`/${name}`);
    return { id, tenant, url };
  }

  test('an invalid admin key is rejected', async () => {
    const page = await signIn('wrong');
    await expectText(page, 'That is not an admin key.');
    await expectAccessibleAndResponsive(page, 'sign-in');
  });

  test('a link that contains the admin key signs the operator in', async () => {
    const page = await portal.openPage(`${portal.stack.api.url}/portal/#token=${ADMIN_KEY}`);
    await expectText(page, 'Rejected records');
  });

  test('signing out clears the stored session', async () => {
    const page = await signIn(ADMIN_KEY);
    await getButton(page, 'Sign out').click();
    await page.reload();
    await expectText(page, 'Admin key');
  });

  test('a failing endpoint can be suspended from the health page', async () => {
    const { url } = await createFailingEndpoint('failing');
    const page = await openStandardContract();
    await getRows(page).filter({ hasText: 'Failing' }).filter({ hasText: url }).click();
    await clickAndConfirm(page, 'Suspend');
    await expectText(page, 'Suspended since');
  });

  test('the owner cannot modify a suspended endpoint', async () => {
    const { id, tenant } = await createFailingEndpoint('suspended');
    await portal.stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/suspend`);
    const page = await openTenantPortal(tenant);
    await getRows(page).click();
    await expectText(page, 'only they can resume it');
    expect(await page.getByRole('button', { name: /Resume|Delete|Send test|Replay/ }).count()).toBe(0);
  });

  test('the health page lists backlogs', async () => {
    const { id, url } = await createFailingEndpoint('backlog');
    await portal.stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/suspend`);
    portal.stack.clock.advance(600_000);
    const page = await openStandardContract();
    await expectText(page.getByRole('region', { name: 'Backlogs' }), url);
    await expectAccessibleAndResponsive(page, 'health');
  });

  test("the tenant search is reachable from an owner's pages", async () => {
    await createTenantLink('eu/50% ñ', {}, 'Globex Europe');
    const path = `standard/tenants/${encodeURIComponent('eu/50% ñ')}`;
    const page = await openStandardContract();
    await page.goto(`${portal.stack.api.url}/portal/#/${path}`);
    await getLink(page, 'standard').click();
    await page.getByLabel('Search by name or ID').fill('globex');
    await expectRowCount(page, 1);
    await expectAccessibleAndResponsive(page, 'tenants');
  });

  test('rejected records can be retried', async () => {
    await portal.stack.produce('standard', 'not JSON');
    const page = await openStandardContract();
    await getLink(page, 'Rejected records').click();
    await expectRowCount(page, 1, 'Not JSON');
    await expectAccessibleAndResponsive(page, 'rejected');
    await getButton(page, 'Retry all').click();
    await expectText(page, 'The records will be read again');
  });
});
