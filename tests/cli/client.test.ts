import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { createClient } from '#lib/client';
import { Program, ROOT } from '../support/program.ts';
import { ADMIN_KEY, startStack } from '../support/stack.ts';

test('the committed types match the output of "npm run generate:client"', async () => {
  const generated = await new Program(process.execPath, ['tools/client-types/generate.ts'], {
    cwd: ROOT,
  }).waitForSuccess();
  expect(await readFile(`${ROOT}/libs/client/src/api.generated.ts`, 'utf8')).toBe(generated);
});

test('the client returns the response body as data or as error', async () => {
  const stack = await startStack({ services: ['admin-api'] });
  try {
    const route = '/v1/contracts/{contract}/tenants/{tenant}';
    const params = { path: { contract: 'standard', tenant: 'a/b ñ' } };
    const client = createClient({ url: `${stack.api.url}/`, key: ADMIN_KEY });
    expect((await client.GET(route, { params })).error).toMatchObject({ code: 'not_found' });
    expect((await client.PUT(route, { params, body: { name: 'Acme' } })).data).toMatchObject({
      id: 'a/b ñ',
      name: 'Acme',
    });
  } finally {
    await stack.stop();
  }
});

test('the verifier loads no third-party package', async () => {
  const script = `
    import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import('aviso/verify');`;
  const loaded = await new Program(process.execPath, ['--input-type=module', '-e', script], {
    cwd: ROOT,
  }).waitForSuccess();
  expect(loaded).toContain('/verify.js');
  expect(loaded).not.toContain('node_modules');
});
