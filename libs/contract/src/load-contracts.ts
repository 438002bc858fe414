import { fileURLToPath } from 'node:url';
import type { z } from 'zod';
import { Contract } from './contract.ts';
import { ContractError, ContractKeyError } from './contract-error.ts';
import { contractFile } from './contract-file.ts';
import {
  createSchemaSource,
  describeReadError,
  isMapping,
  type Mapping,
  readContractYaml,
} from './yaml-file.ts';

export const BUILT_IN_CONTRACTS: readonly string[] = ['standard', 'bdcai', 'botzetta'];

const BUILT_IN_LIST = BUILT_IN_CONTRACTS.join(', ');
/** The mappings that an override replaces instead of merging. */
const REPLACED_KEY_PATH = /^\.(?:body|test\.data|catalog\.events\..+\.(?:schema|example))$/;

export class Contracts {
  readonly all: Contract[];

  constructor(all: Contract[]) {
    this.all = all;
  }

  find(name: string): Contract | undefined {
    return this.all.find((contract) => contract.name === name);
  }
}

function getContractPath(reference: string): string {
  if (!BUILT_IN_CONTRACTS.includes(reference)) return reference;
  return fileURLToPath(new URL(`../builtin/${reference}.yaml`, import.meta.url));
}

function readYaml(reference: string): Mapping {
  let document: unknown;
  try {
    document = readContractYaml(getContractPath(reference));
  } catch (thrown) {
    const error = thrown as NodeJS.ErrnoException;
    const hint = error.code === 'ENOENT' ? `, and the built-in contracts are ${BUILT_IN_LIST}` : '';
    throw new ContractError(reference, null, describeReadError(error) + hint);
  }
  if (isMapping(document)) return document;
  throw new ContractError(reference, null, 'the file must contain a YAML mapping, with at least a name');
}

function mergeOverrides(base: unknown, overrides: unknown, path: string): unknown {
  if (!isMapping(base) || !isMapping(overrides) || REPLACED_KEY_PATH.test(path)) return overrides;
  const merged = new Map(Object.entries(base));
  for (const [overrideKey, value] of Object.entries(overrides)) {
    const isSameHeader = (key: string) =>
      path === '.headers' && key.toLowerCase() === overrideKey.toLowerCase();
    const key = Object.keys(base).find(isSameHeader) ?? overrideKey;
    merged.set(key, mergeOverrides(merged.get(key), value, `${path}.${key}`));
  }
  return Object.fromEntries(merged);
}

function applyExtends(reference: string, overrides: Mapping): unknown {
  if (overrides.extends === undefined) return overrides;
  if (typeof overrides.extends !== 'string' || !BUILT_IN_CONTRACTS.includes(overrides.extends)) {
    throw new ContractError(
      reference,
      'extends',
      `must be one of ${BUILT_IN_LIST} (received ${JSON.stringify(overrides.extends)})`,
    );
  }
  // Another product's name is never inherited.
  const base = mergeOverrides(
    readYaml(overrides.extends),
    { name: undefined, portal: { title: undefined } },
    '',
  );
  return mergeOverrides(base, overrides, '');
}

function describeIssue(issue: z.core.$ZodIssue): [key: string, reason: string] {
  const key = issue.path.map(String).join('.');
  if (issue.code === 'unrecognized_keys') return [[...issue.path, issue.keys[0]].join('.'), 'unknown key'];
  if (issue.code === 'invalid_key') return [key, issue.issues[0]?.message ?? issue.message];
  if (issue.input === undefined) return [key, 'is required'];
  // A header's value can be a credential.
  const showsValue = typeof issue.input !== 'object' && issue.path[0] !== 'headers';
  return [key, showsValue ? `${issue.message} (received ${JSON.stringify(issue.input)})` : issue.message];
}

function loadContract(reference: string): Contract {
  const parsed = contractFile.safeParse(applyExtends(reference, readYaml(reference)), { reportInput: true });
  if (!parsed.success) {
    // A misspelled key also makes a required key missing, so the unknown key is reported first.
    const { issues } = parsed.error;
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
    throw new ContractError(reference, ...describeIssue(issue));
  }
  try {
    return new Contract(parsed.data, createSchemaSource(getContractPath(reference)));
  } catch (error) {
    throw error instanceof ContractKeyError ? new ContractError(reference, error.key, error.message) : error;
  }
}

/** Loads contracts by built-in name or file path. Throws ContractError. */
export function loadContracts(references: readonly string[]): Contracts {
  const referencesByValue = new Map<string, string>();
  const requireUnique = (reference: string, key: string, value: string) => {
    const other = referencesByValue.get(`${key} ${value}`);
    if (other !== undefined) throw new ContractError(reference, key, `${value} is already used by ${other}`);
    referencesByValue.set(`${key} ${value}`, reference);
  };

  return new Contracts(
    references.map((reference) => {
      const contract = loadContract(reference);
      requireUnique(reference, 'name', contract.name);
      for (const topic of contract.topics) requireUnique(reference, 'topics', topic);
      return contract;
    }),
  );
}
