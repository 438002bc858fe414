import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { generateNodeSnippet, generatePythonSnippet } from '../../apps/portal/src/catalog/snippets.ts';
import { es } from '../../apps/portal/src/i18n/es.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';

/** Its templates contain characters that need escaping in a string literal or a regular expression. */
const SPECIAL_CHARACTERS_CONTRACT = {
  name: 'special-characters',
  extends: 'standard',
  signature: {
    content: '`{a}\\"\'${eventId}$${body}/${timestamp}',
    value: '(${signatures})/"\'[${timestamp}]',
    prefix: '\'"\\',
    separator: ';',
    hash: 'sha512',
    encoding: 'hex',
  },
};

const COMMAND_BUILDERS = {
  node: (snippet, cases) => [
    process.execPath,
    [
      '--input-type=module',
      '-e',
      `${snippet}
      const cases = JSON.parse(process.argv[1]);
      console.log(JSON.stringify(cases.map(({ secret, headers, body, endpointId }) => verifyWebhook(secret, headers, Buffer.from(body), endpointId))));`,
      cases,
    ],
  ],
  python: (snippet, cases) => [
    'python3',
    [
      '-X',
      'utf8',
      '-c',
      `${snippet}\nimport json, sys\nprint(json.dumps([verify_webhook(c["secret"], c["headers"], c["body"].encode()) for c in json.loads(sys.argv[1])]))`,
      cases,
    ],
  ],
};
const GENERATORS = { node: generateNodeSnippet, python: generatePythonSnippet };

let stack, receiver;
beforeAll(async () => {
  receiver = await startReceiver();
  stack = await startStack({
    contracts: [
      'standard',
      'bdcai',
      'botzetta',
      'docs/contracts/examples/github.yaml',
      SPECIAL_CHARACTERS_CONTRACT,
    ],
    services: ['admin-api', 'dispatcher'],
  });
});
afterAll(async () => {
  await receiver?.stop();
  await stack?.stop();
});

async function createEndpoint(contract, url, signing) {
  if (contract !== 'botzetta') return stack.createEndpoint(contract, 88, { url, signing });
  const app = '/v1/contracts/botzetta/apps/crm';
  await stack.api.requestOrThrow('PUT', '/v1/contracts/botzetta/tenants/88', {});
  await stack.api.requestOrThrow('PUT', app, { sandboxTenant: 1 });
  await stack.api.requestOrThrow('PUT', `${app}/draft`, {
    eventTypes: ['pessoa.criada'],
    scopes: ['pessoas:ler'],
  });
  await stack.api.requestOrThrow('POST', `${app}/versions`);
  await stack.api.requestOrThrow('PUT', `${app}/installations/88`, {
    scopes: ['pessoas:ler'],
    announce: false,
  });
  return stack.api.requestOrThrow('POST', `${app}/endpoints`, { url });
}

// Python has no Ed25519 in its standard library.
test.each([
  ['standard', 'hmac', 'order.paid', ['node', 'python']],
  ['standard', 'ed25519', 'order.paid', ['node']],
  ['bdcai', 'hmac', 'conversation.created', ['node', 'python']],
  ['botzetta', 'hmac', 'pessoa.criada', ['node', 'python']],
  ['github', 'hmac', 'issues', ['node', 'python']],
  ['special-characters', 'hmac', 'order.paid', ['node', 'python']],
  ['special-characters', 'ed25519', 'order.paid', ['node']],
])('the snippets for %s with %s accept only authentic deliveries', async (name, signing, type, runtimes) => {
  const contract = await stack.api.requestOrThrow('GET', `/v1/contracts/${name}`);
  const path = `/${name}/${signing}`;
  const { id, secret: previousSecret } = await createEndpoint(name, receiver.getUrl(path), signing);
  const { secret } = await stack.api.requestOrThrow('POST', `/v1/endpoints/${id}/rotate-secret`, {});
  const deliverEvent = async () => {
    await stack.api.requestOrThrow('POST', `/v1/contracts/${name}/events`, {
      type,
      tenant: 88,
      data: { id: 1, text: '¿sábado? 😀' },
    });
    const { headers, text } = await receiver.takeNextRequest(path);
    return { secret, headers, body: text, endpointId: id };
  };
  const validRequest = await deliverEvent();
  stack.clock.advance(600_000);
  const skewedRequest = await deliverEvent().finally(() => stack.clock.advance(-600_000));

  const cases = [
    [validRequest, true],
    [{ ...validRequest, secret: previousSecret }, contract.rotation.overlapMs > 0],
    [{ ...validRequest, body: `${validRequest.body} ` }, false],
    [{ ...validRequest, headers: {} }, false],
    [{ ...validRequest, endpointId: 'ep_other' }, !(name === 'standard' && signing === 'ed25519')],
    [
      {
        ...validRequest,
        headers: { ...validRequest.headers, [contract.signature.header.toLowerCase()]: 't=1,v1=é' },
      },
      false,
    ],
    [skewedRequest, !contract.signature.content.includes('${timestamp}')],
  ];
  for (const runtime of runtimes) {
    const snippet = GENERATORS[runtime](contract.signature, signing, es.verification.snippetComments);
    const { stdout } = await promisify(execFile)(
      ...COMMAND_BUILDERS[runtime](snippet, JSON.stringify(cases.map(([request]) => request))),
    );
    expect({ [runtime]: JSON.parse(stdout) }).toEqual({ [runtime]: cases.map(([, expected]) => expected) });
  }
});
