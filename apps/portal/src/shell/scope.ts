import { createContext, use } from 'react';
import type { Schemas } from '#lib/client';
import type { Path } from './location.ts';

/** The owner whose pages are rendered, and the role of the current user. */
export interface Scope {
  contract: Schemas['Contract'];
  owner: { kind: 'tenant' | 'app'; id: string; name: string | null };
  role: Schemas['Session']['role'];
  /** Prefix of every page path. For the operator it contains the contract and the owner's id. */
  basePath: Path;
}

export const ScopeContext = createContext<Scope>(null!);

export function useScope() {
  const scope = use(ScopeContext);
  const { contract, owner, role, basePath } = scope;
  return {
    ...scope,
    canWrite: role !== 'viewer',
    canModify: ({ pausedReason }: Schemas['Endpoint']) =>
      role === 'operator' || (role === 'admin' && pausedReason !== 'suspended'),
    hasFeature: (feature: Schemas['Contract']['endpoints']['features'][number]) =>
      contract.endpoints.features.includes(feature),
    buildPath: (...path: Path): Path => [...basePath, ...path],
    /** Path parameters for the owner's API routes. */
    params: { path: { contract: contract.name, tenant: owner.id, app: owner.id } },
  };
}
