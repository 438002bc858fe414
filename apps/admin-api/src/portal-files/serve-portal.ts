import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { Problem } from '../http/problem.ts';

const SITE_DIRECTORY = fileURLToPath(new URL('../../../portal/dist/site', import.meta.url));
/** The portal's build writes this wherever the page needs its nonce. */
const NONCE_PLACEHOLDER = 'AVISO_NONCE';

/** The nonce is for the style elements in which the component library writes the contract's colours. */
function createContentSecurityPolicy(nonce: string, frameAncestors: readonly string[]): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    `frame-ancestors ${frameAncestors.join(' ') || "'none'"}`,
  ].join('; ');
}

async function readIndexHtml(): Promise<string> {
  try {
    return await readFile(join(SITE_DIRECTORY, 'index.html'), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Problem('not_found', 'The portal has not been built. Run `npm run prepare`.');
  }
}

/** Serves the portal's one page and its assets. `frameAncestors` are the origins that may frame it. */
export function servePortal(server: FastifyInstance, frameAncestors: readonly string[]): void {
  void server.register(async (portal) => {
    portal.addHook('onRequest', (_request, response, done) => {
      void response.headers({ 'referrer-policy': 'no-referrer', 'x-content-type-options': 'nosniff' });
      done();
    });

    // Browsers carry the fragment, and so the token, across a redirect. A relative one keeps a proxy's prefix.
    for (const path of ['/', '/portal'])
      portal.get(path, (_request, response) => response.redirect('portal/'));

    portal.get('/portal/', async (_request, response) => {
      const nonce = randomBytes(16).toString('base64');
      const page = (await readIndexHtml()).replaceAll(NONCE_PLACEHOLDER, nonce);
      return response
        .type('text/html; charset=utf-8')
        .header('cache-control', 'no-store')
        .header('content-security-policy', createContentSecurityPolicy(nonce, frameAncestors))
        .send(page);
    });

    // Each asset's name contains a hash of its content.
    await portal.register(fastifyStatic, {
      root: join(SITE_DIRECTORY, 'assets'),
      prefix: '/portal/assets/',
      // A route for each file, so that any other path is an ordinary 404.
      wildcard: false,
      globIgnore: ['*.gz'],
      index: false,
      acceptRanges: false,
      preCompressed: true,
      immutable: true,
      maxAge: '365d',
      suppressWarning: true,
    });
  });
}
