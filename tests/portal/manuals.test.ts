// The portal behaviour that the BDC AI and Botzetta manuals specify, in each contract's default locale.
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { verifyWebhook } from '#lib/signing';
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
const DAY_MS = 86_400_000;

const isSignedWith = (contract, secret, { headers, body }) =>
  verifyWebhook({ contract, secret, headers, body, now: portal.stack.clock.now() });

const waitUntilPaused = (id) =>
  waitUntil(async () => (await portal.stack.api.get(`/v1/endpoints/${id}`)).body.status === 'paused');

describe('BDC AI', () => {
  const createConversationEvent = (tenant, id) => ({ type: 'conversation.created', tenant, data: { id } });
  const listEndpoints = async (tenant) =>
    (await portal.stack.api.get(`/v1/contracts/bdcai/tenants/${tenant}/endpoints`)).body.items;

  async function openTenantPortal(tenant) {
    await portal.stack.api.requestOrThrow('PUT', `/v1/contracts/bdcai/tenants/${tenant}`, {
      name: 'Autos del Norte',
    });
    const { url } = await portal.createLink(`bdcai/tenants/${tenant}`);
    return portal.openPage(url, { permissions: ['clipboard-read', 'clipboard-write'] });
  }

  /** The endpoint's path on the receiver is `/<tenant>`. */
  const createEndpoint = (tenant, fields = {}) =>
    portal.stack.createEndpoint('bdcai', tenant, { url: portal.receiver.getUrl(`/${tenant}`), ...fields });

  async function openEndpointPage(tenant) {
    const page = await openTenantPortal(tenant);
    await getLink(page, portal.receiver.getUrl(`/${tenant}`)).click();
    return page;
  }

  /** Produces 50 rejected deliveries, which pause the endpoint, then 2 that are discarded. */
  async function createPausedEndpoint(tenant) {
    const { stack, receiver } = portal;
    receiver.setResponses(`/${tenant}`, { status: 404, body: 'no existe' });
    const { id } = await createEndpoint(tenant);
    await stack.produce(
      'bdcai',
      Array.from({ length: 50 }, (_, index) => createConversationEvent(tenant, index)),
    );
    await waitUntilPaused(id);
    await stack.produce('bdcai', [
      createConversationEvent(tenant, 'a'),
      createConversationEvent(tenant, 'b'),
    ]);
  }

  test("the header shows the contract's branding for the tenant", async () => {
    const page = await openTenantPortal('branding');
    await expectText(page, 'Aún no hay endpoints');
    expect(await page.getByRole('banner').innerText()).toMatch(/BDC AI.*Autos del Norte/s);
    await expectAccessibleAndResponsive(page, 'no-endpoints');
  });

  test('the form shows translated validation errors', async () => {
    const page = await openTenantPortal('validation');
    await getLink(page, 'Agregar endpoint').click();
    await page.getByLabel('URL del endpoint').fill('sin esquema');
    await page.getByLabel('Eventos seleccionados').check();
    await getButton(page, 'Crear endpoint').click();
    await expectText(page, 'Elige al menos un evento.');
    await page.getByLabel('message.received').check();
    await getButton(page, 'Crear endpoint').click();
    await expectText(page, 'Escribe una URL completa');
    await getButton(page, 'Opciones avanzadas').click();
    await expectAccessibleAndResponsive(page, 'new-endpoint');
  });

  test("the form has only the contract's optional fields", async () => {
    const page = await openTenantPortal('features');
    await getLink(page, 'Agregar endpoint').click();
    await getButton(page, 'Opciones avanzadas').click();
    await page.getByLabel('Máximo de solicitudes por segundo').waitFor();
    expect(await page.getByLabel('Condición').count()).toBe(0);
  });

  test("a new endpoint's secret is available only in the creation dialog", async () => {
    const page = await openTenantPortal('create');
    await getLink(page, 'Agregar endpoint').click();
    await page.getByLabel('URL del endpoint').fill(` ${portal.receiver.getUrl('/create')} `);
    await getButton(page, 'Crear endpoint').click();
    await getButton(getDialog(page), 'Copiar').click();
    await getButton(getDialog(page), 'Copiado').waitFor();
    await expectAccessibleAndResponsive(page, 'secret');
    const secret = await readSecretAndClose(page, 'Secreto de firma', 'Listo');
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(secret);
    await expectText(page, 'Aún no hay entregas');
    expect(await page.content()).not.toContain(secret);
    await getButton(page, 'Enviar evento de prueba').click();
    expect(isSignedWith('bdcai', secret, await portal.receiver.takeNextRequest('/create'))).toBe(true);
  });

  test('the test dialog shows the outcome of each test event', async () => {
    const { secret } = await createEndpoint('test-event');
    portal.receiver.setResponses('/test-event', 'reset');
    const page = await openEndpointPage('test-event');
    await getButton(page, 'Enviar evento de prueba').click();
    await expectText(getDialog(page), /Conexión (cerrada|interrumpida)/);
    portal.receiver.setResponses('/test-event', { body: 'gracias' });
    await getButton(page, 'Enviar otra vez').click();
    await expectText(getDialog(page), 'gracias');
    await expectAccessibleAndResponsive(page, 'test-event');
    await getButton(page, 'Listo').click();
    expect(isSignedWith('bdcai', secret, portal.receiver.getRequests('/test-event').at(-1))).toBe(true);
  });

  test('rotation replaces the signing secret immediately', async () => {
    const { secret: previousSecret } = await createEndpoint('rotate');
    const page = await openEndpointPage('rotate');
    await getButton(page, 'Rotar').click();
    await expectText(getDialog(page), 'deja de firmar de inmediato');
    await getButton(getDialog(page), 'Rotar').click();
    const secret = await readSecretAndClose(page, 'Secreto de firma', 'Listo');
    await portal.stack.produce('bdcai', {
      type: 'message.received',
      tenant: 'rotate',
      data: { conversation_id: 1 },
    });
    const delivery = await portal.receiver.takeNextRequest('/rotate');
    expect(isSignedWith('bdcai', secret, delivery)).toBe(true);
    expect(isSignedWith('bdcai', previousSecret, delivery)).toBe(false);
    await expectRowCount(page, 1, 'Entregada');
  });

  test('editing an endpoint changes only the modified fields', async () => {
    await createEndpoint('edit', { eventTypes: ['message.received'], rateLimit: 20 });
    const page = await openEndpointPage('edit');
    await getLink(page, 'Editar').click();
    await page.getByLabel('Descripción').fill('CRM de ventas');
    await page.getByLabel('campaign.completed').check();
    await getButton(page, 'Guardar cambios').click();
    await expectText(page, 'Cambios guardados');
    expect(await listEndpoints('edit')).toMatchObject([
      { description: 'CRM de ventas', eventTypes: ['message.received', 'campaign.completed'], rateLimit: 20 },
    ]);
  });

  test('an admin can delete an endpoint', async () => {
    await createEndpoint('delete');
    const page = await openEndpointPage('delete');
    await clickAndConfirm(page, 'Eliminar');
    await expectText(page, 'Aún no hay endpoints');
    expect(await listEndpoints('delete')).toEqual([]);
  });

  describe('an automatically paused endpoint', () => {
    beforeAll(() => createPausedEndpoint('paused'));

    test('has a notice that explains the pause', async () => {
      const page = await openTenantPortal('paused');
      await expectText(page, 'Pausado por fallas');
      await getLink(page, portal.receiver.getUrl('/paused')).click();
      await expectText(page, 'Pausado automáticamente el');
      await expectText(page, 'Fallaron 50 entregas seguidas. Último error: HTTP 404.');
      await expectText(page, 'solo se enviarán los eventos nuevos');
    });

    test('lists 50 deliveries per page', async () => {
      const page = await openEndpointPage('paused');
      await expectRowCount(page, 2, 'El endpoint estaba pausado');
      await expectRowCount(page, 48, 'HTTP 404');
      await getButton(page, 'Anteriores').click();
      await expectRowCount(page, 2, 'Rechazada');
    });

    test('resets the log to the first page when the status filter changes', async () => {
      const page = await openEndpointPage('paused');
      await getButton(page, 'Anteriores').click();
      await expectRowCount(page, 2, 'Rechazada');
      await page.getByLabel('Estado').selectOption('Descartada');
      await expectRowCount(page, 0, 'Rechazada');
      await expectRowCount(page, 2);
    });

    test('filters the log by period', async () => {
      const page = await openEndpointPage('paused');
      await getButton(page, 'Periodo').click();
      await page.getByLabel('Hasta').fill('2020-01-01T00:00');
      await expectText(page, 'Ninguna entrega coincide');
    });
  });

  test('a replay after resuming delivers the discarded events', async () => {
    const { receiver } = portal;
    await createPausedEndpoint('replay');
    const page = await openEndpointPage('replay');
    await page.getByLabel('Estado').selectOption('Descartada');
    await expectRowCount(page, 2);
    receiver.setResponses('/replay', 200);
    await clickAndConfirm(page, 'Reanudar');
    await expectText(page, 'Endpoint reanudado');
    await getButton(page, 'Reenviar un periodo').click();
    await getDialog(page).getByLabel('Rechazada').uncheck();
    await expectAccessibleAndResponsive(page, 'replay');
    await getButton(getDialog(page), 'Reenviar').click();
    const replayed = (await receiver.waitForRequests(52, '/replay')).slice(50);
    expect(new Set(replayed.map(({ json }) => json.data.id))).toEqual(new Set(['a', 'b']));
    await expectText(page, 'Ninguna entrega coincide');

    await getButton(page, 'Quitar filtros').click();
    await page.getByLabel('ID del evento').fill(replayed[0].json.id);
    await expectRowCount(page, 1);
    await expectRowCount(page, 1, 'Entregada');
  });

  test('an endpoint can be added only while fewer than 10 are active', async () => {
    const { receiver } = portal;
    for (let index = 0; index < 10; index++) {
      await createEndpoint('limit', {
        url: receiver.getUrl(`/sucursal/${index}`),
        eventTypes: index % 2 ? ['message.received', 'conversation.*', 'campaign.completed'] : null,
        description: `Sucursal ${index}`,
      });
    }
    const page = await openTenantPortal('limit');
    await expectText(page, '10 de 10 endpoints activos');
    expect(await getLink(page, 'Agregar endpoint').count()).toBe(0);
    await getLink(page, receiver.getUrl('/sucursal/8')).click();
    await clickAndConfirm(page, 'Pausar');
    await expectText(page, 'Lo pausó un administrador.');
    await getLink(page, 'Endpoints').first().click();
    await getLink(page, 'Agregar endpoint').waitFor();
    await expectAccessibleAndResponsive(page, 'endpoints');
  });

  test('a tenant that is not entitled sees an error page', async () => {
    const path = '/v1/contracts/bdcai/tenants/not-entitled';
    await portal.stack.api.requestOrThrow('PUT', path, {});
    const { url } = await portal.createLink('bdcai/tenants/not-entitled');
    await portal.stack.api.requestOrThrow('PUT', path, { entitled: false });
    await expectText(await portal.openPage(url, { locale: 'es-MX' }), 'Tu plan no incluye webhooks');
  });
});

describe('Botzetta', () => {
  /** Each app is installed in its own tenant, so that it receives no other test's events. */
  let nextTenantId = 100;

  /** The app's endpoint has the path `/<id>` on the receiver. */
  async function createApp(id) {
    const { api } = portal.stack;
    const tenant = nextTenantId++;
    const path = `/v1/contracts/botzetta/apps/${id}`;
    await api.requestOrThrow('PUT', `/v1/contracts/botzetta/tenants/${tenant}`, {});
    const { clientId, clientSecret } = await api.requestOrThrow('PUT', path, {
      name: 'Agenda Fácil',
      sandboxTenant: 7,
    });
    await api.requestOrThrow('PUT', `${path}/installations/${tenant}`, {
      scopes: ['crm:ler'],
      announce: false,
    });
    return {
      clientId,
      clientSecret,
      createEndpoint: () =>
        api.requestOrThrow('POST', `${path}/endpoints`, { url: portal.receiver.getUrl(`/${id}`) }),
      async publishVersion() {
        await api.requestOrThrow('PUT', `${path}/draft`, {
          eventTypes: ['oportunidade.ganha'],
          scopes: ['crm:ler'],
        });
        await api.requestOrThrow('POST', `${path}/versions`);
      },
      produceEvent: (resourceId) =>
        portal.stack.produce('botzetta', {
          type: 'oportunidade.ganha',
          tenant,
          data: { id: resourceId, pessoaId: 12, pipelineId: 3, estagioId: 9 },
        }),
    };
  }

  async function openAppPortal(id, linkName, fields = {}) {
    const page = await portal.openPage((await portal.createLink(`botzetta/apps/${id}`, fields)).url);
    await getLink(page, linkName).click();
    return page;
  }

  const openEndpointPage = (id) => openAppPortal(id, portal.receiver.getUrl(`/${id}`));

  async function createFailingApp(id) {
    const app = await createApp(id);
    await app.publishVersion();
    const { id: endpointId } = await app.createEndpoint();
    portal.receiver.setResponses(`/${id}`, { status: 503, body: 'em manutenção' });
    await app.produceEvent(2);
    await waitUntil(
      async () => (await portal.stack.api.get(`/v1/endpoints/${endpointId}`)).body.failingSince !== null,
    );
    return { ...app, endpointId };
  }

  /** Leaves 2 held deliveries, with resource ids 2 and 3. */
  async function createDeactivatedApp(id) {
    const app = await createFailingApp(id);
    portal.stack.clock.advance(3 * DAY_MS + 60_000);
    await waitUntilPaused(app.endpointId);
    await app.produceEvent(3);
  }

  test("registering the app's URL shows its signing secret", async () => {
    await createApp('register');
    const page = await openAppPortal('register', 'Adicionar endpoint');
    await page.getByLabel('URL do endpoint').fill(portal.receiver.getUrl('/register'));
    await getButton(page, 'Criar endpoint').click();
    expect(await readSecretAndClose(page, 'Segredo', 'Concluir')).toMatch(/^whsec_/);
  });

  test('a test event comes from the sandbox tenant', async () => {
    await (await createApp('sandbox')).createEndpoint();
    const page = await openEndpointPage('sandbox');
    await getButton(page, 'Enviar evento de teste').click();
    await expectText(page, 'Seu servidor aceitou o evento');
    expect((await portal.receiver.takeNextRequest('/sandbox')).json).toMatchObject({
      evento: 'webhook.teste',
      companyId: 7,
    });
  });

  test('selecting an event type selects its scope', async () => {
    await createApp('scopes');
    const page = await openAppPortal('scopes', 'Versões');
    await page.getByLabel('oportunidade.ganha').check();
    expect(await page.getByLabel('crm:ler').isChecked()).toBe(true);
  });

  test('a saved draft can be published as a version', async () => {
    await (await createApp('publish')).createEndpoint();
    const page = await openAppPortal('publish', 'Versões');
    await page.getByLabel('oportunidade.ganha').check();
    await getButton(page, 'Salvar rascunho').click();
    await expectText(page, 'Não publicado');
    await getButton(page, 'Publicar versão').click();
    await expectAccessibleAndResponsive(page, 'publish');
    await getButton(getDialog(page), 'Publicar versão').click();
    await expectRowCount(page, 1, 'Atual');
    expect((await portal.receiver.takeNextRequest('/publish')).json.evento).toBe('app.escopos-alterados');
    await expectAccessibleAndResponsive(page, 'versions');
  });

  test('the previous signing secret remains valid after a rotation', async () => {
    const app = await createApp('overlap');
    await app.publishVersion();
    const { secret: previousSecret } = await app.createEndpoint();
    const page = await openAppPortal('overlap', 'Credenciais');
    await getButton(page, 'Rotacionar').click();
    await expectText(getDialog(page), 'Em 7 dias');
    await expectAccessibleAndResponsive(page, 'rotate');
    await getButton(getDialog(page), 'Rotacionar').click();
    const secret = await readSecretAndClose(page, 'Segredo', 'Concluir');
    await expectText(page, 'O segredo anterior também assina até');
    await app.produceEvent(1);
    const delivery = await portal.receiver.takeNextRequest('/overlap');
    expect(isSignedWith('botzetta', secret, delivery)).toBe(true);
    expect(isSignedWith('botzetta', previousSecret, delivery)).toBe(true);
  });

  test('rotation replaces the client secret immediately', async () => {
    const { clientId, clientSecret: previousSecret, createEndpoint } = await createApp('client');
    await createEndpoint();
    const page = await openAppPortal('client', 'Credenciais');
    await expectText(page, clientId);
    await clickAndConfirm(page, 'Substituir');
    const secret = await readSecretAndClose(page, 'Client secret', 'Concluir');
    const getStatus = async (clientSecret) =>
      (await portal.stack.api.as({ clientId, clientSecret }).get('/plataforma/v1/webhook')).status;
    expect([await getStatus(secret), await getStatus(previousSecret)]).toEqual([200, 401]);
    await expectAccessibleAndResponsive(page, 'credentials');
  });

  test('the catalog describes the selected event type', async () => {
    await createApp('catalog');
    const page = await openAppPortal('catalog', 'Eventos');
    await getLink(page, 'oportunidade.movida').click();
    await expectText(page, 'estagioAnteriorId');
    await expectText(page, 'crm:ler');
    await expectAccessibleAndResponsive(page, 'catalog');
  });

  test('the signature guide has a verifier for each language', async () => {
    await createApp('guide');
    const page = await openAppPortal('guide', 'Assinaturas');
    await expectText(page, 'verifyWebhook');
    await expectAccessibleAndResponsive(page, 'signatures');
    await page.getByText('Python', { exact: true }).click();
    await expectText(page, 'verify_webhook.py');
  });

  describe('a failing endpoint', () => {
    beforeAll(() => createFailingApp('failing'));

    test('has a notice with its deactivation time', async () => {
      const page = await openEndpointPage('failing');
      await expectText(page, 'Falhando desde');
      await expectText(page, 'ele será desativado em');
    });

    test("shows a pending delivery's details in the drawer", async () => {
      const page = await openEndpointPage('failing');
      await getRows(page).filter({ hasText: 'HTTP 503' }).click();
      await expectText(getDialog(page), 'em manutenção');
      await expectText(getDialog(page), 'Próxima tentativa');
      await expectAccessibleAndResponsive(page, 'delivery');
      await getButton(page, 'Fechar').click();
      await getDialog(page).waitFor({ state: 'detached' });
    });
  });

  describe('a deactivated endpoint', () => {
    beforeAll(() => createDeactivatedApp('deactivated'));

    test('has a notice that counts its held deliveries', async () => {
      const page = await openEndpointPage('deactivated');
      await expectRowCount(page, 2, 'Retida');
      await expectText(page, 'Desativado automaticamente em');
      await expectText(page, 'Ao reativar, enviaremos 2 entregas retidas.');
      await expectAccessibleAndResponsive(page, 'deactivated');
    });

    test('shows a viewer no write controls', async () => {
      const page = await openAppPortal('deactivated', 'Endpoints', { role: 'viewer' });
      const listWriteControls = async () => {
        const names = await page
          .locator('main, [role=dialog]')
          .locator('button, a.mantine-Button-root, input[type=checkbox]:not([role=switch])')
          .evaluateAll((elements) => elements.map(({ ariaLabel, textContent }) => ariaLabel ?? textContent));
        return names.filter((name) => !/^(Copiar|Período|Fechar)/.test(name));
      };
      for (const [linkName, expectedText] of [
        ['Versões', 'Atual'],
        ['Credenciais', 'whsec_'],
        ['Endpoints', 'Desativado'],
        [portal.receiver.getUrl('/deactivated'), 'Retida'],
        ['oportunidade.ganha', 'ID da entrega'],
      ]) {
        await getLink(page, linkName).first().click();
        await expectText(page, expectedText);
        expect(await listWriteControls()).toEqual([]);
      }
    });
  });

  test('reactivating an endpoint sends its held deliveries', async () => {
    await createDeactivatedApp('reactivate');
    // A retry that was scheduled before the pause keeps its due time.
    portal.stack.clock.advance(3_600_000);
    const page = await openEndpointPage('reactivate');
    await expectRowCount(page, 2, 'Retida');
    portal.receiver.setResponses('/reactivate', 200);
    await clickAndConfirm(page, 'Reativar');
    await expectRowCount(page, 2, 'Entregue');
  });

  test('resending sends only the selected delivery', async () => {
    const app = await createApp('resend');
    await app.publishVersion();
    await app.createEndpoint();
    for (const resourceId of [2, 3]) {
      await app.produceEvent(resourceId);
      await portal.receiver.takeNextRequest('/resend');
    }
    const page = await openEndpointPage('resend');
    await expectRowCount(page, 2, 'Entregue');
    await getRows(page).first().click();
    await getButton(getDialog(page), 'Reenviar').click();
    await expectText(getDialog(page), 'Tentativa 2');
    expect(
      portal.receiver
        .getRequests('/resend')
        .slice(2)
        .map(({ json }) => json.recurso.id),
    ).toEqual([3]);
  });
});
