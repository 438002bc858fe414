import {
  BUILT_IN_SIGNATURES,
  resolveDigestPrefix,
  SIGNATURE_DEFAULTS,
  type SignatureSpec,
} from './signature-spec.ts';

/** The keys of a parsed contract file that determine its signature. Other keys are ignored. */
interface ContractDefinition {
  extends?: string;
  headers?: Record<string, string | null>;
  signature?: Partial<SignatureSpec>;
}

type SignatureBlock = Pick<SignatureSpec, 'header' | 'content'> & Partial<SignatureSpec>;

/** A built-in contract's name, a contract's `signature` block, or a whole contract. */
export type ContractReference = keyof typeof BUILT_IN_SIGNATURES | SignatureBlock | ContractDefinition;

const BUILT_IN_SPECS: ReadonlyMap<string, SignatureSpec> = new Map(Object.entries(BUILT_IN_SIGNATURES));

/** Applies the defaults and inheritance of a contract file. Throws a TypeError if a required key is missing. */
export function resolveSignatureSpec(contract: ContractReference): SignatureSpec {
  const definition = toDefinition(contract);
  const parent = BUILT_IN_SPECS.get(definition.extends ?? '');
  const merged = {
    ...SIGNATURE_DEFAULTS,
    ...parent,
    ed25519DigestPrefix: undefined,
    ...definition.signature,
  };
  const { header, content, value } = merged;
  if (!header || !content) {
    const names = [...BUILT_IN_SPECS.keys()].join(', ');
    throw new TypeError(`contract must be one of ${names}, or a signature block with header and content`);
  }

  const findHeader = (key: 'idHeader' | 'timestampHeader', placeholder: string): string | null => {
    if (!content.includes(placeholder) || value.includes(placeholder)) return null;
    const { standard } = BUILT_IN_SIGNATURES;
    const name =
      Object.entries(definition.headers ?? {}).find(([, template]) => template === placeholder)?.[0] ??
      merged[key] ??
      (header.toLowerCase() === standard.header ? standard[key] : null);
    if (name !== null) return name;
    throw new TypeError(
      `contract signs ${placeholder}: set ${key}, or pass the whole contract with its headers`,
    );
  };
  return {
    ...merged,
    header,
    content,
    ed25519DigestPrefix: resolveDigestPrefix({ ...merged, content }),
    idHeader: findHeader('idHeader', '${eventId}'),
    timestampHeader: findHeader('timestampHeader', '${timestamp}'),
  };
}

function toDefinition(contract: ContractReference | undefined): ContractDefinition {
  if (typeof contract === 'string') return { extends: contract };
  return contract && 'header' in contract ? { signature: contract } : { ...contract };
}
