import { expect, test } from '@jest/globals';
import { spawnAviso } from '../support/program.ts';

const PRINT_MODULE_URLS = `
  import { registerHooks } from 'node:module';
  registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) });`;
const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PRINT_MODULE_URLS)}` };

test.each([
  [['--help'], /Usage/],
  [['listen', '--secret', `whsec_${btoa('a secret of twenty-four bytes')}`, '--port', '0'], /Listening/],
  [['contract', 'check', 'standard'], /is valid/],
  [['publish', '--data-dir', 'missing', 'events.jsonl'], /No "aviso dev" is running/],
])('%j loads neither Nest nor a service', async (args, expectedOutput) => {
  const aviso = spawnAviso(args, { env });
  await aviso.waitForOutput(expectedOutput);
  const { stderr } = await (args[0] === 'listen' ? aviso.stop() : aviso.ended);
  expect(stderr).toContain('/apps/cli/dist/program.js');
  expect(stderr.match(/.*(node_modules\/@nestjs|\/apps\/(?!cli\/)[\w-]+\/dist)\/.*/g)).toBeNull();
});
