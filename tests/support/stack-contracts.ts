import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { BUILT_IN_CONTRACTS, loadContracts } from '#lib/contract';

type Definition = { name: string; topics?: string[] } & Record<string, unknown>;

/**
 * A built-in name, the path of a file, or a file's content such as `{ name, extends, timeout }`.
 * Each gets an upstream topic of the stack's own, unless it is content with `topics`: the test creates those.
 */
export type ContractSource = string | Definition;

function resolveDefinition(source: ContractSource): Definition {
  if (typeof source !== 'string') return source;
  if (!BUILT_IN_CONTRACTS.includes(source))
    return { ...parse(readFileSync(source, 'utf8')), topics: undefined };
  // `extends` omits the product's title.
  const { title } = loadContracts([source]).all[0]!.portal;
  return { name: source, extends: source, portal: { title } };
}

/** Writes the contracts' files into `directory`. */
export function writeContracts(sources: readonly ContractSource[], directory: string, prefix: string) {
  return sources.map(resolveDefinition).map((definition) => {
    const { name, topics = [`${prefix}-${name}.events`] } = definition;
    const path = join(directory, `${name}.yaml`);
    writeFileSync(path, stringify({ ...definition, topics }));
    return { name, path, topic: topics[0]!, isStackTopic: definition.topics === undefined };
  });
}
