import { describe, expect, test } from '@jest/globals';
import { verify } from '@octokit/webhooks-methods';
import * as fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { readPublishBody } from '#lib/envelope';
import { BUILT_IN_SIGNATURES, generateSecret, verifyWebhook } from '#lib/signing';
import { loadContracts } from './index.ts';

const [standard, bdcai, botzetta, github] = loadContracts([
  'standard',
  'bdcai',
  'botzetta',
  'docs/contracts/examples/github.yaml',
]).all;
const NOW = Date.parse('2027-01-05T12:00:00Z');
const [MINUTE, HOUR] = [60_000, 3_600_000];
const DELIVERY = '6c1f'.repeat(8);
const NONCANONICAL_JSON =
  '{"zz":1, "10":2,"2":3,"id":9007199254740993,"p":1.10,"e":1e400,"s":"a\\u0000b\\ud800"}';

function prepare(contract, type, data, fields = {}) {
  const head = JSON.stringify({ id: '1', tenant: 88, time: '2026-09-03T15:04:12-03:00', type, ...fields });
  return contract.prepareEvent(readPublishBody(Buffer.from(`${head.slice(0, -1)},"data":${data}}`), NOW)[0]);
}

function getHeaders(contract, { uuid, type, tenant, body }, secret, now = NOW) {
  const attempt = { eventUuid: uuid, type, tenant, body, now, getDeliveryHex: () => DELIVERY };
  const list = contract.buildRequestHeaders(
    attempt,
    contract.createSigner([{ secret, expiresAt: null }], 'hmac'),
  );
  return Object.fromEntries(
    list.flatMap((name, index) => (index % 2 === 0 ? [[name, list[index + 1]]] : [])),
  );
}

const expectRejection = (code, message = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(message) });

describe('standard', () => {
  test('wraps the bytes of data, under any type', () => {
    expect(prepare(standard, 'any.type', NONCANONICAL_JSON).body.toString()).toBe(
      `{"type":"any.type","timestamp":"2026-09-03T18:04:12.000Z","data":${NONCANONICAL_JSON}}`,
    );
  });

  test('is verified by standardwebhooks', () => {
    const [event, secret] = [standard.prepareTest('acme', NOW), generateSecret(standard.signature)];
    const headers = getHeaders(standard, event, secret, Date.now());
    expect(headers['webhook-id']).toMatch(/^msg_[\da-f]{32}$/);
    expect(new Webhook(secret).verify(event.body, headers)).toMatchObject({ type: 'webhook.test', data: {} });
  });

  test('preserves long integers in the data that filters read', () => {
    expect(prepare(standard, 'a', NONCANONICAL_JSON).getVisibleData()).toMatchObject({
      id: 9007199254740993n,
      p: 1.1,
    });
  });

  test('has no announcements', () => {
    expect(
      standard.prepareAnnouncement('installed', { tenant: 'a', installationId: 1, scopes: [] }, NOW),
    ).toBeNull();
  });
});

describe('bdcai', () => {
  test('sends its documented request', () => {
    const event = prepare(bdcai, 'conversation.created', NONCANONICAL_JSON, { tenant: 'o"rg é' });
    expect(event.body.toString()).toBe(
      `{"id":"${event.uuid}","type":"conversation.created","created_at":"2026-09-03T18:04:12.000Z","organization_id":"o\\"rg é","data":${NONCANONICAL_JSON}}`,
    );
    expect(getHeaders(bdcai, event, 'a secret')).toEqual({
      'Content-Type': 'application/json',
      'User-Agent': 'BDCAI-Webhooks/1',
      'X-BDCAI-Event': 'conversation.created',
      'X-BDCAI-Delivery-Id': event.uuid,
      'X-BDCAI-Timestamp': `${NOW / 1000}`,
      'X-BDCAI-Signature': expect.stringMatching(`^t=${NOW / 1000},v1=[\\da-f]{64}$`),
    });
  });

  test('rejects an unlisted type', () => {
    expect(() => prepare(bdcai, 'other', '{}')).toThrow(expectRejection('unknown_type'));
  });

  test("validates data against the type's schema", () => {
    expect(() => prepare(bdcai, 'message.received', '{}')).toThrow(
      expectRejection('invalid_data', 'conversation_id'),
    );
    expect(
      prepare(bdcai, 'conversation.stage_changed', '{"previous_stage_id":null,"more":1}'),
    ).not.toBeNull();
  });

  test('identifies a rejected event', () => {
    expect(() => prepare(bdcai, 'other', '{}')).toThrow(
      expect.objectContaining({ identity: { type: 'other', tenant: '88', id: '1' } }),
    );
  });

  test('counts the limit in bytes of the whole body', () => {
    const withText = (text) => prepare(bdcai, 'campaign.completed', `{"t":"${text}"}`);
    const remainingBytes = 262_144 - withText('').body.length;
    const text = 'é'.repeat(100_000) + 'x'.repeat(remainingBytes - 200_000);
    expect(withText(text).body).toHaveLength(262_144);
    expect(() => withText(`${text}x`)).toThrow(expectRejection('body_too_large'));
  });
});

describe('botzetta', () => {
  test('sends only the ids, with their source text', () => {
    const event = prepare(
      botzetta,
      'oportunidade.ganha',
      '{"nome":"Maria","estagioId":9,"id":9007199254740993,"pessoaId":"p-1"}',
    );
    expect(event.body.toString()).toBe(
      `{"id":"evt_${event.uuid.replaceAll('-', '')}","evento":"oportunidade.ganha","versao":"1","companyId":88,"recurso":{"tipo":"oportunidade","id":9007199254740993},"contexto":{"pessoaId":"p-1","pipelineId":null,"estagioId":9},"ocorridoEm":"2026-09-03T18:04:12.000Z"}`,
    );
    expect(event.getVisibleData()).toEqual({
      id: 9007199254740993n,
      pessoaId: 'p-1',
      pipelineId: null,
      estagioId: 9,
    });
    expect(event.scope).toBe('crm:ler');
    expect(getHeaders(botzetta, event, 'whsec_1')).toEqual({
      'Content-Type': 'application/json',
      'X-Botzetta-Evento': 'oportunidade.ganha',
      'X-Botzetta-Entrega': `ent_${DELIVERY}`,
      'X-Botzetta-Assinatura': expect.stringMatching(/^t=\d+,v1=[\da-f]{64}$/),
    });
  });

  test.each([
    ['ticket.aberto', '[]', 'data must be an object'],
    ['ticket.aberto', '{}', 'data.id'],
    ['ticket.aberto', '{"id":1,"contatoId":{"nome":"Maria"}}', 'data.contatoId'],
    ['ticket.aberto', '{"id":1,"contatoId":"maria@example.com"}', 'data.contatoId'],
    ['ticket.aberto', '{"id":1,"filaId":["Maria"]}', 'data.filaId'],
    ['mensagem.enviada', '{"id":1}', 'data.notaInterna'],
    ['mensagem.recebida', '{"id":1,"notaInterna":"false"}', 'data.notaInterna'],
  ])('rejects %s with %s', (type, data, cause) => {
    expect(() => prepare(botzetta, type, data)).toThrow(expectRejection('invalid_data', cause));
  });

  test('suppresses only internal notes', () => {
    expect(prepare(botzetta, 'mensagem.enviada', '{"id":1,"notaInterna":true}')).toBeNull();
    expect(
      prepare(botzetta, 'mensagem.enviada', '{"id":1,"notaInterna":false}').body.toString(),
    ).not.toContain('nota');
  });

  test('normalizes integer tenant ids', () => {
    expect(botzetta.normalizeTenant('088')).toBe('88');
  });

  test('rejects other tenant ids', () => {
    for (const tenant of ['acme', '-1', '1.5', '', '8\n']) {
      expect(() => botzetta.normalizeTenant(tenant)).toThrow(expectRejection('invalid_field', 'tenant'));
    }
  });

  test.each([
    ['installed', 'app.instalado', { escopos: ['crm:ler'] }],
    ['scopesChanged', 'app.escopos-alterados', { escopos: ['crm:ler'] }],
    ['uninstalled', 'app.desinstalado', {}],
  ])('emits the %s announcement only internally', (kind, evento, contexto) => {
    const announce = () =>
      botzetta.prepareAnnouncement(kind, { tenant: '88', installationId: 4, scopes: ['crm:ler'] }, NOW);
    const body = JSON.parse(announce().body.toString());
    expect([body.evento, body.recurso, body.contexto]).toEqual([
      evento,
      { tipo: 'instalacao', id: 4 },
      contexto,
    ]);
    expect(announce().uuid).not.toBe(announce().uuid);
    expect(() => prepare(botzetta, evento, '{"id":4}')).toThrow(expectRejection('reserved_type'));
  });

  test('has its own test event', () => {
    expect(botzetta.prepareTest('7', NOW).body.toString()).toContain(
      '"evento":"webhook.teste","versao":"1","companyId":7,"recurso":{"tipo":"teste","id":0},"contexto":{}',
    );
  });
});

test("the GitHub example's request is verified by Octokit", async () => {
  const event = prepare(github, 'push', '{"ref": "refs/heads/é"}');
  const secret = generateSecret(github.signature);
  const headers = getHeaders(github, event, secret);
  expect(await verify(secret, '{"ref": "refs/heads/é"}', headers['X-Hub-Signature-256'])).toBe(true);
  expect(verifyWebhook({ contract: github.signature, secret, headers, body: event.body })).toBe(true);
});

test('the GitHub example has no retries', () => {
  expect(github.classifyResponse({ status: 500, retryAfter: null }, 1, NOW).outcome).toBe('dead');
});

test.each([standard, bdcai, botzetta])(
  'the verifier has the signature format of $name',
  ({ name, signature }) => {
    expect(BUILT_IN_SIGNATURES[name]).toEqual(signature);
  },
);

describe("an event's identity", () => {
  const prepareWithFields = (fields, data = '{}', contract = standard) =>
    prepare(contract, 'campaign.completed', data, fields);

  test('has a UUID that is stable across releases', () => {
    expect(prepareWithFields({}).uuid).toBe('4dba4c61-4b1b-80a5-b54d-a0f3b57d389d');
  });

  test('is its contract, tenant, type, source and id', () => {
    const others = [{ id: '2' }, { tenant: 89 }, { type: 'b' }, { source: 's' }].map((fields) =>
      prepareWithFields(fields),
    );
    expect(
      new Set([prepareWithFields({}), prepareWithFields({}, '{}', bdcai), ...others].map(({ uuid }) => uuid))
        .size,
    ).toBe(6);
    expect(prepareWithFields({ id: 1, tenant: '88', time: null }, '[]').uuid).toBe(
      prepareWithFields({}).uuid,
    );
  });

  test('has a digest of the data and the explicit time', () => {
    const { digest } = prepareWithFields({});
    expect(prepareWithFields({ time: '2026-09-03T18:04:12Z' }).digest).toBe(digest);
    expect(prepareWithFields({ time: '2026-09-03T18:04:13Z' }).digest).not.toBe(digest);
    expect(prepareWithFields({}, '{"a":1}').digest).not.toBe(digest);
    const [event] = readPublishBody(Buffer.from('{"id":1,"type":"a","tenant":"a","data":1}'), NOW);
    expect(standard.prepareEvent({ ...event, time: NOW + 1 }).digest).toBe(
      standard.prepareEvent(event).digest,
    );
  });

  test("has a digest of only a thin body's fields", () => {
    const getDigest = (data) => prepare(botzetta, 'pessoa.criada', data).digest;
    expect(getDigest('{"nome":"Ana", "id":1}')).toBe(getDigest('{"id":1}'));
    expect(getDigest('{"id":2}')).not.toBe(getDigest('{"id":1}'));
  });

  test.each([standard, bdcai, botzetta])('round-trips through the id formats of $name', async (contract) => {
    await fc.assert(
      fc.property(fc.nat(), fc.string(), (id, randomText) => {
        const { uuid } = prepareWithFields({ id });
        expect(uuid).toMatch(/^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
        expect(contract.parseEventId(contract.formatEventId(uuid))).toBe(uuid);
        expect([contract.parseEventId(randomText), contract.parseDeliveryId(randomText)]).toEqual([
          null,
          null,
        ]);
      }),
      { seed: 1 },
    );
    expect(contract.parseDeliveryId(contract.formatDeliveryId(DELIVERY))).toBe(DELIVERY);
  });
});

describe('a response', () => {
  const classifyResponse = (contract, status, attemptCount = 1, retryAfter = null) =>
    contract.classifyResponse({ status, retryAfter }, attemptCount, NOW);

  test.each([
    [[200, 204, 299], 'delivered', 'delivered'],
    [[301, 307, 400, 401, 404, 410], 'rejected', 'retry'],
    [[null, 408, 425, 429, 500, 503, 101, 999], 'retry', 'retry'],
  ])('of %j is %s under bdcai, and %s under the others', (statuses, underBdcai, underOthers) => {
    for (const status of statuses) {
      const outcomes = [bdcai, botzetta, standard].map(
        (contract) => classifyResponse(contract, status).outcome,
      );
      expect(outcomes).toEqual([underBdcai, underOthers, underOthers]);
    }
  });

  test('of 410 pauses only under standard', () => {
    expect([standard, bdcai, botzetta].map((contract) => classifyResponse(contract, 410).gone)).toEqual([
      true,
      false,
      false,
    ]);
  });

  test.each([
    [botzetta, 0, [1, 5, 30, 60, 120, 240, 480, 480].map((minutes) => minutes * MINUTE)],
    [bdcai, 0.1, Array.from({ length: 8 }, (_, index) => 30_000 * 3 ** index)],
    [standard, 0.1, [5000, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)]],
  ])('is retried on schedule (%#)', (contract, jitter, delays) => {
    for (const [index, delay] of delays.entries()) {
      const actualDelays = Array.from(
        { length: 100 },
        () => classifyResponse(contract, 500, index + 1).retryAt - NOW,
      );
      expect(Math.max(...actualDelays.map((delayMs) => Math.abs(delayMs - delay)))).toBeLessThanOrEqual(
        delay * jitter,
      );
      expect(new Set(actualDelays).size > 1).toBe(jitter > 0);
    }
    expect(classifyResponse(contract, 500, delays.length + 1).outcome).toBe('dead');
  });

  test.each([
    ['120', 2 * MINUTE],
    ['Tue, 05 Jan 2027 13:00:00 GMT', HOUR],
    ['Tue Jan  5 13:00:00 2027', HOUR],
    ['99999999999', 24 * HOUR],
    ['9'.repeat(400), 24 * HOUR],
  ])('with a Retry-After lengthens the delay (%#)', (retryAfter, delayMs) => {
    expect(classifyResponse(standard, 429, 1, retryAfter)).toMatchObject({
      retryAt: NOW + delayMs,
      throttledUntil: NOW + delayMs,
    });
    expect(classifyResponse(standard, 500, 1, retryAfter)).toMatchObject({
      retryAt: NOW + delayMs,
      throttledUntil: null,
    });
    expect(classifyResponse(botzetta, 429, 1, retryAfter)).toMatchObject({
      retryAt: NOW + MINUTE,
      throttledUntil: null,
    });
  });

  test.each(['-1', 'abc', '', '0', 'Mon, 04 Jan 2027 13:00:00 GMT', 'Mon, 99:99:99'])(
    'ignores Retry-After: %s',
    (retryAfter) => {
      const { retryAt, throttledUntil } = classifyResponse(standard, 503, 1, retryAfter);
      expect([Math.abs(retryAt - NOW - 5000) <= 500, throttledUntil]).toEqual([true, null]);
    },
  );
});
