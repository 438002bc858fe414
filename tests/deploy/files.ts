import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Program, ROOT } from '../support/program.ts';

export const readProjectFile = (path: string) => readFileSync(join(ROOT, path), 'utf8');

/** Runs a program in the repository's root. */
export const spawnTool = (command: string, ...args: string[]) => new Program(command, args, { cwd: ROOT });

/** The `shell` blocks under a heading of docs/operations.md. */
export function getDocumentedCommands(heading: string): string[] {
  const section = readProjectFile('docs/operations.md').split(`# ${heading}\n`)[1]!.split(/^##+ /m)[0]!;
  return [...section.matchAll(/^ *```(?:shell|sql)\n(.*?)^ *```/gms)].map(([, block]) => block!);
}

export const alertRules = parse(readProjectFile('deploy/prometheus/alerts.yml')).groups.flatMap(
  ({ rules }) => rules,
);

export const dashboardQueries = JSON.parse(readProjectFile('deploy/grafana/dashboards/aviso.json'))
  .panels.flatMap(({ targets = [] }) => targets)
  .map(({ expr }) => expr.replaceAll('$__rate_interval', '1m'));

/** The Dockerfile's instructions as `[name, rest]`. */
export const dockerfile = readProjectFile('Dockerfile')
  .replaceAll('\\\n', '')
  .split('\n')
  .filter((line) => /^[A-Z]/.test(line))
  .map((line) => /^(\w+) (.*)/.exec(line)!.slice(1));

export const getDockerInstruction = (name: string) =>
  dockerfile.findLast(([instructionName]) => instructionName === name)![1]!;
