import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { Program, ROOT } from '../support/program.ts';

const LIBRARY_TYPES = ['domain', 'infrastructure', 'feature'];
/** For each project type, the types that it may import. */
const ALLOWED_DEPENDENCIES = {
  domain: ['domain'],
  infrastructure: ['domain', 'infrastructure'],
  feature: LIBRARY_TYPES,
  service: LIBRARY_TYPES,
  client: [],
  web: ['client'],
  cli: [...LIBRARY_TYPES, 'client', 'service'],
  tool: [...LIBRARY_TYPES, 'client', 'service', 'tool'],
  test: [...LIBRARY_TYPES, 'client', 'service', 'tool', 'cli', 'web'],
};

let graph;
const getType = (project) => graph.nodes[project].data.tags.find((tag) => tag.startsWith('type:'))?.slice(5);

beforeAll(async () => {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'aviso-graph-'));
  const file = join(directory.path, 'graph.json');
  await new Program(join(ROOT, 'node_modules/.bin/nx'), ['graph', `--file=${file}`], {
    cwd: ROOT,
  }).waitForSuccess();
  ({ graph } = JSON.parse(await readFile(file, 'utf8')));
});

test('every project has a known type tag', () => {
  expect(Object.keys(graph.nodes).filter((project) => !(getType(project) in ALLOWED_DEPENDENCIES))).toEqual(
    [],
  );
});

test('the project graph follows the #lib imports', () => {
  expect(graph.dependencies.dispatcher.map(({ target }) => target)).toContain('database');
});

test('every project imports only the types that its own type allows', () => {
  const violations = Object.values(graph.dependencies)
    .flat()
    .filter(({ source, target }) => !ALLOWED_DEPENDENCIES[getType(source)].includes(getType(target)));
  expect(violations).toEqual([]);
});
