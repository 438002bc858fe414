import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Parser } from '@asyncapi/parser';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { BUILT_IN_CONTRACTS, contractJsonSchema, loadContracts, parseDuration, toAsyncApi } from './index.ts';

const DAY = 86_400_000;
const GITHUB = 'docs/contracts/examples/github.yaml';
const directory = mkdtempSync(join(tmpdir(), 'aviso-contracts-'));
const path = join(directory, 'acme.yaml');
afterAll(() => rmSync(directory, { recursive: true }));

function loadContractText(text, ...others) {
  writeFileSync(path, text);
  return loadContracts([...others, path]).all.at(-1);
}

const ACME = `name: acme
extends: botzetta
topics: [crm.events, tickets.events]
timeout: 5s
retry:
  delays: [10s, 1m, 1h]
health:
  maxConsecutiveFailures: 20
  maxFailingFor: null
headers:
  x-botzetta-entrega: null
  X-Company: \${tenant}
catalog:
  events:
    pessoa.criada: null
    nota.emitida: { scope: 'notas:ler', context: [pessoaId] }
`;

test.each([
  ['standard', 15_000, DAY, [null, 5 * DAY, 'hold', null], [['tenant', 'app'], 50, null, 8], 'en'],
  ['bdcai', 10_000, 0, [50, 3 * DAY, 'discard', null], [['tenant'], 10, null, 2], 'es'],
  ['botzetta', 10_000, 7 * DAY, [null, 3 * DAY, 'hold', 7 * DAY], [['app'], 1, 1, 2], 'pt-BR'],
])('%s has its documented settings', (name, timeoutMs, overlapMs, healthRules, endpointRules, locale) => {
  const contract = loadContracts(BUILT_IN_CONTRACTS).find(name);
  const [maxConsecutiveFailures, maxFailingForMs, whilePaused, resendDeadWithinMs] = healthRules;
  const { owners, maxActive, maxTotal, features } = contract.endpoints;
  expect([owners, maxActive, maxTotal, features.size]).toEqual(endpointRules);
  expect(contract).toMatchObject({
    topics: [`${name}.events`],
    timeoutMs,
    rotation: { overlapMs },
    health: { maxConsecutiveFailures, maxFailingForMs, whilePaused, resendDeadWithinMs, holdForMs: 7 * DAY },
    log: { retentionMs: 30 * DAY },
    portal: { locale },
  });
});

describe('extends', () => {
  test.each([ACME, `\uFEFF${ACME.replaceAll('\n', '\r\n')}`])(
    'is merged with its base contract (%#)',
    (text) => {
      const acme = loadContractText(text);
      expect(acme).toMatchObject({
        topics: ['crm.events', 'tickets.events'],
        timeoutMs: 5000,
        retry: { delaysMs: [10_000, 60_000, 3_600_000] },
        health: { maxConsecutiveFailures: 20, maxFailingForMs: null, resendDeadWithinMs: 7 * DAY },
        portal: { title: 'acme', locale: 'pt-BR' },
        appApi: true,
      });
      expect([...acme.headerNames]).toEqual([
        'content-type',
        'x-botzetta-evento',
        'x-company',
        'x-botzetta-assinatura',
      ]);
      expect(acme.catalog.entries).toHaveLength(14);
      expect(acme.renderExampleBody('nota.emitida')).toContain(
        '"recurso":{"tipo":"nota","id":1},"contexto":{"pessoaId":null}',
      );
    },
  );

  test('closes a catalog that lists events, unless open is true', () => {
    const isOpen = (extraKeys) =>
      loadContractText(`{ name: a, extends: standard, catalog: { events: { a.b: {} }, ${extraKeys} } }`)
        .catalog.open;
    expect([isOpen(''), isOpen('open: true')]).toEqual([false, true]);
  });

  test('replaces the body instead of merging it', () => {
    const body = `{ at: '\${unixTime}', v: 2, topic: 'a"/\${tenant}/\${type}', items: ['\${data}', null] }`;
    expect(loadContractText(`{ name: a, extends: standard, body: ${body} }`).renderExampleBody('x')).toBe(
      '{"at":1788458652,"v":2,"topic":"a\\"/acme/x","items":[{"id":1},null]}',
    );
  });

  test('sends number constants as written', () => {
    const body = `{ v: 1.10, ids: [12345678901234567890, -1e400, 0x10], data: '\${data}' }`;
    const contract = loadContractText(
      `{ name: a, extends: standard, body: ${body}, test: { data: { price: 5.00 } } }`,
    );
    expect(contract.prepareTest('acme', 0).body.toString()).toBe(
      '{"v":1.10,"ids":[12345678901234567890,-1e400,16],"data":{"price":5.00}}',
    );
  });

  test('resolves a schema file relative to the contract file', () => {
    writeFileSync(join(directory, 'order schema.yaml'), 'properties: { id: { type: integer } }');
    const { catalog } = loadContractText(
      `{ name: a, extends: standard, catalog: { events: { a: { schema: { $ref: order schema.yaml } } } } }`,
    );
    expect(catalog.find('a').schema).toMatchObject({ properties: { id: { type: 'integer' } } });
  });

  test('normalizes forbidden hosts', () => {
    const { endpoints } = loadContractText(
      `{ name: a, extends: bdcai, endpoints: { forbiddenHosts: ['*.Acme.COM.', ação.example] } }`,
    );
    expect(endpoints.forbiddenHosts).toEqual(['acme.com', 'xn--ao-siap.example']);
  });
});

describe('a validation error', () => {
  test.each([
    ['timeout: 5', 'timeout: must be a duration with a unit'],
    ['timeout: 1h', 'timeout: must be 10ms to 2m (received "1h")'],
    ['retry: { delay: [1s] }', 'retry.delay: unknown key'],
    ['retry: { delays: [1s, soon] }', 'retry.delays.1: must be a duration'],
    ['retry: { statuses: [200] }', 'retry.statuses.0: '],
    ['topics: [a b]', 'topics.0: must be a Kafka topic name'],
    ['topics: [bdcai.events]', 'topics: bdcai.events is already used by bdcai'],
    ['body: { a: "${datum}" }', 'body.a: ${datum} is not available here'],
    ['body: { a: "x ${data}" }', 'body.a: ${data} is not available here'],
    ['body: ["${data}", "${data}"]', 'body: ${data} may appear only once'],
    ['headers: { Host: a }', 'headers.Host: the HTTP client sets'],
    ['headers: { "A B": a }', 'headers.A B: must be a valid HTTP header name'],
    ['headers: { A: "a\\nb" }', 'headers.A: must be printable ASCII'],
    ['headers: { webhook-id: null }', 'signature.content: ${eventId} is signed, so a header must contain it'],
    ['signature: { content: "${timestamp}" }', 'signature.content: must contain ${body}'],
    ['catalog: { events: { a: { schema: { type: objct } } } }', 'catalog.events.a.schema: '],
    [
      'catalog: { events: { a: { schema: { type: object }, example: 1 } } }',
      'catalog.events.a.example: data must be',
    ],
    [
      'catalog: { events: { a: { schema: { $ref: missing.json } } } }',
      `catalog.events.a.schema: $ref ${join(directory, 'missing.json')}: there is no such file`,
    ],
    ['name: b', 'Map keys must be unique at line 3'],
  ])('in %s is reported with its file, key and reason', (line, message) => {
    expect(() => loadContractText(`name: a\nextends: standard\n${line}`, 'bdcai')).toThrow(
      `${path}: ${message}`,
    );
  });

  test.each([
    ['', 'the file must contain a YAML mapping'],
    ['extends: standard', 'name: is required'],
    ['name: a', 'body: is required'],
    ['{ name: a, extends: stripe }', 'extends: must be one of standard, bdcai, botzetta'],
    ['{ name: bdcai, extends: standard }', 'name: bdcai is already used by bdcai'],
    [Buffer.from('name: ação', 'latin1'), 'the file must be saved as UTF-8'],
  ])('in the file as a whole is reported (%#)', (text, message) => {
    expect(() => loadContractText(text, 'bdcai')).toThrow(`${path}: ${message}`);
  });

  test('in a contract reference lists the built-in contracts', () => {
    expect(() => loadContracts(['standart'])).toThrow('standart: there is no such file, and the built-in');
  });
});

test('a duration is the sum of its terms', () => {
  expect(['0s', '250ms', '1.5s', '1h30m', '1h 30m', '7d'].map(parseDuration)).toEqual([
    0,
    250,
    1500,
    5_400_000,
    5_400_000,
    7 * DAY,
  ]);
});

test('a duration requires a non-negative amount with a known unit', () => {
  expect(['', '5', '-1s', '1w', '1M', 's'].map(parseDuration)).toEqual([null, null, null, null, null, null]);
});

describe('the published JSON Schema', () => {
  const published = JSON.parse(readFileSync('libs/contract/contract.schema.json', 'utf8'));

  test('is current (npm run contract-schema writes it)', () => {
    expect(published).toEqual(contractJsonSchema());
  });

  const isValid = (text) => new Ajv({ strictTypes: false }).validate(published, parse(text));

  test('accepts valid files', () => {
    const files = [GITHUB, ...BUILT_IN_CONTRACTS.map((name) => `libs/contract/builtin/${name}.yaml`)];
    expect(
      [ACME, ...files.map((file) => readFileSync(file, 'utf8'))].filter((text) => !isValid(text)),
    ).toEqual([]);
  });

  test('rejects invalid files', () => {
    expect(['name: a', `${ACME}timeuot: 1s`, ACME.replace('5s', '5')].filter(isValid)).toEqual([]);
  });
});

test.each([...BUILT_IN_CONTRACTS, GITHUB, path])(
  'the AsyncAPI parser reads a schema that matches each example body (%#)',
  async (reference) => {
    const schema = `{ $defs: { n: { type: integer } }, properties: { n: { $ref: '#/$defs/n' } } }`;
    loadContractText(
      `{ name: a, extends: standard, catalog: { events: { 'a/b': { schema: ${schema}, example: { n: 1 } } } } }`,
    );
    const [contract] = loadContracts([reference]).all;
    const { document, diagnostics } = await new Parser().parse(JSON.stringify(toAsyncApi(contract)));
    expect(diagnostics.filter(({ severity }) => severity < 2)).toEqual([]);

    const messages = document.allMessages().all();
    expect(messages).toHaveLength(contract.catalog.entries.length || 1);
    const ajv = new Ajv({ strict: false, validateFormats: false });
    for (const message of messages) {
      expect(
        ajv.validate(message.payload().json(), JSON.parse(contract.renderExampleBody(message.name()))),
      ).toBe(true);
    }
  },
);
