import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Contract } from '#lib/contract';
import type { AppEntity, Owner, PortalTokenEntity } from '#lib/database';

export type Caller =
  | { role: 'operator' | 'publisher'; owner: null }
  | { role: 'admin' | 'viewer'; owner: Owner; token: PortalTokenEntity; name: string | null }
  | { role: 'app'; owner: Owner; app: AppEntity };

/** Each access level, with the roles that it permits. */
export const ACCESS = {
  operator: { roles: ['operator'], description: 'Requires the admin key.' },
  /** Like `operator`, but the contract in the path need not be loaded. */
  erasure: { roles: ['operator'], description: 'Requires the admin key.' },
  publisher: { roles: ['operator', 'publisher'], description: 'Requires the admin key or the publish key.' },
  admin: { roles: ['operator', 'admin'], description: "Requires the admin key or an admin's portal token." },
  viewer: {
    roles: ['operator', 'admin', 'viewer'],
    description: 'Requires the admin key or a portal token.',
  },
  app: { roles: ['app'], description: "Requires an app's client id and secret." },
} satisfies Record<string, { roles: Caller['role'][]; description: string }>;

export type Access = keyof typeof ACCESS;

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
    /** The contract in the request's path. */
    contract: Contract;
  }
}

export function canAccess({ owner }: Caller, { contract, tenant, app }: Owner): boolean {
  return owner === null || (owner.contract === contract && owner.tenant === tenant && owner.app === app);
}

export function getPathOwner({ params }: FastifyRequest): Owner {
  const {
    contract,
    tenant = null,
    app = null,
  } = params as { contract: string; tenant?: string; app?: string };
  return { contract, tenant, app };
}

const createRequestDecorator = (read: (request: FastifyRequest) => unknown) =>
  createParamDecorator((_, context) => read(context.getArgByIndex(0)));

export const CurrentCaller = createRequestDecorator((request) => request.caller);
export const PathContract = createRequestDecorator((request) => request.contract);
export const PathOwner = createRequestDecorator(getPathOwner);
