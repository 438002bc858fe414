import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Webhook, WebhookAsymmetricSigner } from 'standardwebhooks';
import { parse } from 'yaml';
import { findFreePort } from '#lib/local-servers';
import { spawnAviso } from '../support/program.ts';
import { startReceiver } from '../support/receiver.ts';
import { PUBLISH_KEY, startStack } from '../support/stack.ts';
import { waitUntil } from '../support/wait-until.ts';

const directory = await mkdtemp(join(tmpdir(), 'aviso-cli-'));
afterAll(() => rm(directory, { recursive: true }));

async function createFile(name, content) {
  await writeFile(join(directory, name), content);
  return join(directory, name);
}

test.each([
  [['run', 'ingestion'], 'Allowed choices are ingest'],
  [['dev', '--port', 'eighty'], 'Expected an integer'],
  [['publish', '--type', 'a'], '--type and --tenant'],
  [['listen'], '--tenant or --secret'],
  [['deploy'], 'unknown command'],
])('the usage error %j exits with 2', async (args, cause) => {
  expect(await spawnAviso(args).ended).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

describe('contract', () => {
  test('check reports on every file when one is invalid', async () => {
    const valid = await createFile('valid.yaml', '\uFEFFname: acme\r\nextends: bdcai\r\ntimeout: 5s\r\n');
    const invalid = await createFile('invalid.yaml', 'name: other\nextends: bdcai\ntimeuot: 5s\n');
    expect(await spawnAviso(['contract', 'check', invalid, valid]).ended).toEqual({
      code: 1,
      stdout: expect.stringMatching(/^acme is valid.*acme\.events.*Timeout +5s/s),
      stderr: `aviso: ${invalid}: timeuot: unknown key\n`,
    });
  });

  test('asyncapi prints the same document as JSON and as YAML', async () => {
    const json = await spawnAviso(['contract', 'asyncapi', 'bdcai']).waitForSuccess();
    const yaml = await spawnAviso(['contract', 'asyncapi', 'bdcai', '--format', 'yaml']).waitForSuccess();
    expect(json).toContain('conversation.created');
    expect(parse(yaml)).toEqual(JSON.parse(json));
  });
});

test('listen prints the verification result of each request, with control characters escaped', async () => {
  const secret = `whsec_${btoa('a secret of twenty-four bytes')}`;
  const listener = spawnAviso([
    'listen',
    '--secret',
    secret,
    '--port',
    '0',
    '--status',
    '503',
    '--count',
    '1',
  ]);
  const [url] = await listener.waitForOutput(/http:\S+/);
  const now = new Date();
  const headers = {
    'webhook-id': 'msg_1',
    'webhook-timestamp': String(Math.floor(+now / 1000)),
    'webhook-signature': new Webhook(secret).sign('msg_1', now, '{"n":1.10}'),
  };
  expect((await fetch(url, { method: 'POST', headers, body: '\x1b[2J' })).status).toBe(401);
  expect((await fetch(url, { method: 'POST', headers, body: '{"n":1.10}' })).status).toBe(503);
  expect(await listener.waitForSuccess()).toMatch(
    /NOT verified.*\\u001b\[2J.* verified, responded 503.*\{"n":1\.10\}/s,
  );
});

test('listen verifies v2a with a public key and an endpoint id', async () => {
  const signer = new WebhookAsymmetricSigner(`whsk_${Buffer.alloc(32, 7).toString('base64')}`);
  const listener = spawnAviso([
    'listen',
    '--secret',
    signer.publicKey(),
    '--endpoint-id',
    'ep_1',
    '--port',
    '0',
    '--count',
    '1',
  ]);
  const [url] = await listener.waitForOutput(/http:\S+/);
  const now = new Date();
  const postSignedFor = async (endpointId) => {
    const headers = {
      'webhook-id': 'msg_1',
      'webhook-timestamp': String(Math.floor(+now / 1000)),
      'webhook-signature': signer.sign(endpointId, 'msg_1', now, '{}'),
    };
    return (await fetch(url, { method: 'POST', headers, body: '{}' })).status;
  };
  expect([await postSignedFor('ep_2'), await postSignedFor('ep_1')]).toEqual([401, 200]);
  await listener.waitForSuccess();
});

describe('against running services', () => {
  let stack;
  let receiver;
  let env;
  const createEvent = (tenant, data, fields = '') =>
    `{${fields}"type":"a.b","tenant":"${tenant}","data":${data}}`;

  beforeAll(async () => {
    receiver = await startReceiver();
    stack = await startStack({ services: ['admin-api', 'dispatcher'] });
    env = { AVISO_URL: `${stack.api.url}/`, AVISO_KEY: PUBLISH_KEY };
  });
  afterAll(async () => {
    await receiver.stop();
    await stack.stop();
  });

  test('publish preserves the bytes of data', async () => {
    await stack.createEndpoint('standard', 'one', { url: receiver.getUrl('/one') });
    const data = '{"zz":1, "10":2,"id":9007199254740993,"p":1.10,"s":"ñ"}';
    const output = await spawnAviso(['publish', '--tenant', 'one', '--type', 'a.b', '--data', data], {
      env,
    }).waitForSuccess();
    const { text, headers } = await receiver.takeNextRequest('/one');
    expect(text).toContain(`"data":${data}}`);
    expect(output).toBe(`Published ${headers['webhook-id']}\n`);
  });

  test('publish skips only the invalid lines of a file', async () => {
    await stack.createEndpoint('standard', 'many', { url: receiver.getUrl('/many') });
    const lines = Array.from({ length: 1200 }, (_, index) => createEvent('many', index + 1));
    lines[6] = '{"type":';
    lines[1100] = createEvent('many', `"${'x'.repeat(600_000)}"`);
    const { code, stderr } = await spawnAviso(
      ['publish', await createFile('many.jsonl', lines.join('\r\n'))],
      {
        env,
      },
    ).ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /^line 7: not valid JSON.*^line 1101: .*524288.*Published 1,198 events; 2 lines rejected/ms,
    );
    const receivedData = new Set(
      (await receiver.waitForRequests(1198, '/many')).map(({ json }) => json.data),
    );
    expect([receivedData.size, receivedData.has(7), receivedData.has(1101)]).toEqual([1198, false, false]);
  });

  test('publish reports the lines of a file that have an unknown tenant', async () => {
    await stack.api.requestOrThrow('PUT', '/v1/contracts/standard/tenants/known');
    const lines = [
      `[${createEvent('known', 1)},${createEvent('known', 2)}]`,
      createEvent('typo', 3),
      createEvent('known', 4),
    ];
    const { code, stderr } = await spawnAviso(['publish', await createFile('typo.jsonl', lines.join('\n'))], {
      env,
    }).ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /^line 2: the contract has no such tenant.*Published 3 events; 1 event had an unknown tenant/s,
    );
  });

  test('publish retries after a 429', async () => {
    const path = '/busy/v1/contracts/standard/events';
    const body = JSON.stringify({ ids: ['msg_1'], outcomes: ['accepted'] });
    receiver.setResponses(path, { status: 429, headers: { 'retry-after': '1' } }, { status: 202, body });
    const args = ['publish', '--url', receiver.getUrl('/busy'), '--tenant', 't', '--type', 'a'];
    expect(await spawnAviso(args, { env }).waitForSuccess()).toBe('Published msg_1\n');
  });

  test('publish reports the last processed line of standard input after 20 rejections', async () => {
    await stack.api.requestOrThrow('PUT', '/v1/contracts/standard/tenants/none');
    const publisher = spawnAviso(['publish', '-'], { env });
    publisher.child.stdin.end(`${createEvent('none', 1)}\n${'no\n'.repeat(25)}`);
    expect((await publisher.ended).stderr).toContain(
      'Stopped after line 21. Published 1 event; 20 lines rejected.',
    );
  });

  test.each([
    [['-', '--key', 'wrong'], /key|token|credential/i],
    [['-', '--contract', 'nope'], /contract/i],
    [['--tenant', 'typo', '--type', 'a'], /standard has no tenant "typo"/],
    [['missing.jsonl'], /Cannot read missing\.jsonl/],
    [['--tenant', 't', '--type', 'a', '--data', '1,"tenant":"other"'], /--data is not valid JSON/],
  ])('publish %j fails with a one-line error', async (args, cause) => {
    const publisher = spawnAviso(['publish', ...args], { env });
    publisher.child.stdin.end(`${createEvent('t', 1)}\n${createEvent('t', 2)}`);
    const { code, stderr } = await publisher.ended;
    expect([code, ...stderr.split('\n')]).toEqual([1, expect.stringMatching(cause), '']);
  });

  test('run executes only the named service until SIGTERM', async () => {
    await stack.createEndpoint('standard', 'run', { url: receiver.getUrl('/run') });
    const port = await findFreePort();
    const ingest = spawnAviso(['run', 'ingest'], {
      env: { ...stack.environment, AVISO_METRICS_PORT: String(port) },
    });
    try {
      await waitUntil(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
      await stack.produce('standard', createEvent('run', 1, '"id":1,'));
      expect((await receiver.takeNextRequest('/run')).json.data).toBe(1);
    } finally {
      await ingest.stop('SIGTERM');
    }
    const logs = (await ingest.waitForSuccess())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(logs).toContainEqual(expect.objectContaining({ msg: 'started', services: ['ingest'] }));
    expect(logs.at(-1).msg).toBe('stopped');
  });

  test.each([
    [{ AVISO_ADMIN_KEY: 'short' }, /^aviso: AVISO_ADMIN_KEY: .*\n$/],
    [{ AVISO_CONTRACTS: 'absent.yaml' }, /^aviso: absent\.yaml: there is no such file.*\n$/],
    [{}, /^aviso: Cannot listen on .* AVISO_PORT\.\n$/],
  ])('run with %j fails with a one-line error', async (settings, line) => {
    const { code, stderr } = await spawnAviso(['run', 'admin-api'], {
      env: { ...stack.environment, ...settings },
    }).ended;
    expect([code, stderr]).toEqual([1, expect.stringMatching(line)]);
  });
});
