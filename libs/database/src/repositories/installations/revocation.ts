export type RevocationReason = 'not_entitled' | 'not_installed' | 'scope_revoked';

/** The part of a contract's catalog that authorization depends on. */
export interface ScopeCatalog {
  find(type: string): { announcement: boolean; scope: string | null } | undefined;
}

/** An endpoint, with its contract's catalog. */
export interface Recipient {
  key: number;
  contract: string;
  tenant: string | null;
  app: string | null;
  catalog: ScopeCatalog;
}

export interface Grant {
  entitled: boolean | null;
  /** The effective scopes, or null if the app isn't installed. */
  scopes: string[] | null;
}

/** Why the recipient may not receive a tenant's events of `type`, or null if it may. */
export function getRevocation(
  { app, catalog }: Pick<Recipient, 'app' | 'catalog'>,
  type: string,
  grant: Grant,
): RevocationReason | null {
  if (app === null) return grant.entitled ? null : 'not_entitled';
  const { announcement = false, scope = null } = catalog.find(type) ?? {};
  if (announcement) return null;
  if (grant.scopes === null) return 'not_installed';
  if (!grant.entitled) return 'not_entitled';
  return scope === null || grant.scopes.includes(scope) ? null : 'scope_revoked';
}
