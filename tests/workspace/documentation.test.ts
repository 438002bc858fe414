import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../support/program.ts';

const readText = (path) => readFileSync(join(ROOT, path), 'utf8');
const findFiles = (patterns, exclude) => globSync(patterns, { cwd: ROOT, exclude });

const pages = findFiles(
  ['*.md', '{apps,deploy,docs,libs,tests,tools}/**/*.md'],
  ['**/node_modules/**', '**/dist/**'],
);

function findTokens(page, ...types) {
  const tokens = [];
  void marked.walkTokens(marked.lexer(readText(page)), (token) => {
    if (types.includes(token.type)) tokens.push(token);
  });
  return tokens;
}

function getAnchors(page) {
  const slugger = new GithubSlugger();
  return findTokens(page, 'heading').map(({ text }) => slugger.slug(text));
}

const relativeLinks = pages.flatMap((page) =>
  findTokens(page, 'link', 'image')
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { page, href, anchor, target: path ? join(dirname(page), path) : page };
    }),
);

test('every relative link names an existing file', () => {
  expect(relativeLinks).not.toHaveLength(0);
  expect(relativeLinks.filter(({ target }) => !existsSync(join(ROOT, target)))).toEqual([]);
});

test('every anchor names a heading of its page', () => {
  const anchorLinks = relativeLinks.filter(({ anchor }) => anchor !== undefined);
  expect(anchorLinks).not.toHaveLength(0);
  expect(anchorLinks.filter(({ target, anchor }) => !getAnchors(target).includes(anchor))).toEqual([]);
});

test('the README links to every page under docs/', () => {
  const linkedPages = relativeLinks.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(pages.filter((page) => page.startsWith('docs/') && !linkedPages.includes(page))).toEqual([]);
});

// The pages quote a log line as its JSON fields: "msg":"…" or "job":"…".
test.each(['docs/runbook.md', 'docs/monitoring.md'])(
  'every log message and job name that %s quotes is in the source',
  (page) => {
    const source = findFiles('{apps,libs}/*/src/**/*.ts', ['**/*.test.ts']).map(readText).join('\n');
    const quotations = [...readText(page).matchAll(/"(?:msg|job)":"([^"]+)"/g)].map(([, text]) => text);
    expect(quotations).not.toHaveLength(0);
    expect(quotations.filter((text) => !source.includes(`'${text}'`))).toEqual([]);
  },
);
